# What a 400 MB matrix costs a pool of four: memory, the first call, and a call after farm_export.
# Each call is 8 tasks that read the whole matrix and take 0.3 s.

library(rankfarm)
workers <- 4L
rounds <- 5L
data <- matrix(runif(5e7), ncol = 500L)

task <- function(i) {
  began <- proc.time()[["elapsed"]]
  total <- sum(data)
  Sys.sleep(max(0.3 - (proc.time()[["elapsed"]] - began), 0))
  total
}

descendants <- function(pid) {
  files <- Sys.glob(sprintf("/proc/%d/task/*/children", pid))
  children <- unlist(lapply(files, scan, integer(), quiet = TRUE))
  c(children, unlist(lapply(children, descendants)))
}

# In bytes, of the session and all the pool's processes: launcher, ranks, keepers and interpreters.
memory_in_use <- function() {
  files <- sprintf("/proc/%d/smaps_rollup", c(Sys.getpid(), descendants(Sys.getpid())))
  lines <- grep("^Pss:", unlist(lapply(files, readLines)), value = TRUE)
  1024 * sum(as.numeric(gsub("\\D", "", lines)))
}

seconds <- function(call) {
  elapsed <- system.time(values <- call)[["elapsed"]]
  stopifnot(identical(values, rep(list(sum(data)), 8L)))
  elapsed
}

measure <- function(round) {
  forked <- seconds(parallel::mclapply(1:8, task, mc.cores = workers))
  pool <- farm_start(workers)
  on.exit(farm_stop(pool))
  call <- function() seconds(farm_lapply(1:8, task, pool = pool, progress = FALSE))
  # R's compiler and heap grow in any first call, which is no cost of the matrix.
  without_matrix <- `environment<-`(task, list2env(list(data = 0), parent = globalenv()))
  farm_lapply(1:8, without_matrix, pool = pool)
  before <- memory_in_use()
  first <- call()
  added <- memory_in_use() - before
  again <- call()
  farm_export(pool, "data")
  c(added / as.numeric(object.size(data)), c(first, again, call()) / forked, forked)
}

medians <- apply(vapply(seq_len(rounds), measure, numeric(5L)), 1L, stats::median)
cat(sprintf("%-58s %5.2f\n", c(
  "Memory (PSS) added, in sizes of the matrix", "First call, against mclapply",
  "Second call, against mclapply", "Call after farm_export, against mclapply",
  "Seconds that mclapply takes"
), medians), sep = "")
