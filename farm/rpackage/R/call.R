# One call on a pool, from the task list to the last result.

# Runs a `job` and returns what `collect(run)` makes of the open run. With a `collector` and no run
# directory, results go into that as they come, and `collect` is not called. A job has:
#   fun, arguments  what workers call, and with what beside a task's own fields
#   written         how the arguments were written, as promises.R has it
#   caller          where `export` names are looked up
#   table           for tasks_send() in C
#   labels          the names of its rows, or NULL
#   setup           further members of what plan_function() in the interpreter reads
#   withheld        names that stay in the session, as foreach's `.noexport`
#   settings        further texts that a resume must find unchanged
run_job <- function(job, request, collect, collector = NULL) {
  pool <- request$pool
  dir <- request$dir
  tasks <- job$table$rows * max(request$reps, 1)
  if (is.null(pool)) {
    workers <- request$workers
    if (is_number(workers) && workers > tasks) workers <- max(tasks, 1)
    pool <- spawn_pool(workers, request$threads)
    on.exit(dismiss_pool(pool))
  }
  refresh_exports(pool)
  job$pool <- pool
  job$dir <- dir
  job$sources <- new.env()
  job$setup$keeps_sources <- is.null(dir)
  job$needs <- needs <- find_needs(job, request$export, record = !is.null(dir))
  setup <- make_setup(job, needs, request)
  texts <- if (!is.null(dir)) folder_texts(job, needs, needs$session, request)

  if (is.null(request$pool)) await_pool(pool)
  handle <- claim_pool(pool)
  # After Ctrl-C the prompt should not wait long for a large run's files; the next call does.
  on.exit(.Call(C_call_release, handle, 0.6), add = TRUE, after = FALSE)
  keep_segments(pool, segments_of(list(setup$payload)))
  .Call(C_call_begin, handle, request, job$table, texts, setup)
  setup <- NULL
  .Call(C_tasks_send, handle, job$table)
  if (!is.null(dir)) {
    follow_call(handle, job, request, NULL, tasks)
    with_run(dir, collect)
  } else if (!is.null(collector)) {
    follow_call(handle, job, request, collector, tasks)
  } else {
    run <- .Call(C_run_new, tasks)
    on.exit(.Call(C_run_close, run), add = TRUE)
    follow_call(handle, job, request, run, tasks)
    collect(run)
  }
}

# As struct pool_call has them.
folder_texts <- function(job, needs, session, request) {
  if (is.null(session$folder)) refuse("the working folder no longer exists")
  settings <- c(job$settings, describe_job(job, needs, session$options, request))
  c(session$folder, request$dir, rbind(names(settings), settings), "", request$rerun, "")
}

follow_call <- function(handle, job, request, into, tasks) {
  bar <- NULL
  if (request$progress) {
    bar <- new_bar(tasks)
    on.exit(erase_bar(bar))
  }
  repeat {
    news <- .Call(C_news_await, handle, into, 0.1)
    if (news$kind == "gone") {
      fail_for_now(!is.null(request$dir), refuse_ended(handle, "the pool ended during the call"))
    }
    if (!is.null(news$output)) {
      erase_bar(bar)
      relay_output(news$output, job$labels, request$reps)
    }
    switch(news$kind,
      done = return(),
      none = if (is.null(request$dir)) draw_bar(bar, news$done, news$failed),
      progress = draw_bar(bar, news$done, news$failed),
      rows = .Call(C_tasks_send, handle, job$table),
      question = answer_question(handle, news$question, job),
      note = {
        erase_bar(bar)
        give_notice(news$notice)
      },
      stopped = stop_early(request, news$done, tasks),
      broken = fail_for_now(!is.null(request$dir), refuse(word_notice(news$notice))),
      refuse(word_notice(news$notice))
    )
  }
}

# A worker asks with a list, whose `kind` names a function answer_<kind>(list, job).
answer_question <- function(handle, question, job) {
  answer <- get(paste0("answer_", question$value$kind))(question$value, job)
  if (question$waits) .Call(C_call_answer, handle, question, answer)
}

# Without a run directory, a call keeps each sourced file as the first worker to ask found it.
answer_source <- function(question, job) {
  sources <- job$sources
  if (is.null(sources[[question$path]])) sources[[question$path]] <- question$content
  list(content = sources[[question$path]])
}

relay_output <- function(output, labels, reps) {
  tags <- name_task(output$task, labels, if (max(reps, 1) > 1) reps)
  tags[is.na(output$task)] <- paste("rank", output$rank[is.na(output$task)])
  lines <- strsplit(output$text, "\n", fixed = TRUE, useBytes = TRUE)
  tags <- paste0("[", gsub("[[:cntrl:]]", " ", tags), "] ")
  cat(rbind(rep(tags, lengths(lines)), unlist(lines), "\n"), sep = "")
}

stop_early <- function(request, done, tasks) {
  late <- is_past(request$deadline)
  words <- paste0(
    "stopped ", if (late) "at the job's deadline" else "by a signal", " after ", count_text(done),
    " of ", counted(tasks, "task"), "; ",
    if (is.null(request$dir)) "without dir, their results are lost" else "the same call resumes"
  )
  if (late && !interactive()) end_round(words)
  stop(errorCondition(words, class = "rankfarm_stopped"))
}
