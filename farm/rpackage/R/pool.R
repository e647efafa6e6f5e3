# Pools: a running `rankfarm serve` and the session's socket to it.

session <- new.env()

farm_start <- function(workers = NULL, threads = 1, init = NULL) {
  init <- as_init_function(init, substitute(init), parent.frame())
  pool <- spawn_pool(workers, threads)
  on.exit(dismiss_pool(pool))
  if (!is.null(init)) pool$init <- pack_init(pool, init)
  await_pool(pool)
  visit_workers(pool)
  on.exit()
  pool
}

farm_stop <- function(pool) {
  check_pool(pool)
  while (!.Call(C_pool_stop, pool$handle, 0.1)) Sys.sleep(0) # which lets Ctrl-C in
  invisible(NULL)
}

farm_workers <- function(threads = 1) {
  check_whole(threads, "threads", 1)
  .Call(C_pool_default_workers, threads, interactive())
}

print.rankfarm_pool <- function(x, ...) {
  ended <- if (!.Call(C_pool_is_usable, x$handle)) ", ended"
  cat("<rankfarm pool of ", counted(x$workers, "worker"), ended, ">\n", sep = "")
  invisible(x)
}

check_pool <- function(pool) {
  if (!inherits(pool, "rankfarm_pool")) refuse("pool must be what farm_start() returned")
}

# Returns at once, so that the caller can work while the ranks start.
spawn_pool <- function(workers, threads) {
  if (!is.null(workers)) check_whole(workers, "workers", 1)
  check_whole(threads, "threads", 1)
  reap_dismissed()
  command <- c(
    system.file("bin", "rankfarm", package = "rankfarm", mustWork = TRUE), "serve",
    "--threads", sprintf("%.0f", threads), if (!is.null(workers)) c("-j", sprintf("%.0f", workers))
  )
  pool <- new.env(parent = emptyenv())
  pool$handle <- without_r_libraries(.Call(C_pool_start, command, interactive()))
  class(pool) <- "rankfarm_pool"
  pool
}

await_pool <- function(pool) {
  repeat {
    pool$workers <- .Call(C_pool_await_ready, pool$handle)
    if (is.null(pool$workers)) refuse_ended(pool$handle, "the pool could not start")
    complaints <- .Call(C_pool_complaints, pool$handle)
    if (nzchar(complaints)) message(complaints, appendLF = FALSE)
    if (pool$workers > 0L) {
      return(pool)
    }
  }
}

refuse_ended <- function(handle, what) {
  .Call(C_pool_stop, handle, 0.5)
  complaints <- trimws(.Call(C_pool_complaints, handle))
  words <- paste0(what, if (nzchar(complaints)) ":\n", complaints)
  stop(errorCondition(words, class = "rankfarm_ended"))
}

# Returns the pool's handle, which C_call_release must be given back.
claim_pool <- function(pool) {
  handle <- .subset2(pool, "handle")
  if (!.Call(C_call_claim, handle)) {
    refuse_ended(handle, "the pool has ended; call farm_start() for a new one")
  }
  handle
}

# Tells a pool to end, and does not wait for MPI to wind up.
dismiss_pool <- function(pool) {
  session$dismissed <- c(session$dismissed, pool$handle)
  reap_dismissed()
}

reap_dismissed <- function() {
  session$dismissed <- Filter(function(handle) !.Call(C_pool_stop, handle, 0), session$dismissed)
}
