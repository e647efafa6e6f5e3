# Rscript fits.R FOLDER: the 200 auto.arima fits against two bare R processes, measured so that a
# CPU whose speed drifts cannot tilt the ratio. The ratio is the product of two factors:
#   farm         the call's wall time, over half the CPU time that its fits took
#   interpreter  the fits' CPU time in a worker, over that in a bare R on the same CPU meanwhile

source(file.path(commandArgs(TRUE)[1], "workloads.R"))
Sys.setenv(OPENBLAS_NUM_THREADS = 1, OMP_NUM_THREADS = 1)
x <- series()
fit_cpu <- bare(function(x) sum(system.time(forecast::auto.arima(x), gcFirst = FALSE)[1:2]))

with_pool <- function(workers, use) {
  pool <- rankfarm::farm_start(workers)
  on.exit(rankfarm::farm_stop(pool))
  use(function(x, f) unlist(rankfarm::farm_lapply(x, f, pool = pool, progress = FALSE)))
}

farm_factor <- function(map) {
  map(x[1:2], fit_cpu)
  seconds <- elapsed(cpu <- map(rep(x, 2), fit_cpu))
  seconds / (sum(cpu) / 2)
}

interpreter_factor <- function(map) {
  cluster <- parallel::makePSOCKcluster(1, master = "127.0.0.1")
  on.exit(parallel::stopCluster(cluster))
  bare_map <- function(x, f) unlist(parallel::parLapply(cluster, x, f))
  for (side in c(map, bare_map)) {
    side(parallel::mcaffinity()[1], bare(function(cpu) parallel::mcaffinity(cpu)))
    side(x[1], fit_cpu)
  }
  theirs <- parallel::mcparallel(bare_map(x, fit_cpu))
  ours <- map(x, fit_cpu)
  sum(ours) / sum(parallel::mccollect(theirs)[[1]])
}

rounds <- replicate(3, c(
  farm = with_pool(2, farm_factor), interpreter = with_pool(1, interpreter_factor)
))
rounds <- rbind(rounds, ratio = apply(rounds, 2, prod))
cat("200 auto.arima fits, against two bare R processes:\n")
print(round(t(apply(rounds, 1, quantile, c(0.5, 0, 1))), 3))
