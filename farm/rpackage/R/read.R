# Reading runs: any run directory, or the results of a call without one.

farm_read <- function(dir, failures = "omit") {
  failure_rows <- wants_failure_rows(failures)
  with_run(as_folder(dir), function(run) {
    about <- .Call(C_run_about, run)
    inputs <- .Call(C_run_inputs, run)
    levels <- if (about$from_r) .Call(C_run_levels, run)
    inputs[] <- lapply(names(inputs), function(name) like_origin(inputs[[name]], levels[[name]]))
    read_table(run, inputs, labels_of(run, about), about$reps, failure_rows, warnings = FALSE)
  })
}

farm_values <- function(dir) {
  with_run(as_folder(dir), function(run) {
    about <- .Call(C_run_about, run)
    collector <- collector_run(run, about$tasks, warnings = FALSE)
    failures <- failures_of(collector)
    labels <- labels_of(run, about)
    report_trouble(collector, failures, about$tasks, labels, about$reps, remarks = gaps_in(about))
    load_methods_for(collector$values)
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

with_run <- function(folder, use) {
  run <- .Call(C_run_open, folder)
  on.exit(.Call(C_run_close, run))
  note_packages(.Call(C_run_packages, run))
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
