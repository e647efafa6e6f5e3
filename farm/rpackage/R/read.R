# Reading runs: any run directory, or a pool's scratch folder.

farm_read <- function(dir) {
  with_run(as_folder(dir), function(run) {
    about <- .Call(C_run_about, run)
    inputs <- .Call(C_run_inputs, run)
    levels <- if (about$from_r) .Call(C_run_levels, run)
    inputs[] <- lapply(names(inputs), function(name) like_origin(inputs[[name]], levels[[name]]))
    read_table(run, inputs, labels_of(run, about), about$reps, warnings = FALSE)
  })
}

farm_values <- function(dir) {
  with_run(as_folder(dir), function(run) {
    about <- .Call(C_run_about, run)
    collector <- collector_run(run, about$tasks, warnings = FALSE)
    failures <- failures_of(collector)
    labels <- labels_of(run, about)
    report_trouble(collector, failures, about$tasks, labels, about$reps, remarks = gaps_in(about))
    values <- values_of(collector, failures)
    if (about$labelled) names(values) <- rep(labels, each = max(about$reps, 1))
    values
  })
}

farm_status <- function(dir) {
  with_run(as_folder(dir), function(run) {
    about <- .Call(C_run_about, run)
    if (!is.null(about$damage)) warning(about$damage, call. = FALSE)
    tasks <- task_namer(labels_of(run, about), about$reps)(seq_len(about$tasks))
    list2DF(c(tasks, .Call(C_run_statuses, run)))
  })
}

# `reps` is given for a scratch folder only.
with_run <- function(folder, use, reps = NULL) {
  run <- .Call(C_run_open, folder, reps)
  on.exit(.Call(C_run_close, run))
  use(run)
}

labels_of <- function(run, about) if (about$labelled) .Call(C_run_labels, run)

collector_run <- function(run, tasks, warnings) {
  collector <- .Call(C_collector_new, tasks)
  .Call(C_run_collect, run, collector)
  if (!warnings) collector$warned[[1L]] <- 0
  collector
}

gaps_in <- function(about) {
  pending <- if (about$pending > 0) {
    paste(
      count_text(about$pending), "of", counted(about$tasks, "task"),
      if (about$pending == 1) "is pending" else "are pending"
    )
  }
  c(pending, about$damage)
}

# Gives a column the levels or the time zone of the vector that it came from.
like_origin <- function(column, origin) {
  if (is.factor(origin) && is.character(column)) {
    return(factor(column, union(levels(origin), column), ordered = is.ordered(origin)))
  }
  if (inherits(origin, "POSIXct") && inherits(column, "POSIXct")) {
    attr(column, "tzone") <- attr(origin, "tzone")
  }
  column
}

# The data frame of results. `inputs` are its first columns, with an item for each row of the task
# list.
read_table <- function(run, inputs, labels, reps, stops = FALSE, warnings = TRUE) {
  about <- .Call(C_run_about, run)
  collector <- collector_run(run, NULL, warnings)
  failures <- failures_of(collector)
  table <- .Call(C_run_table, run, c(names(inputs), if (!is.null(reps)) "rep"))
  shapeless <- which(is.na(table$rows))
  remark <- if (length(shapeless) > 0L) {
    paste0(
      counted(length(shapeless), "task"), " gave no rows, since a value such as that of ",
      name_task(shapeless[[1L]], labels, reps), " is no table; farm_values() reads any value ",
      "from a run directory"
    )
  }
  report_trouble(collector, failures, about$tasks, labels, reps, stops, c(gaps_in(about), remark))

  table$rows[shapeless] <- 0L
  tasks <- rep.int(seq_along(table$rows) - 1, table$rows)
  columns <- c(
    lapply(inputs, take_rows, tasks %/% max(reps, 1) + 1),
    if (!is.null(reps)) list(rep = as.integer(tasks %% reps + 1)),
    Map(like_origin, table$columns, table$origins)
  )
  structure(
    columns,
    names = as.character(names(columns)), row.names = .set_row_names(length(tasks)),
    class = "data.frame",
    failures = if (length(failures) > 0L) failure_table(failures, labels, reps)
  )
}
