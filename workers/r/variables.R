# The variables of the session that sent a job. Each one that the job left out has a stand-in, which
# fetches it on first use, so that its name never falls through to another object.

# The stand-in of a global is an active binding, and keeps its value in `state$fetched`. So it can
# stay from call to call, and a session with many globals costs a call little.
add_stand_in <- function(name) {
  makeActiveBinding(name, env = globalenv(), function(value) {
    fetched <- state$fetched
    if (!missing(value)) {
      return(fetched[[name]] <- value)
    }
    if (!exists(name, fetched, inherits = FALSE)) {
      value <- fetch(name, 0L, globalenv())
      if (!exists(name, fetched, inherits = FALSE)) fetched[[name]] <- value
    }
    fetched[[name]]
  })
}

# A frame can go back to the session inside a result, so its stand-in holds nothing of this
# interpreter.
add_local_stand_in <- function(name, frame) {
  promise <- bquote({
    if (is.null(getOption("rankfarm.fetch"))) stop(.(word_missing(name)), call. = FALSE)
    getOption("rankfarm.fetch")(.(name), .(frame))
  })
  do.call(delayedAssign, list(name, promise, baseenv(), frame))
}

fetch_local <- function(name, frame) {
  number <- names(Filter(function(known) identical(known, frame), state$frames))
  if (length(number) == 0L) refuse(word_missing(name))
  fetch(name, as.integer(number), frame)
}

word_missing <- function(name) {
  paste0(
    "the session's variable ", name, " was not sent, and cannot be fetched from here; name it in ",
    "the function's code, or pass export = \"", name, "\" for a global"
  )
}

# A replay has no session, but the answers that the run got.
recorded_answer <- function(question) {
  for (path in list.files(file.path(state$run_folder, "fetched"), full.names = TRUE)) {
    connection <- file(path, "rb")
    head <- unserialize(connection)
    wanted <- head$name == question$name && head$frame == question$frame
    answer <- if (wanted) unserialize(connection)
    close(connection)
    if (wanted) {
      return(answer)
    }
  }
}

fetch <- function(name, frame, home) {
  question <- list(kind = "variable", name = name, frame = frame)
  answer <- routine("ask_session", question, TRUE)
  if (is.null(answer)) answer <- recorded_answer(question)
  if (is.null(answer)) refuse(word_missing(name))
  if (!is.null(answer$error)) {
    # R may only be looking for a function of this name, as for log(2) beside a connection `log`.
    if (frame == 0L && exists(name, parent.env(home), mode = "function")) {
      return(simpleError(answer$error))
    }
    refuse(answer$error)
  }
  keeping_seed({
    for (package in answer$namespaces) load_package(package)
    payload <- open_payload(answer$payload)
    define_late_globals(payload$globals)
  })
  itself <- if (isTRUE(payload$is_active)) `names<-`(list(payload$value), name)
  define_active(c(payload$active, itself))
  if (isTRUE(payload$has_pointers)) renew_pointers(payload$value) else payload$value
}

# A global that is an active binding in the session is one behind its stand-in.
define_active <- function(functions) {
  for (name in names(functions)) {
    for (env in c(globalenv(), state$fetched)) rm(list = intersect(name, names(env)), envir = env)
    makeActiveBinding(name, functions[[name]], state$fetched)
    add_stand_in(name)
  }
}

# A package may draw as it loads, and in the session it was loaded already.
keeping_seed <- function(code) {
  seed <- globalenv()$.Random.seed
  on.exit(if (!is.null(seed)) assign(".Random.seed", seed, globalenv()))
  code
}

# A reference to a frame that was sent in parts is that frame's number.
numbered_frame <- function(number) {
  if (is.null(state$frames[[number]])) state$frames[[number]] <- new.env(parent = emptyenv())
  state$frames[[number]]
}

open_payload <- function(parcel) {
  unpack(parcel, state$holder, function(name) {
    if (length(name) == 1L) numbered_frame(name) else state$exports[[name[[2L]]]]$value
  })
}

join_frame <- function(frame, parts) {
  parent.env(frame) <- parts$parent
  list2env(parts$values, frame)
  for (name in names(parts$written)) {
    written <- parts$written[[name]]
    home <- promise_home(written, parts$values[[name]])
    do.call(delayedAssign, list(name, written$code, home, frame))
  }
  if (!is.null(parts$dots)) frame[["..."]] <- parts$dots[[1L]]
  for (name in names(parts$active)) makeActiveBinding(name, parts$active[[name]], frame)
  for (name in parts$absent) add_local_stand_in(name, frame)
}

note_classes <- function(globals) {
  if (any(substr(names(globals), 1L, 6L) %in% c(".__C__", ".__T__"))) {
    state$has_classes <- TRUE
    methods::cacheMetaData(globalenv())
  }
}

define_globals <- function(globals) {
  list2env(globals, globalenv())
  note_classes(globals)
}

# Those that came with a fetched variable. What tasks have assigned meanwhile stays.
define_late_globals <- function(globals) {
  new <- !names(globals) %in% names(globalenv())
  list2env(globals[!new & !names(globals) %in% names(state$fetched)], state$fetched)
  define_globals(globals[new])
}

# Returns the methods that stood in their places, which this function can put back.
register_methods <- function(methods) {
  lapply(methods, function(method) {
    home <- if (method$home == ".GlobalEnv") globalenv() else load_package(method$home)
    if (is.null(home$.__S3MethodsTable__.)) home$.__S3MethodsTable__. <- new.env(parent = baseenv())
    table <- home$.__S3MethodsTable__.
    name <- method$name
    before <- table[[name]]
    if (is.null(method$fun)) rm(list = name, envir = table) else table[[name]] <- method$fun
    list(home = method$home, name = name, fun = before)
  })
}

define_variables <- function(payload) {
  for (number in names(payload$frames)) join_frame(numbered_frame(number), payload$frames[[number]])
  if (length(payload$globals) > 0L) define_globals(payload$globals)
  if (!is.null(payload$active)) define_active(payload$active)
  if (!is.null(payload$pointers)) renew_variables(payload$pointers)
  if (length(payload$methods) > 0L) state$replaced_methods <- register_methods(payload$methods)
}

# Notes what each call starts from.
keep_globals <- function() {
  names <- setdiff(names(globalenv()), c(".Random.seed", state$absent))
  state$globals <- mget(names, globalenv())
  state$first_search <- search()
  state$first_folder <- getwd()
}

# Leaves the global environment as the profiles did, with a stand-in for each `absent` name.
forget_variables <- function(absent) {
  if (is.null(state$globals)) keep_globals()
  if (isTRUE(state$has_classes)) methods::cacheMetaData(globalenv(), attach = FALSE)
  if (!is.null(state$replaced_methods)) register_methods(state$replaced_methods)
  state$has_classes <- state$replaced_methods <- NULL
  state$frames <- list()
  state$fetched <- new.env(parent = emptyenv())
  state$absent <- absent <- absent[!absent %in% names(state$globals)]
  names <- names(globalenv())
  kept <- names == ".Random.seed" | (names %in% absent & routine("are_active", names, globalenv()))
  if (!all(kept)) rm(list = names[!kept], envir = globalenv())
  if (length(state$globals) > 0L) list2env(state$globals, globalenv())
  if (sum(kept) <= length(absent)) lapply(absent[!absent %in% names[kept]], add_stand_in)
}
