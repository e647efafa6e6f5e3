# One call on a pool, from the task list to the last result.

# Runs a `job` and returns what `collect(run)` makes of the open run. With a `collector` and no run
# directory, results go into that as they come, and `collect` is not called. A job has:
#   fun, arguments  what workers call, and with what beside a task's own fields
#   caller          where `export` names are looked up
#   table           for tasks_write() in C
#   setup           further members of what plan_function() in the interpreter reads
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
  needs <- find_needs(job, request$export, record = !is.null(dir))
  setup <- make_setup(job, needs, request)
  texts <- if (!is.null(dir)) folder_texts(job, needs, setup$session, dir)

  if (is.null(request$pool)) await_pool(pool)
  handle <- .subset2(pool, "handle")
  .Call(C_call_claim, handle)
  # After Ctrl-C the prompt should not wait long for a large run's files; the next call does.
  on.exit(.Call(C_call_release, handle, 0.6), add = TRUE, after = FALSE)
  .Call(C_tasks_write, handle, job$table)
  if (!.Call(C_call_begin, handle, request, texts, setup)) {
    refuse_ended(handle, "the pool has ended; call farm_start() for a new one")
  }
  setup <- NULL
  follow_call(handle, request, if (is.null(dir)) collector, tasks)
  if (!is.null(dir)) {
    with_run(dir, collect)
  } else if (is.null(collector)) {
    with_run(pool$scratch, collect, reps = max(request$reps, 1))
  }
}

make_setup <- function(job, needs, request) {
  session <- list(
    libraries = .libPaths(), folder = getwd(),
    # Those that change what ordinary code computes or spells.
    options = options("contrasts", "na.action", "digits", "scipen", "OutDec"),
    packages = c(needs$packages, request$packages), namespaces = needs$namespaces
  )
  c(job$setup, list(
    kind = "function", silent = is.null(request$dir), session = session,
    payload = serialize(needs[c("fun", "arguments", "globals")], NULL, xdr = FALSE)
  ))
}

# As struct pool_call has them.
folder_texts <- function(job, needs, session, dir) {
  if (is.null(session$folder)) refuse("the working folder no longer exists")
  settings <- c(job$settings, describe_job(job, needs, session$options))
  c(session$folder, dir, rbind(names(settings), settings), "")
}

follow_call <- function(handle, request, collector, tasks) {
  bar <- NULL
  if (request$progress) {
    bar <- new_bar(tasks)
    on.exit(erase_bar(bar))
  }
  repeat {
    news <- .Call(C_call_await, handle, collector)
    if (news$kind == "gone") refuse_ended(handle, "the pool ended during the call")
    if (is.null(request$dir)) relay_output(handle, bar, all = news$kind != "progress")
    switch(news$kind,
      done = return(),
      none = NULL,
      progress = draw_bar(bar, news$done, news$failed),
      note = {
        erase_bar(bar)
        message("rankfarm: ", word_notice(news$notice))
      },
      stopped = stop_early(request, news$done, tasks),
      refuse(word_notice(news$notice))
    )
  }
}

relay_output <- function(handle, bar, all) {
  while (!is.null(text <- .Call(C_call_output, handle))) {
    erase_bar(bar)
    cat(gsub("(?m)^\\[(?!rank )", "[task ", text, perl = TRUE, useBytes = TRUE))
    if (!all) break
  }
}

stop_early <- function(request, done, tasks) {
  late <- request$deadline > 0 && as.numeric(Sys.time()) >= request$deadline
  words <- paste0(
    "stopped ", if (late) "at the job's deadline" else "by a signal", " after ", count_text(done),
    " of ", counted(tasks, "task"), "; ",
    if (is.null(request$dir)) "without dir, their results are lost" else "the same call resumes"
  )
  if (late && !interactive()) {
    message("rankfarm: ", words)
    quit(save = "no", status = 75L)
  }
  stop(errorCondition(words, class = "rankfarm_stopped"))
}
