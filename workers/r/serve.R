# The interpreter's top level: prepares each job, and records the errors and warnings of tasks.
#
# A job's set-up is a named list. Its `kind` names a function plan_<kind>(setup), which returns
# what new_plan() makes. All R files in this folder share one environment, above base.

state <- new.env()
state$silent <- FALSE # whether errors and warnings stay out of the output

routine <- function(name, ...) .Call(name, ..., PACKAGE = "(embedding)")

# Each task is `call`, evaluated in `frame` after its fields have been assigned there.
#   variables  for each field a name, or NULL to pass it over; or one name for a list of all fields
#   rep        the name for the repetition's number, or NULL
#   forced     how many of the call's arguments are evaluated beforehand, as lapply() does
#   fun        the user's function, for the debugger
new_plan <- function(call, frame, variables, rep = NULL, forced = length(call) - 1L, fun = NULL) {
  list(
    call = call, frame = frame, variables = variables, rep = rep, forced = forced, fun = fun
  )
}

make_plan <- function(setup) get(paste0("plan_", setup$kind))(setup)

refuse <- function(...) stop(paste0(...), call. = FALSE)

shorten <- function(text, most) {
  text <- iconv(enc2utf8(paste(text, collapse = "\n")), "UTF-8", "UTF-8", sub = "byte")
  if (nchar(text) > most) paste0(substr(text, 1L, most), " ...") else text
}

call_text <- function(call) shorten(deparse(call, width.cutoff = 200L, nlines = 1L), 200L)

where_in_source <- function(reference) {
  if (is.null(reference)) {
    return("")
  }
  paste0(attr(reference, "srcfile")$filename, " line ", reference[[1L]])
}

# The calls from the task's own down to the one that failed, innermost last.
traceback_lines <- function(calls) {
  calls <- Filter(function(call) !identical(call[[1L]], quote(.handleSimpleError)), calls)
  shown <- seq_along(calls)
  shown <- shown[shown <= 10L | shown > length(calls) - 30L]
  vapply(shown, function(i) {
    place <- where_in_source(attr(calls[[i]], "srcref"))
    paste0("  ", i, ": ", call_text(calls[[i]]), if (nzchar(place)) paste(" at", place))
  }, "")
}

note_calls <- function(condition) {
  calls <- sys.calls()
  state$calls <- calls[seq_along(calls) > state$depth & seq_along(calls) < length(calls)]
}

note_warning <- function(condition) {
  level <- getOption("warn", 0L)
  if (level >= 2L) {
    return()
  }
  if (level >= 0L) {
    message <- shorten(conditionMessage(condition), 2000L)
    count <- routine("task_warn", message)
    if (state$silent) {
      return(tryInvokeRestart("muffleWarning"))
    }
    if (count <= 50L) {
      cat(headline("Warning", conditionCall(condition), message), file = stderr())
    } else if (count == 51L) {
      cat("(further warnings are counted but not logged)\n", file = stderr())
    }
  }
  tryInvokeRestart("muffleWarning")
}

headline <- function(kind, call, message) {
  paste0(kind, if (!is.null(call)) paste(" in", call_text(call)), ": ", message, "\n")
}

# Outside a task, a failure is the job's.
fail <- function(condition) {
  message <- shorten(conditionMessage(condition), 2000L)
  if (!routine("task_is_running")) {
    routine("job_refuse", paste0(state$place, message))
  }
  trace <- traceback_lines(state$calls)
  state$calls <- NULL
  try(restore_state(), silent = TRUE)
  call <- conditionCall(condition)
  log <- paste0(
    headline("Error", call, message),
    if (length(trace) > 0L) paste0(c("Traceback, innermost last:", trace), "\n", collapse = "")
  )
  details <- list(
    class = class(condition), call = if (!is.null(call)) call_text(call), traceback = trace
  )
  routine("task_fail", message, if (state$silent) "" else log, details)
}

# Returns at the end of the last job.
serve_jobs <- function() {
  state$depth <- sys.nframe() + 1L
  restore <- as.call(list(restore_state))
  while (!is.null(routine("run_tasks", state$plan, restore, state$devices))) {
    state$unchanged <- FALSE # a plan may say that what keep_state() kept still holds
    state$plan <- make_plan(routine("job_setup"))
    state$place <- NULL
    if (!state$unchanged) keep_state()
    routine("job_ready")
  }
  TRUE
}

# `why` is given when the last call was left by a jump that no handler could see.
serve <- function(why) {
  if (is.null(why)) {
    state$plan <- new_plan(NULL, NULL, NULL)
    watch_state()
    watch_sources()
  } else {
    fail(simpleError(why))
  }
  repeat {
    ended <- tryCatch(
      withCallingHandlers(serve_jobs(), error = note_calls, warning = note_warning),
      error = function(condition) {
        fail(condition)
        FALSE
      }
    )
    if (ended) break
  }
}
