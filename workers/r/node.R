# A node of a cluster, or a worker for futures: a plain R that keeps its state from task to task.
#
# The set-up has the session's `libraries` and `folder`, and `namespaces` to load. A task is a list
# of parcels. The last is the request, a list whose `kind` names a function serve_<kind>(request).
# Its markers stand for the others, by their numbers.

plan_node <- function(setup) {
  .libPaths(setup$libraries)
  for (folder in setup$folder) if (dir.exists(folder)) setwd(folder)
  RNGkind("default", "default", "default")
  rm(".Random.seed", envir = globalenv())
  for (name in setup$namespaces) loadNamespace(name)
  state$new <- TRUE
  routine("heed_interrupts", FALSE)
  frame <- new.env()
  frame$serve_request <- function() {
    request <- open_request(frame$parcels)
    frame$parcels <- NULL # or an idle node would hold on to the arguments
    get(paste0("serve_", request$kind))(request)
  }
  new_plan(quote(serve_request()), frame, list(quote(parcels)), isolated = FALSE)
}

# The last request's mappings go only now, so that this one finds those that it shares.
open_request <- function(parcels) {
  before <- state$holder
  state$holder <- holder <- new.env(parent = emptyenv())
  last <- length(parcels)
  apart <- if (last > 1L) lapply(parcels[-last], unpack, holder)
  request <- unpack(parcels[[last]], holder, function(number) apart[[as.integer(number)]])
  if (!is.null(before$size)) {
    let_go(before)
    collect_mappings()
  }
  request
}

serve_host <- function(request) Sys.info()[["nodename"]]

# Returns the `value` and the `time` that it took, or the message of a `failure`.
serve_call <- function(request) {
  replaced <- state$new && !request$new
  state$new <- FALSE
  if (replaced) {
    refuse("its R ended between calls. A new one has taken its place, without its variables")
  }
  started <- proc.time()
  reply <- tryCatch(
    list(value = interruptibly(
      do.call(request$fun, request$arguments, quote = TRUE, envir = new.env(parent = globalenv()))
    )),
    error = function(error) list(failure = conditionMessage(error)),
    interrupt = function(interrupt) list(failure = "the call was interrupted")
  )
  c(reply, list(time = unclass(proc.time() - started)))
}

interruptibly <- function(code) {
  on.exit(routine("heed_interrupts", FALSE))
  routine("heed_interrupts", TRUE)
  code
}

# The `expression` captures output and conditions itself, but leaves `immediate` ones to us.
serve_future <- function(request) {
  rm(list = names(globalenv()), envir = globalenv())
  if (request$gc) gc()
  relay <- function(condition) {
    if (inherits(condition, as.character(request$immediate))) {
      routine("ask_session", list(kind = "condition", condition = condition), FALSE)
      if (inherits(condition, "message")) tryInvokeRestart("muffleMessage")
      if (inherits(condition, "warning")) tryInvokeRestart("muffleWarning")
    }
  }
  withCallingHandlers(interruptibly(eval(request$expression, globalenv())), condition = relay)
}
