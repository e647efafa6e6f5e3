# State of the process that tasks seldom change. The first call of a function that may change it
# notes how it was, and the end of the task puts it back.

locale_categories <- c(
  "LC_COLLATE", "LC_CTYPE", "LC_MONETARY", "LC_NUMERIC", "LC_TIME", "LC_MESSAGES", "LC_PAPER",
  "LC_MEASUREMENT"
)

# Returns the categories that this host has no such locale for.
set_locale <- function(locale) {
  changed <- names(locale)[locale != vapply(names(locale), Sys.getlocale, "")]
  Filter(function(name) !nzchar(suppressWarnings(Sys.setlocale(name, locale[[name]]))), changed)
}

# NA stands for a variable that is not set.
set_variables <- function(values) {
  Sys.unsetenv(names(values)[is.na(values)])
  if (!all(is.na(values))) do.call(Sys.setenv, as.list(values[!is.na(values)]))
  if ("LANGUAGE" %in% names(values)) bindtextdomain(NULL) # which drops cached translations
}

# For each kind, the functions that change it, which are of base or of `package`, what to `read`
# before that, and how to `write` it back. A call that merely looks is told apart by `when`. Time
# limits come first, since they could interrupt the rest.
undoable <- list(
  time_limits = list(
    changers = c("setTimeLimit", "setSessionTimeLimit"),
    read = function() NULL,
    write = function(before) {
      setSessionTimeLimit()
      setTimeLimit()
    }
  ),
  memory_limits = list(
    changers = c("mem.maxVSize", "mem.maxNSize"),
    read = function() c(mem.maxVSize(), mem.maxNSize()),
    write = function(before) c(mem.maxVSize(before[[1L]]), mem.maxNSize(before[[2L]]))
  ),
  locale = list(
    changers = c("Sys.setlocale", "icuSetCollate"),
    read = function() vapply(locale_categories, Sys.getlocale, ""),
    write = function(before) {
      set_locale(before)
      Sys.setlocale("LC_COLLATE", before[["LC_COLLATE"]]) # which also resets ICU's collator
    }
  ),
  variables = list(write = set_variables), # which note_variables() reads
  palette = list(
    package = "grDevices", changers = "palette", when = quote(!missing(value)),
    read = function() grDevices::palette(), write = function(colours) grDevices::palette(colours)
  ),
  jit_level = list(
    package = "compiler", changers = "enableJIT",
    read = function() compiler::enableJIT(-1L), write = function(level) compiler::enableJIT(level)
  ),
  temporary_folder = list(
    changers = c("tempdir", "unlink", "file.remove", "file.rename", "system", "system2"),
    read = function() tempdir(),
    write = function(before) {
      if (!dir.exists(before)) dir.create(before, FALSE, recursive = TRUE, mode = "0700")
    }
  ),
  file_mode_mask = list(
    changers = "Sys.umask", read = function() Sys.umask(), write = function(mask) Sys.umask(mask)
  ),
  library_paths = list(
    changers = ".libPaths", when = quote(!missing(new)),
    read = function() .libPaths(),
    write = function(before) {
      if (!identical(before, .libPaths())) .libPaths(before, include.site = FALSE)
    }
  ),
  attached_data = list(
    changers = "attach",
    read = function() search(),
    write = function(before) {
      from_last <- function(names) rev(make.unique(rev(names))) # a name may be attached twice
      added <- !from_last(search()) %in% from_last(before) & !startsWith(search(), "package:")
      for (position in rev(which(added))) detach(pos = position)
    }
  )
)

# What a package changes as it loads is kept, since the package stays loaded.
note_undoable <- function(kind) {
  if (is.null(state$undo[[kind]]) && !is_loading_package()) {
    state$undo[[kind]] <- list() # reading may call a changer
    state$undo[[kind]] <- list(undoable[[kind]]$read())
    routine("task_disturb")
  }
}

# Environment variables go one by one, so that those of a package that the task loads later stay.
note_variables <- function(names) {
  before <- state$undo$variables[[1L]]
  names <- setdiff(as.character(names), c(names(before), "", NA))
  if (length(names) > 0L && !is_loading_package()) {
    state$undo$variables <- list(c(before, Sys.getenv(names, NA, names = TRUE)))
    routine("task_disturb")
  }
}

# All that an Renviron file may set. Reading it here also makes it one of a script's inputs.
variables_in <- function(path) {
  if (is_path(path) && file.access(path, 4L) == 0L && !dir.exists(path)) {
    lines <- grep("^[^#]*=", readLines(path, warn = FALSE), value = TRUE, useBytes = TRUE)
    gsub("^\\s+|\\s*=.*", "", lines, useBytes = TRUE)
  }
}

watch_undoable <- function() {
  prepend_to_base("Sys.setenv", bquote(.(note_variables)(...names())))
  prepend_to_base("Sys.unsetenv", bquote(.(note_variables)(x)))
  prepend_to_base("readRenviron", bquote(.(note_variables)(.(variables_in)(path))))
  for (kind in names(undoable)) {
    note <- as.call(list(note_undoable, kind))
    if (!is.null(undoable[[kind]]$when)) note <- call("if", undoable[[kind]]$when, note)
    package <- c(undoable[[kind]]$package, "base")[[1L]]
    for (name in undoable[[kind]]$changers) prepend_to(package, name, note)
  }
}

undo_changes <- function() {
  on.exit(state$undo <- NULL)
  for (kind in intersect(names(undoable), names(state$undo))) {
    undoable[[kind]]$write(state$undo[[kind]][[1L]])
  }
}
