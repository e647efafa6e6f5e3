# What a call sends beside its tasks, as workers/r/function.R describes it, and the variables that
# workers fetch later.

# The one place where variables and arguments are serialised.
make_payload <- function(contents, needs, least) pack(needs$pool, contents, needs$hook, least)

# The names that the global environment sees before any package: its own, and attach()ed data.
global_names <- function() {
  names <- names(globalenv())
  path <- search()
  attached <- !startsWith(path, "package:") & path != ".GlobalEnv" & path != "Autoloads"
  for (position in seq_along(path)[attached]) {
    env <- as.environment(position)
    names <- c(names, Filter(function(name) identical(find_home(name, globalenv()), env), ls(env)))
  }
  names[names != ".Random.seed" & !startsWith(names, ".__")]
}

make_setup <- function(job, needs, request, least = least_for_call) {
  globals <- sendable(needs$globals)
  needs$sent <- as.character(names(globals))
  frames <- split_heavy_frames(needs)
  absent <- global_names()
  needs$session <- describe_session(needs, request$packages)
  c(job$setup, list(
    kind = "function", silent = is.null(request$dir), refusals = needs$refusals,
    session = needs$session$bytes,
    absent = absent[!absent %in% c(needs$sent, needs$withheld)],
    init = .subset2(needs$pool, "init")$setup,
    exports = if (!is.null(needs$exports)) lapply(kept_exports(needs$exports), `[[`, "parcel"),
    payload = make_payload(needs = needs, least = least, list(
      fun = needs$fun, arguments = needs$arguments, globals = globals, frames = frames,
      methods = needs$registered, written = job$written, options = needs$coded_options,
      active = needs$active, pointers = needs$pointers, input_pointers = needs$input_pointers
    ))
  ))
}

# What a variable that the call left out needs in turn. `frame` is its frame's number, or 0.
find_late_needs <- function(name, frame, first) {
  needs <- new_needs(first$record, first$withheld, first$sent)
  if (!first$record) needs$exports <- first$exports # what is kept for a replay must be whole
  home <- if (frame == 0L) globalenv() else first$frames[[frame]]
  where <- find_home(name, home)
  needs$is_active <- frame == 0L && !is.null(where) && bindingIsActive(name, where)
  value <- if (needs$is_active) {
    activeBindingFunction(name, where)
  } else {
    suppressWarnings(get(name, home)) # R warns when an argument that failed is tried again
  }
  needs$sure <- FALSE
  needs$value <- refuse_unsendable(take_value(value, needs), name, needs)
  needs$has_pointers <- met_pointers(needs, 0L)
  take_implied(needs)
  if (needs$record) needs$hash <- hash_of(list(value, needs$values))
  needs
}

# A run directory keeps each answer, for a replay, behind a head with what a resume compares.
keep_fetched <- function(dir, head, answer) {
  folder <- file.path(dir, "fetched")
  dir.create(folder, showWarnings = FALSE)
  draft <- tempfile(".", folder)
  connection <- file(draft, "wb")
  tryCatch(
    for (part in list(head, answer)) serialize(part, connection),
    finally = close(connection)
  )
  file.rename(draft, file.path(folder, hash_of(head[c("name", "frame")])))
}

# A fetched variable becomes one of the run's settings when it is first seen to have changed.
fetched_settings <- function(needs, dir, recorded) {
  settings <- character()
  for (path in list.files(file.path(dir, "fetched"), full.names = TRUE)) {
    head <- readRDS(path)
    hash <- tryCatch(find_late_needs(head$name, head$frame, needs)$hash, error = function(e) "gone")
    kind <- if (head$frame == 0L) "the fetched global" else "the local variable"
    setting <- paste(kind, head$name)
    if (hash != head$hash || setting %in% recorded) settings[[setting]] <- hash
  }
  settings
}

# Each worker asks, so an answer is kept until another is wanted.
answer_variable <- function(question, job) {
  first <- job$needs
  head <- question[c("name", "frame")]
  if (!identical(head, first$asked)) {
    needs <- tryCatch(find_late_needs(head$name, head$frame, first), error = identity)
    first$asked <- head
    first$answer <- if (inherits(needs, "error")) {
      list(error = conditionMessage(needs))
    } else {
      list(
        namespaces = namespaces_for(needs, loaded_packages()),
        payload = make_payload(
          list(
            value = needs$value, is_active = needs$is_active, has_pointers = needs$has_pointers,
            globals = sendable(needs$globals), active = needs$active
          ), first,
          if (first$record) Inf else least_for_call # what is kept for a replay must be whole
        )
      )
    }
    if (first$record) {
      keep_fetched(job$dir, c(head, hash = c(needs$hash, "gone")[[1L]]), first$answer)
    }
  }
  first$answer
}

# Many workers make the same remark.
answer_remark <- function(question, job) {
  needs <- job$needs
  if (!question$words %in% needs$remarks) message("rankfarm: ", question$words)
  needs$remarks <- union(needs$remarks, question$words)
}
