# Farm calls in a job of `rankfarm submit`, whose script goes on to a new round after status 75.

# A job script sets this, in seconds since 1970.
job_deadline <- function() {
  text <- Sys.getenv("RANKFARM_DEADLINE")
  if (!nzchar(text)) {
    return(0)
  }
  deadline <- suppressWarnings(as.numeric(text))
  if (is.na(deadline)) refuse("RANKFARM_DEADLINE is \"", text, "\", not seconds since 1970")
  deadline
}

end_round <- function(words) {
  message("rankfarm: ", words)
  quit(save = "no", status = 75L)
}

# Evaluates `failure`, the error of a call that was cut short, as by a lost host. In a job it ends
# the round, if the call can resume and the user's code does not catch the error.
fail_for_now <- function(resumable, failure) {
  withCallingHandlers(failure, error = function(error) {
    if (resumable && job_deadline() > 0 && !interactive()) {
      signalCondition(error)
      end_round(conditionMessage(error))
    }
  })
}

is_past <- function(deadline) deadline > 0 && as.numeric(Sys.time()) >= deadline
