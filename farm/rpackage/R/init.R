# A pool's init is a job of its own, whose set-up goes along with every call. An interpreter that
# has not run it yet does so first.

# `code` is what was written for `init`. Braces are for the workers, so they are not evaluated here.
as_init_function <- function(init, code, caller) {
  if (is.call(code) && identical(code[[1L]], quote(`{`))) init <- code
  if (is.expression(init)) init <- as.call(c(quote(`{`), init))
  if (is.call(init)) init <- as.function(list(init), caller)
  if (!is.null(init) && typeof(init) != "closure") {
    refuse("init must be a function without arguments, such as function() library(Matrix)")
  }
  init
}

pack_init <- function(pool, init) {
  needs <- find_needs(list(fun = init, arguments = list(), pool = pool), NULL, record = TRUE)
  setup <- make_setup(list(), needs, list(), least_for_pool)
  setup$absent <- character() # what it fetched could differ from one interpreter to the next
  list2env(list(setup = setup, parts = list(init, needs$values)), parent = emptyenv())
}

# A worker tells what the files held that the init sourced. Later interpreters get those texts.
answer_init_sources <- function(question, job) {
  init <- job$pool$init
  if (is.null(init$setup$sources)) init$setup$sources <- question$contents
}

# For a run directory.
init_setting <- function(init) {
  if (!is.null(init)) {
    if (is.null(init$hash)) init$hash <- hash_of(list(init$parts, unname(init$setup$sources)))
    c("the pool's init" = init$hash)
  }
}

# Returns when every worker has started R, run the init and mapped the exports.
visit_workers <- function(pool) {
  request <- list(pool = pool, seed = 0, progress = FALSE, deadline = 0, retries = 1)
  table <- list(rows = pool$workers, columns = list(x = seq_len(pool$workers)), bound = TRUE)
  job <- list(fun = abs, arguments = list(), table = table)
  run_job(job, request, NULL, .Call(C_collector_new, pool$workers))
}
