# What a call says of tasks that failed or warned. src/collector.h describes a collector.

# A function from task numbers to their `task` names and `rep`s.
task_namer <- function(labels, reps) {
  function(tasks) {
    rows <- (tasks - 1) %/% max(reps, 1) + 1
    list(
      task = if (is.null(labels)) sprintf("%.0f", rows) else labels[rows],
      rep = as.integer((tasks - 1) %% max(reps, 1) + 1)
    )
  }
}

name_task <- function(task, labels, reps) {
  place <- task_namer(labels, reps)(task)
  paste0("task ", place$task, if (!is.null(reps)) paste(" rep", place$rep))
}

failures_of <- function(collector) {
  failures <- as.list(collector$failures)
  failures[order(vapply(failures, `[[`, 0, "task"))]
}

as_condition <- function(failure) {
  details <- failure$details
  own <- setdiff(details$class, c("error", "condition"))
  call <- if (!is.null(details$call)) tryCatch(str2lang(details$call), error = function(e) NULL)
  added <- list(
    task = failure$task, status = failure$status, attempts = failure$attempts,
    traceback = details$traceback
  )
  fields <- lapply(details$fields, unserialize)
  clash <- names(fields) %in% names(added)
  if (any(clash)) names(fields)[clash] <- paste0("own_", names(fields)[clash])
  structure(
    c(list(message = failure$message, call = call), added, fields),
    class = c(paste0("rankfarm_", failure$status), "rankfarm_failure", own, "error", "condition")
  )
}

# The message is whole already, and a method of the task's own class would build it up once more.
conditionMessage.rankfarm_failure <- function(c) c[["message"]]

failure_table <- function(failures, labels, reps) {
  list2DF(c(task_namer(labels, reps)(vapply(failures, `[[`, 0, "task")), list(
    status = vapply(failures, `[[`, "", "status"),
    attempts = vapply(failures, `[[`, 0L, "attempts"),
    message = vapply(failures, `[[`, "", "message")
  )))
}

# Gives the call's one warning, or with `stops` its error. `remarks` are further clauses.
report_trouble <- function(collector, failures, tasks, labels = NULL, reps = NULL, stops = FALSE,
                           remarks = NULL) {
  clause <- function(count, what, task, message) {
    paste0(
      count_text(count), " of ", counted(tasks, "task"), " ", what,
      if (count > 1) "; the first was " else ": ", name_task(task, labels, reps), ": ", message
    )
  }
  failed <- NULL
  if (length(failures) > 0L) {
    first <- failures[[1L]]
    if (stops) {
      condition <- as_condition(first)
      condition$message <- paste0(name_task(first$task, labels, reps), " failed: ", first$message)
      stop(condition)
    }
    failed <- clause(length(failures), "failed", first$task, first$message)
  }
  warned <- collector$warned
  words <- c(
    failed, remarks,
    if (warned[[1L]] > 0) clause(warned[[1L]], "gave warnings", warned[[2L]], collector$warning)
  )
  if (length(words) > 0L) {
    warning(warningCondition(paste(words, collapse = "\n"), class = "rankfarm_warning"))
  }
}

values_of <- function(collector, failures) {
  values <- collector$values
  if (length(failures) > 0L) {
    values[vapply(failures, `[[`, 0, "task")] <- lapply(failures, as_condition)
  }
  values
}
