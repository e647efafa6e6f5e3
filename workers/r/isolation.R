# Keeps one task's options, working folder, sinks and plots from reaching the next.
#
# Comparing all options after each task would cost more than many tasks do. So the functions that
# change such state are made to tell, and only a task that called one pays for the restoring.

replace_in <- function(env, name, fun) {
  unlockBinding(name, env)
  assign(name, fun, env)
  lockBinding(name, env)
}

with_first_statement <- function(fun, statement) {
  body(fun) <- call("{", statement, body(fun))
  fun
}

# Adds a first statement to a function of base, as trace() would.
prepend_to_base <- function(name, statement) {
  replace_in(baseenv(), name, with_first_statement(baseenv()[[name]], statement))
}

# Another package's function has copies where it is attached, and where it has been imported.
prepend_to <- function(package, name, statement) {
  if (package == "base") {
    return(prepend_to_base(name, statement))
  }
  old <- asNamespace(package)[[name]]
  new <- with_first_statement(old, statement)
  attached <- lapply(intersect(paste0("package:", package), search()), as.environment)
  imports <- lapply(lapply(setdiff(loadedNamespaces(), "base"), asNamespace), parent.env)
  for (env in c(asNamespace(package), attached, imports)) {
    if (identical(env[[name]], old)) replace_in(env, name, new)
  }
}

is_loading_package <- function() {
  for (frame in seq_len(sys.nframe())) {
    fun <- sys.function(frame)
    if (identical(fun, loadNamespace) || identical(fun, attachNamespace)) {
      return(TRUE)
    }
  }
  FALSE
}

# An option that a package creates while it loads is kept, since the package stays loaded.
note_options <- function(...) {
  given <- list(...)
  if (is.null(names(given)) && length(given) == 1L && is.list(given[[1L]])) {
    given <- given[[1L]]
  }
  changed <- names(given)
  changed <- changed[nzchar(changed)]
  if (length(changed) == 0L) {
    return()
  }
  created <- changed[!changed %in% names(state$options)]
  if (length(created) > 0L && is_loading_package()) {
    state$options[created] <- as.list(given)[created]
    state$options <- state$options[!vapply(state$options, is.null, NA)]
  }
  state$changed <- c(state$changed, changed[!changed %in% state$changed])
  routine("task_disturb")
}

watch_state <- function() {
  options(device = function(...) grDevices::pdf(NULL)) # or plot() would write Rplots.pdf
  keep_state()
  disturb <- as.call(list(routine, "task_disturb"))
  prepend_to_base("options", as.call(list(note_options, quote(...))))
  prepend_to_base("setwd", disturb)
  prepend_to_base("sink", disturb)
}

open_devices <- function() which(nzchar(unlist(get0(".Devices", baseenv()))))[-1L]

keep_state <- function() {
  state$options <- as.list(.Options)
  state$changed <- state$undo <- NULL
  state$namespaces <- loadedNamespaces()
  state$folder <- getwd()
  state$sinks <- sink.number()
  state$message_sink <- sink.number("message")
  state$open_devices <- open_devices()
  state$devices <- length(state$open_devices)
}

# A package makes no default for an option that the task set before loading it, and may break
# without one. So such an option is kept too, where its name shows whose it is.
belongs_to_new_package <- function(names) {
  packages <- setdiff(loadedNamespaces(), state$namespaces)
  state$namespaces <- c(state$namespaces, packages)
  sub("[._].*", "", names) %in% c(packages, gsub(".", "", packages, fixed = TRUE))
}

restore_options <- function() {
  created <- state$changed[!state$changed %in% names(state$options)]
  if (length(created) > 0L) {
    for (name in created[belongs_to_new_package(created)]) state$options[[name]] <- getOption(name)
  }
  before <- state$options[state$changed]
  names(before) <- state$changed
  options(before)
  state$changed <- NULL
}

restore_state <- function() {
  state$generator <- NULL
  if (!is.null(state$undo)) undo_changes()
  while (sink.number() > state$sinks) sink()
  if (sink.number("message") != state$message_sink) {
    sink(if (state$message_sink != 2L) getConnection(state$message_sink), type = "message")
  }
  if (length(state$changed) > 0L) restore_options()
  if (!is.null(state$folder) && !identical(getwd(), state$folder)) setwd(state$folder)
  for (device in open_devices()) {
    if (!device %in% state$open_devices) grDevices::dev.off(device)
  }
}
