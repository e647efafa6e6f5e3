# The work. Each workload takes a tool, or for the baselines nothing, checks the results, and
# returns seconds. A pool is warm unless the workload is about starting it.

elapsed <- function(expression) {
  start <- Sys.time()
  force(expression)
  as.numeric(Sys.time() - start, units = "secs")
}

# A function that drags no environment along, and is compiled, for every tool alike.
bare <- function(f) {
  environment(f) <- globalenv()
  compiler::cmpfun(f)
}

add_one <- bare(function(x) x + 1)

time_map <- function(tool, kind, x, f, check, warm_up = x[1:2]) {
  running <- tool$start(kind)
  on.exit(running$stop())
  running$map(warm_up, f)
  gc()
  seconds <- elapsed(values <- running$map(x, f))
  stopifnot(length(values) == length(x), check(values))
  seconds
}

trivial <- function(tool) {
  x <- as.numeric(seq_len(tool$most)) + 0
  check <- function(values) identical(unlist(values, use.names = FALSE), x + 1)
  time_map(tool, "even", x, add_one, check) * 1e6 / length(x)
}

from_csv <- function() {
  folder <- tempfile()
  dir.create(folder)
  files <- file.path(folder, c("task.R", "tasks.csv", "out"))
  writeLines("task <- function(x) x + 1", files[1])
  writeLines(c("x", seq_len(1e6)), files[2])
  arguments <- c("run", shQuote(files[1:2]), "-j", 2, "-o", shQuote(files[3]))
  seconds <- elapsed(status <- system2("rankfarm", arguments, stdout = FALSE, stderr = FALSE))
  results <- read.csv(file.path(files[3], "results.csv"), colClasses = "numeric")
  stopifnot(status == 0, identical(results$value, seq_len(1e6) + 1))
  seconds
}

sleeps <- function(where) {
  set.seed(1)
  slow <- switch(where,
    last = 1981:2000,
    first = 1:20,
    every = seq(100, 2000, by = 100),
    random = sample(2000, 20)
  )
  replace(rep(0.002, 2000), slow, 0.2)
}

nap <- bare(function(x) {
  Sys.sleep(x)
  x
})

skewed <- function(where) {
  function(tool) {
    x <- sleeps(where)
    check <- function(values) identical(unlist(values, use.names = FALSE), x)
    time_map(tool, "uneven", x, nap, check, warm_up = c(0, 0))
  }
}

half_serial <- function() elapsed(lapply(sleeps("last"), nap)) / 2

large <- function(tool) {
  x <- as.numeric(1:200)
  check <- function(values) {
    all(lengths(values) == 2^18, vapply(values, sum, 0, USE.NAMES = FALSE) == x * 2^18)
  }
  time_map(tool, "even", x, bare(function(x) rep(x, 2^18)), check)
}

# The same hundred series twice, so that two bare processes can be loaded exactly evenly.
series <- function() {
  set.seed(1)
  lapply(1:100, function(i) {
    noise <- arima.sim(list(ar = 0.5), 48)
    ts(100 + cumsum(rnorm(48, 0.3)) + rnorm(4, sd = 2) + c(noise), frequency = 4)
  })
}

fit <- bare(function(x) forecast::auto.arima(x)$aicc)

fits <- function(tool) {
  loadNamespace("forecast") # forked workers inherit it
  x <- rep(series(), 2)
  check <- function(values) {
    values <- unlist(values, use.names = FALSE)
    identical(values[1:100], values[101:200]) && isTRUE(all.equal(values[[7]], fit(x[[7]])))
  }
  time_map(tool, "uneven", x, fit, check)
}

bare_fits <- function() {
  cluster <- parallel::makePSOCKcluster(2, master = "127.0.0.1")
  on.exit(parallel::stopCluster(cluster))
  x <- series()
  parallel::clusterCall(cluster, fit, x[[1]])
  all_fits <- bare(function(x, fit) system.time(lapply(x, fit), gcFirst = FALSE)[["elapsed"]])
  mean(unlist(parallel::clusterCall(cluster, all_fits, x, fit)))
}

cold <- function(tool) {
  seconds <- elapsed({
    running <- tool$start("single")
    value <- running$map(1, add_one)
  })
  running$stop()
  stopifnot(value[[1]] == 2)
  seconds
}

round_trip <- function(tool) {
  running <- tool$start("single")
  on.exit(running$stop())
  for (i in 1:3) running$map(0, add_one)
  calls <- 0
  start <- Sys.time()
  while (as.numeric(Sys.time() - start, units = "secs") < 1) {
    for (i in 1:10) stopifnot(running$map(i, add_one)[[1]] == i + 1)
    calls <- calls + 10
  }
  as.numeric(Sys.time() - start, units = "secs") / calls
}

# The cluster's own cost: parLapply() splits the items once, and joins the results.
on_cluster <- function(start) {
  function() {
    cluster <- start()
    on.exit(parallel::stopCluster(cluster))
    x <- as.numeric(seq_len(1e6)) + 0
    parallel::parLapply(cluster, x[1:2], add_one)
    gc()
    seconds <- elapsed(values <- parallel::parLapply(cluster, x, add_one))
    stopifnot(identical(unlist(values), x + 1))
    seconds
  }
}

socket_cluster <- function() parallel::makePSOCKcluster(2, master = "127.0.0.1", useXDR = FALSE)

with_plan <- function(strategy) {
  function() {
    future::plan(strategy, workers = 2, substitute = FALSE)
    on.exit(future::plan(future::sequential))
    run <- function(x) future::value(lapply(x, bare(function(x) future::future(x + 1))))
    run(1:4)
    seconds <- elapsed(values <- run(1:1000))
    stopifnot(identical(unlist(values), 1:1000 + 1))
    seconds
  }
}

has_new_future <- function() {
  nzchar(system.file(package = "future")) && packageVersion("future") >= "1.40.0"
}

# `possible` says whether this R can run the workload.
# `against` is a tool on the same workload, "tool:workload", or one of the baselines.
workloads <- list(
  trivial = list(title = "A million trivial tasks", run = trivial, against = "mclapply"),
  csv = list(title = "The same from a CSV file", alone = from_csv, against = "mclapply:trivial"),
  last = list(title = "Sleeps, slow ones last", run = skewed("last"), against = "half_serial"),
  first = list(title = "Sleeps, slow ones first", run = skewed("first"), against = "half_serial"),
  every = list(title = "Sleeps, every 100th slow", run = skewed("every"), against = "half_serial"),
  random = list(title = "Sleeps, slow at random", run = skewed("random"), against = "half_serial"),
  large = list(title = "200 results of 2 MiB", run = large, against = "mirai"),
  fits = list(title = "200 auto.arima fits", run = fits, against = "bare_fits"),
  cold = list(title = "Cold start to the first result", run = cold, against = "mirai"),
  trip = list(title = "One task's round trip", run = round_trip, against = "mirai"),
  cluster = list(
    title = "parLapply of a million items", against = "PSOCK",
    alone = on_cluster(function() rankfarm::farm_cluster(2))
  ),
  futures = list(
    title = "1,000 trivial futures", against = "multisession", possible = has_new_future,
    alone = with_plan("rankfarm::rankfarm")
  )
)

baselines <- list(
  half_serial = half_serial, bare_fits = bare_fits, PSOCK = on_cluster(socket_cluster),
  multisession = with_plan("future::multisession")
)
