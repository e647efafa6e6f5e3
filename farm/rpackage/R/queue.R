# A call that stays open on a pool of its own, for clusters and futures. Each task is a request
# for one worker, which workers/r/node.R serves. Here a task is an environment: its `result` is NULL
# until it has ended, `conditions` has those that it relayed, and `segments` those that it reads.

# `print` is given what workers print, or is NULL.
open_queue <- function(workers, threads, namespaces = NULL, print = NULL) {
  pool <- spawn_pool(workers, threads)
  on.exit(dismiss_pool(pool))
  await_pool(pool)
  queue <- list2env(parent = emptyenv(), list(
    pool = pool, handle = claim_pool(pool), print = print, added = 0, tasks = list(),
    numbers = numeric()
  ))
  setup <- list(kind = "node", libraries = .libPaths(), folder = getwd(), namespaces = namespaces)
  .Call(C_call_begin, queue$handle, list(), list(), NULL, setup)
  greetings <- lapply(seq_len(pool$workers), add_task, queue = queue, request = list(kind = "host"))
  queue$hosts <- vapply(greetings, function(task) task_value(await_task(queue, task)), "")
  on.exit()
  queue
}

# Gives each large piece of plain data among a request's `values` a parcel of its own, and puts a
# marker in its place. So tasks share its segment, whatever else they carry.
set_apart <- function(queue, values) {
  parcels <- list()
  for (i in seq_along(values)) {
    if (!is_bulky_data(.subset2(values, i))) next
    parcel <- pack(queue$pool, .subset2(values, i))
    if (parcel$has_references) next # which the other values may share
    parcels <- c(parcels, list(parcel))
    marker <- list(new_marker(as.character(length(parcels))))
    values <- `oldClass<-`(`[<-`(unclass(values), i, marker), oldClass(values))
  }
  list(values = values, parcels = parcels)
}

is_bulky_data <- function(x) {
  (is.atomic(x) || is.list(x)) && utils::object.size(x) >= least_vector &&
    is.null(.Call(C_inspect_contents, x)$code)
}

# `apart` are the parcels for the request's markers.
add_task <- function(queue, worker, request, apart = list()) {
  parcels <- c(apart, list(pack(queue$pool, request)))
  task <- new.env(parent = emptyenv(), size = 4L)
  if (length(queue$pool$segments) > 0L) {
    task$segments <- segments_of(parcels)
    keep_segments(queue$pool, c(task$segments, unlist(lapply(queue$tasks, `[[`, "segments"))))
  }
  task$number <- queue$added <- queue$added + 1
  .Call(C_call_add, queue$handle, worker, task$number, parcels)
  queue$tasks <- c(queue$tasks, task)
  queue$numbers <- c(queue$numbers, task$number)
  task
}

# The task ends at once, and so does its interpreter if it is running.
drop_task <- function(queue, task) {
  if (is_under_way(queue, task)) .Call(C_call_drop, queue$handle, task$number)
}

# As Ctrl-C would, so its interpreter lives on. A task that has not started yet does not notice.
interrupt_task <- function(queue, task) {
  if (is_under_way(queue, task)) .Call(C_call_interrupt, queue$handle, task$number)
}

is_under_way <- function(queue, task) is.null(task$result) && .Call(C_pool_is_usable, queue$handle)

task_value <- function(task) .Call(C_news_decode, task$result$value)

await_task <- function(queue, task) {
  while (is.null(task$result)) hear_queue(queue, 0.1)
  task
}

# Waits up to `seconds` for one piece of news, and returns whether there was any.
hear_queue <- function(queue, seconds) {
  news <- suspendInterrupts(file_news(queue, .Call(C_news_await, queue$handle, NULL, seconds)))
  if (!is.null(news$output) && !is.null(queue$print)) queue$print(news$output$text)
  switch(news$kind,
    none = Sys.sleep(0), # which lets Ctrl-C in
    progress = ,
    question = NULL,
    note = give_notice(news$notice),
    gone = refuse_ended(queue$handle, "the workers have ended"),
    refuse_ended(queue$handle, paste("the workers have ended:", word_notice(news$notice)))
  )
  news$kind != "none"
}

file_news <- function(queue, news) {
  for (result in news$results) {
    place <- match(result$task, queue$numbers)
    if (is.na(place)) next # Ctrl-C came as it was added
    task <- queue$tasks[[place]]
    task$result <- result
    queue$tasks <- queue$tasks[-place]
    queue$numbers <- queue$numbers[-place]
  }
  question <- news$question
  if (!is.null(question)) {
    task <- queue$tasks[match(question$task, queue$numbers)][[1L]]
    if (!is.null(task) && question$value$kind == "condition") {
      task$conditions <- c(task$conditions, list(question$value$condition))
    }
    if (question$waits) .Call(C_call_answer, queue$handle, question, NULL)
  }
  news
}
