# Tells a task's failure from a condition that R would carry on from, and records it.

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

# The function that signalled to the handler in `frame`. warning() does so through withRestarts().
signaller <- function(frame) {
  restarts <- c(quote(withRestarts), quote(withOneRestart), quote(doWithOneRestart))
  repeat {
    frame <- frame - 1L
    if (!any(vapply(restarts, identical, NA, sys.call(frame)[[1L]]))) {
      return(sys.function(frame))
    }
  }
}

# The class does not show whether R would stop: message(e) and warning(e) signal an error and go on,
# and stop() takes a condition of any class.
note_condition <- function(condition) {
  frame <- sys.nframe()
  if (!identical(sys.function(frame - 1L), stop)) {
    if (!inherits(condition, "error")) {
      return()
    }
    from <- signaller(frame)
    if (identical(from, warning)) {
      return(if (!inherits(condition, "warning")) note_warning(condition))
    }
    # rlang's abort() first only signals. It would then print this interpreter's calls, and stop.
    aborts <- identical(sys.call(frame - 2L)[[1L]], quote(signal_abort))
    if (identical(from, signalCondition) && !aborts) {
      state$signalled <- condition
      return()
    }
  }
  # When nobody takes its error, rlang stops with a copy that has lost its classes.
  if (inherits(condition, "rlang_error") && inherits(state$signalled, "rlang_error")) {
    if (!inherits(condition, "error")) condition <- state$signalled
  }
  calls <- sys.calls()
  state$calls <- calls[seq_along(calls) > state$depth & seq_along(calls) < frame]
  stop(structure(list(message = "", cause = condition), class = c("task_failed", "condition")))
}

# Serialised, so that C can still read the rest of a failure's details. R's own errors may hold the
# whole object that was indexed, and each failed task would record it.
own_fields <- function(condition) {
  fields <- if (is.list(condition)) unclass(condition)
  fields <- fields[!names(fields) %in% c("message", "call")]
  if (length(fields) > 0L) {
    lapply(fields, function(field) {
      bytes <- serialize(field, NULL, xdr = FALSE)
      if (length(bytes) <= 2^20) bytes else serialize("(larger than 1 MiB, so left out)", NULL)
    })
  }
}

# Outside a task, a failure is the job's.
fail <- function(condition) {
  if (!isFALSE(state$plan$isolated)) try(restore_state(), silent = TRUE)
  message <- shorten(conditionMessage(condition), 2000L)
  if (!routine("task_is_running")) {
    routine("job_refuse", paste0(state$place, message))
  }
  trace <- traceback_lines(state$calls)
  state$calls <- state$signalled <- NULL
  call <- conditionCall(condition)
  log <- paste0(
    headline("Error", call, message),
    if (length(trace) > 0L) paste0(c("Traceback, innermost last:", trace), "\n", collapse = "")
  )
  details <- list(
    class = class(condition), call = if (!is.null(call)) call_text(call), traceback = trace,
    fields = own_fields(condition)
  )
  routine("task_fail", message, if (state$silent) "" else log, details)
}
