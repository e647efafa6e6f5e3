# A cluster for the parallel package, whose functions send calls to nodes and receive their results.
#
# A node is an environment: its `queue`, its `rank` from 1, its `host`, the `tasks` whose results
# are still to be received, those that are `stale`, and whether its R is `new` to the session.

# How long a node may take to heed an interrupt before its R is ended.
interrupt_seconds <- 5

farm_cluster <- function(workers = NULL, threads = 1, outfile = nullfile()) {
  if (!is.character(outfile) || length(outfile) != 1L || is.na(outfile)) {
    refuse("outfile must be the path of one file, or \"\" for the console")
  }
  queue <- open_queue(workers, threads, print = output_writer(outfile))
  queue$open_nodes <- length(queue$hosts)
  nodes <- lapply(seq_along(queue$hosts), function(rank) {
    node <- list(
      queue = queue, rank = rank, host = queue$hosts[[rank]], tasks = list(), new = TRUE,
      open = TRUE
    )
    structure(list2env(node, parent = emptyenv()), class = "rankfarm_node")
  })
  structure(nodes, class = c("rankfarm_cluster", "cluster"))
}

output_writer <- function(outfile) {
  if (nzchar(outfile)) {
    cat("", file = outfile, append = TRUE)
    outfile <- normalizePath(outfile)
  }
  function(text) cat(text, sep = "", file = outfile, append = TRUE)
}

# makeCluster() passes on options for sockets, such as `port`, which have no meaning here.
.onLoad <- function(libname, pkgname) {
  register <- get0("registerClusterType", asNamespace("parallel"), inherits = FALSE) # from R 4.5
  start <- function(spec, threads = 1, outfile = nullfile(), ...) {
    farm_cluster(if (!missing(spec)) spec, threads, outfile)
  }
  if (!is.null(register)) suppressWarnings(register("RANKFARM", start)) # it warns on a reload
}

print.rankfarm_cluster <- function(x, ...) {
  hosts <- unique(vapply(x, `[[`, "", "host"))
  stopped <- if (!any(vapply(x, `[[`, NA, "open"))) ", stopped"
  cat(
    "<rankfarm cluster of ", counted(length(x), "node"), " on ", toString(hosts, 200L), stopped,
    ">\n",
    sep = ""
  )
  invisible(x)
}

print.rankfarm_node <- function(x, ...) {
  cat("<node ", x$rank, " of a rankfarm cluster, on ", x$host, ">\n", sep = "")
  invisible(x)
}

send_to_node <- function(node, data) {
  if (data$type == "DONE") {
    return(stop_node(node))
  }
  if (!node$open) refuse("node ", node$rank, " has been stopped; call farm_cluster() for a new one")
  abandon_on_exit(node)
  if (length(node$stale) > 0L) settle_node(node)
  call <- data$data
  arguments <- set_apart(node$queue, call$args)
  request <- list(kind = "call", fun = call$fun, arguments = arguments$values, new = node$new)
  task <- add_task(node$queue, node$rank, request, arguments$parcels)
  task$tag <- call$tag
  node$tasks <- c(node$tasks, task)
  node$new <- FALSE
}

stop_node <- function(node) {
  queue <- node$queue
  if (node$open) {
    node$open <- FALSE
    queue$open_nodes <- queue$open_nodes - 1L
    if (queue$open_nodes == 0L) farm_stop(queue$pool)
  }
}

receive_from_node <- function(node) {
  if (length(node$tasks) == 0L) refuse("node ", node$rank, " has no call to answer")
  task <- await_task(node$queue, node$tasks[[1L]])
  node$tasks <- node$tasks[-1L]
  status <- task$result$status
  if (status == "crash") node$new <- TRUE
  reply <- if (status == "ok") task_value(task) else list(failure = word_node_failure(node, task))
  value <- reply$value
  if (!is.null(reply$failure)) {
    value <- structure(reply$failure, class = c("snow-try-error", "try-error"))
  }
  list(
    type = "VALUE", value = value, success = is.null(reply$failure), time = reply$time,
    tag = task$tag
  )
}

word_node_failure <- function(node, task) {
  paste0(
    "node ", node$rank, " on ", node$host, ": ", task$result$message,
    if (task$result$status == "crash") ". A new one takes its place, without its variables"
  )
}

receive_from_any_node <- function(cl) {
  firsts <- lapply(cl, function(node) .subset2(node, "tasks")[1L][[1L]])
  busy <- which(!vapply(firsts, is.null, NA))
  if (length(busy) == 0L) refuse("no node has a call to answer")
  queues <- unique(lapply(cl, .subset2, "queue")) # several, if clusters were combined
  repeat {
    for (i in busy) {
      if (!is.null(firsts[[i]]$result)) {
        return(list(node = i, value = receive_from_node(cl[[i]])))
      }
    }
    for (queue in queues) hear_queue(queue, if (length(queues) == 1L) 0.1 else 0.001)
  }
}

# parallel's functions send first and receive later. If Ctrl-C or an error ends one in between, the
# next would receive its results. So the outermost of them gives those up as it exits. The first two
# callers are postNode() and sendCall(), whose direct users mind their own results.
abandon_on_exit <- function(node) {
  parallel <- environment(parallel::clusterCall)
  owner <- NULL
  depth <- 4L
  while (identical(topenv(frame <- parent.frame(depth)), parallel)) {
    owner <- frame
    depth <- depth + 1L
  }
  if (!is.null(owner) && is.null(node$owned)) {
    node$owned <- TRUE
    do.call(on.exit, list(as.call(list(abandon_tasks, node)), add = TRUE), envir = owner)
  }
}

abandon_tasks <- function(node) {
  node$owned <- NULL
  if (length(node$tasks) > 0L) {
    for (task in node$tasks) {
      list2env(list(waited = 0, next_try = 1), task)
      interrupt_task(node$queue, task)
    }
    node$stale <- c(node$stale, node$tasks)
    node$tasks <- list()
  }
}

# Waits a moment for all nodes that are still in calls that were given up, so that their times run
# together. A call that had not started when it was interrupted needs that again, but not so often
# that it cannot clean up.
await_stale_tasks <- function(queue) {
  started <- seconds_now()
  hear_queue(queue, 0.1)
  seconds <- seconds_now() - started
  for (task in Filter(function(task) !is.null(task$waited), queue$tasks)) {
    task$waited <- task$waited + seconds
    if (task$waited < task$next_try) next
    if (task$waited < interrupt_seconds) interrupt_task(queue, task) else drop_task(queue, task)
    task$next_try <- if (task$waited < interrupt_seconds) task$next_try + 2 else Inf
  }
}

settle_node <- function(node) {
  for (task in node$stale) while (is.null(task$result)) await_stale_tasks(node$queue)
  statuses <- vapply(node$stale, function(task) task$result$status, "")
  node$stale <- NULL
  if (any(statuses %in% c("crash", "cancelled"))) {
    node$new <- TRUE
    warning(
      "node ", node$rank, " did not come out of an interrupted call, so its R was replaced, ",
      "and its variables are lost",
      call. = FALSE
    )
  }
}
