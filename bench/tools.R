# Each tool with two workers, at its best settings for each kind of work.
#
# start(kind) returns map(x, f) and stop(). The kinds are "even" (many like tasks), "uneven" (tasks
# that need balancing) and "single" (one task a call). `most` caps the trivial tasks of a slow tool.

tools <- list(
  rankfarm = list(package = "rankfarm", most = 1e6, start = function(kind) {
    pool <- rankfarm::farm_start(2)
    list(
      map = function(x, f) rankfarm::farm_lapply(x, f, pool = pool, seed = 1, progress = FALSE),
      stop = function() rankfarm::farm_stop(pool)
    )
  }),
  mclapply = list(package = "parallel", most = 1e6, start = function(kind) {
    # Given one element, mclapply does not fork.
    one <- function(x, f) unname(parallel::mccollect(parallel::mcparallel(f(x[[1]]))))
    many <- function(x, f) parallel::mclapply(x, f, mc.cores = 2)
    list(map = if (kind == "single") one else many, stop = function() NULL)
  }),
  parLapply = list(package = "parallel", most = 1e6, start = function(kind) {
    options(socketOptions = "no-delay")
    cluster <- parallel::makePSOCKcluster(
      2,
      master = "127.0.0.1", useXDR = FALSE,
      rscript_args = c("-e", shQuote("options(socketOptions = 'no-delay')"))
    )
    balanced <- function(x, f) parallel::parLapplyLB(cluster, x, f, chunk.size = 1)
    chunked <- function(x, f) parallel::parLapply(cluster, x, f)
    list(
      map = if (kind == "uneven") balanced else chunked,
      stop = function() parallel::stopCluster(cluster)
    )
  }),
  future.apply = list(package = "future.apply", most = 5e4, start = function(kind) {
    future::plan(future::multicore, workers = 2)
    chunks <- if (kind == "uneven") 10 else 1
    list(
      map = function(x, f) {
        future.apply::future_lapply(
          x, f,
          future.seed = 1, future.globals = FALSE,
          future.scheduling = structure(chunks, ordering = if (kind == "uneven") "random")
        )
      },
      stop = function() NULL
    )
  }),
  Rmpi = list(package = "Rmpi", most = 1e6, start = function(kind) {
    # It collects garbage at each message, so one chunk a worker is its best for every kind.
    Rmpi::mpi.spawn.Rslaves(nslaves = 2, needlog = FALSE, quiet = TRUE, nonblock = FALSE)
    list(
      map = function(x, f) {
        order <- order(seq_along(x) %% 2)
        values <- vector("list", length(x))
        values[order] <- Rmpi::mpi.parLapply(x[order], f, job.num = 2)
        values
      },
      stop = function() {
        Rmpi::mpi.close.Rslaves(dellog = FALSE)
        Rmpi::mpi.finalize()
      }
    )
  }),
  mirai = list(package = "mirai", most = 1e4, start = function(kind) {
    mirai::daemons(2, dispatcher = kind == "uneven") # over a local socket
    one <- function(x, f) list(mirai::mirai(f(x), f = f, x = x[[1]])[])
    many <- function(x, f) mirai::mirai_map(x, f)[]
    list(map = if (kind == "single") one else many, stop = function() mirai::daemons(0))
  }),
  clustermq = list(package = "clustermq", most = 1e5, start = function(kind) {
    options(clustermq.scheduler = "multicore", clustermq.host = "127.0.0.1")
    list(
      map = function(x, f) {
        # Each chunk costs it tens of milliseconds, so few are best.
        size <- ceiling(length(x) / if (kind == "uneven") 6 else if (length(x) > 1000) 2 else 4)
        jobs <- min(2, length(x))
        clustermq::Q(f, x = x, n_jobs = jobs, chunk_size = size, verbose = FALSE)
      },
      stop = function() NULL
    )
  })
)
