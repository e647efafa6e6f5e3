# One call on a pool, from the task list to the last result.

# Options that change what ordinary code computes or spells.
shared_options <- c("contrasts", "na.action", "digits", "scipen", "OutDec")

# Runs a `job` and returns what `collect(run)` makes of the open run. With a `harvest` and no run
# directory, results go into that as they come, and `collect` is not called. A job has:
#   fun, arguments  what workers call, and with what beside a task's own fields
#   caller          where `export` names are looked up
#   table           for tasks_write() in C
#   setup           further members of what plan_function() in the interpreter reads
#   settings        further texts that a resume must find unchanged
run_job <- function(job, request, collect, harvest = NULL) {
  pool <- request$pool
  if (is.null(pool)) {
    workers <- request$workers
    tasks <- job$table$rows * max(request$reps, 1)
    if (is_number(workers) && workers > tasks) workers <- max(tasks, 1)
    pool <- spawn_pool(workers, request$threads)
    on.exit(dismiss_pool(pool))
  }
  needs <- find_needs(job, request$export, record = !is.null(request$dir))
  setup <- make_setup(job, needs, request)
  texts <- if (!is.null(request$dir)) folder_texts(job, needs, setup, request$dir)

  take_pool(pool)
  on.exit(release_pool(pool), add = TRUE, after = FALSE)
  .Call(C_tasks_write, pool$handle, job$table)
  if (!.Call(C_call_begin, pool$handle, request, texts, setup)) {
    refuse_ended(pool, "the pool has ended; call farm_start() for a new one")
  }
  setup <- NULL
  if (!is.null(request$dir)) harvest <- NULL
  follow_call(pool, request, harvest, job$table$rows * max(request$reps, 1))
  if (!is.null(harvest)) {
    return(NULL)
  }
  if (is.null(request$dir)) {
    with_run(pool$scratch, collect, reps = max(request$reps, 1))
  } else {
    with_run(request$dir, collect)
  }
}

make_setup <- function(job, needs, request) {
  payload <- needs[c("fun", "arguments", "globals")]
  c(job$setup, list(
    kind = "function", silent = is.null(request$dir), libraries = .libPaths(), folder = getwd(),
    options = do.call(options, as.list(shared_options)),
    packages = c(needs$packages, request$packages), namespaces = needs$namespaces,
    payload = serialize(payload, NULL, xdr = FALSE)
  ))
}

# As struct pool_call has them.
folder_texts <- function(job, needs, setup, dir) {
  if (is.null(setup$folder)) refuse("the working folder no longer exists")
  settings <- c(job$settings, describe_job(job, needs, setup$options))
  c(setup$folder, dir, rbind(names(settings), settings), "")
}

take_pool <- function(pool) {
  if (is.null(pool$scratch)) await_pool(pool)
  if (pool$busy) refuse("the pool is in the middle of another call")
  while (pool$unfinished && .Call(C_pool_is_usable, pool$handle)) {
    pool$unfinished <- !.Call(C_call_finish, pool$handle, 0.1)
    Sys.sleep(0) # which lets Ctrl-C in
  }
  .Call(C_pool_await_ready, pool$handle) # an error if it has ended or is another process's
  pool$busy <- TRUE
}

# After Ctrl-C the prompt should not wait for a large run's files; the next call does.
release_pool <- function(pool) {
  pool$busy <- FALSE
  pool$unfinished <- TRUE
  pool$unfinished <- !.Call(C_call_finish, pool$handle, 0.6)
}

follow_call <- function(pool, request, harvest, tasks) {
  bar <- if (request$progress) new_bar(tasks)
  on.exit(erase_bar(bar))
  repeat {
    news <- .Call(C_call_await, pool$handle, harvest)
    if (news$kind == "gone") refuse_ended(pool, "the pool ended during the call")
    if (is.null(request$dir)) relay_output(pool, bar, all = news$kind != "progress")
    switch(news$kind,
      done = return(),
      none = NULL,
      progress = draw_bar(bar, news$done, news$failed),
      note = {
        erase_bar(bar)
        message("rankfarm: ", reword(news$text))
      },
      stopped = stop_early(request, news$done, tasks),
      refuse(reword(news$text))
    )
  }
}

relay_output <- function(pool, bar, all) {
  while (!is.null(text <- .Call(C_call_output, pool$handle))) {
    erase_bar(bar)
    cat(gsub("(?m)^\\[(?!rank )", "[task ", text, perl = TRUE, useBytes = TRUE))
    if (!all) break
  }
}

# The core's messages name the command line's flags.
reword <- function(text) {
  text <- sub("use another -o$", "use another dir", text)
  text <- sub("; --retry-failed runs", "; retry_failed = TRUE runs", text, fixed = TRUE)
  sub("--seed changed", "the seed changed", text, fixed = TRUE)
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
