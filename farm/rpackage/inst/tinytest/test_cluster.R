library(parallel)
cl <- farm_cluster(2)
sockets <- makePSOCKcluster(2, master = "127.0.0.1")

# `use` runs on each cluster in turn, from the same seed.
expect_as_sockets <- function(use) {
  run <- function(cluster) {
    set.seed(1)
    list(tryCatch(use(cluster), error = conditionMessage), .Random.seed)
  }
  environment(use) <- globalenv()
  expect_identical(run(cl), run(sockets), info = paste(deparse(body(use)), collapse = " "))
}

expect_as_sockets(function(cl) clusterEvalQ(cl, list(ls(all.names = TRUE), RNGkind(), search())))
expect_as_sockets(function(cl) {
  weight <- 3
  clusterExport(cl, "weight", environment())
  clusterApply(cl, 1:2, function(i) assign("own", i, globalenv()))
  clusterEvalQ(cl, {
    options(digits = 4, mine = own)
    Sys.setenv(TZ = "Asia/Tokyo")
    setwd(R.home())
    library(splines)
    attach(list(attached = 5))
    NULL
  })
  try(clusterEvalQ(cl, stop("a failure changes nothing")), silent = TRUE)
  clusterEvalQ(cl, list(
    weight * own, getOption("mine"), format(pi), format(.POSIXct(0)), getwd(), attached,
    exists("bs")
  ))
})
expect_as_sockets(function(cl) clusterCall(cl, function(x, y) list(x, y), quote(a + b), y = NULL))
expect_as_sockets(function(cl) clusterApplyLB(cl, c(a = 3, b = 1, c = 2, d = 5, e = 4), seq_len))
expect_as_sockets(function(cl) clusterMap(cl, rep, c(x = "a", y = "b", z = "c"), 1:3))
expect_as_sockets(function(cl) clusterMap(cl, `+`, 1:5, 2, .scheduling = "dynamic"))
expect_as_sockets(function(cl) parSapply(cl, c("one", "three"), function(x) c(n = nchar(x), m = 1)))
expect_as_sockets(function(cl) parLapply(cl, split(iris, ~Species), function(d) summary(d[1:2])))
expect_as_sockets(function(cl) parApply(cl, matrix(1:12, 3), 1, range))
expect_as_sockets(function(cl) parLapplyLB(cl, list(NULL, 1, NULL), identity))
expect_as_sockets(function(cl) {
  clusterSetRNGStream(cl, 42)
  list(clusterEvalQ(cl, runif(2)), parSapply(cl, 1:5, rnorm), clusterEvalQ(cl, .Random.seed))
})
expect_as_sockets(function(cl) {
  clusterEvalQ(cl, set.seed(7, "default"))
  clusterEvalQ(cl, sample(10))
})
expect_as_sockets(function(cl) list(clusterEvalQ(cl[2], own), clusterEvalQ(cl[2:1], own)))
expect_as_sockets(function(cl) clusterApplyLB(cl[c(2, 2)], 1:3, function(i) i * own))
expect_as_sockets(function(cl) parLapply(cl, 1:4, function(i) if (i == 4) stop("no luck")))
expect_as_sockets(function(cl) clusterCall(cl, log, "a"))
expect_as_sockets(function(cl) clusterCall(cl, as.integer, "a"))
expect_as_sockets(function(cl) {
  shared <- new.env()
  clusterCall(cl, identical, shared, shared)
})
if (requireNamespace("boot", quietly = TRUE)) {
  expect_as_sockets(function(cl) {
    boot::boot(cars$dist, function(x, i) mean(x[i]), 99, parallel = "snow", ncpus = 2, cl = cl)$t
  })
}
if (requireNamespace("pbapply", quietly = TRUE)) {
  expect_as_sockets(function(cl) pbapply::pbsapply(1:9, function(i) i^2, cl = cl))
}
if (requireNamespace("doParallel", quietly = TRUE)) {
  expect_as_sockets(function(cl) {
    doParallel::registerDoParallel(cl)
    on.exit(foreach::registerDoSEQ())
    offset <- 10
    foreach::`%dopar%`(foreach::foreach(i = 1:5, .combine = c), i + offset)
  })
}
expect_as_sockets(function(cl) {
  wide <- matrix(runif(6e5), ncol = 3)
  clusterExport(cl, "wide", environment())
  clusterEvalQ(cl[1], wide[[1L]] <- -1)
  shared <- new.env()
  tagged <- structure(runif(2e3), home = shared)
  list(
    clusterEvalQ(cl, list(wide[1:2], colSums(wide))),
    parSapply(cl, runif(4e3), function(x, m) x + m[[7L]], m = wide),
    clusterCall(cl, function(x, env) identical(attr(x, "home"), env), tagged, shared)
  )
})
stopCluster(sockets)

# Nodes map one copy of large data, be it exported, an argument or in a closure.
segments <- function(...) {
  gc()
  lines <- grep("rankfarm-data", readLines("/proc/self/maps"), value = TRUE)
  sort(unique(vapply(strsplit(lines, " +"), `[[`, "", 5L)))
}
environment(segments) <- globalenv()
expect_shared <- function(seen, count) {
  expect_equal(lengths(unique(seen)), count)
}
invisible(clusterEvalQ(cl, rm(wide)))
big <- runif(1e6)
expect_shared(clusterApply(cl, list(runif(2e3), runif(2e3)), segments, big), 1L)
enclosing <- function(inner, look) function(x) look(inner[[1L]])
environment(enclosing) <- globalenv()
closure <- do.call(enclosing, list(big + 1, segments))
invisible(eval(quote(list(inner, look)), environment(closure)))
expect_shared(clusterApply(cl, list(runif(2e3), runif(2e3)), closure), 1L)
clusterExport(cl, "big", environment())
expect_shared(clusterCall(cl, segments), 1L)
invisible(clusterEvalQ(cl, rm(big)))
expect_shared(clusterCall(cl, segments), 0L)

# A crash is an error, and only that node loses its variables.
expect_error(
  clusterEvalQ(cl, if (own == 2) tools::pskill(Sys.getpid(), 11L)),
  "node 2 on .*SIGSEGV"
)
expect_identical(clusterEvalQ(cl, exists("own")), list(TRUE, FALSE))
victim <- clusterEvalQ(cl[2], Sys.getpid())[[1L]]
tools::pskill(victim, tools::SIGKILL)
while (tools::pskill(victim, 0L)) Sys.sleep(0.01)
expect_error(clusterEvalQ(cl, 1), "node 2 on .*without its variables")
expect_identical(parSapply(cl, 1:4, sqrt), sqrt(1:4))

# So does one that comes between two nodes' calls.
cut_short <- function(i) if (i == 2) stop("cut short") else list(i)
expect_error(parallel:::staticClusterApply(cl, identity, 2, cut_short), "cut short")
expect_identical(clusterCall(cl, identity, "fresh"), list("fresh", "fresh"))

expect_stdout(print(cl), "cluster of 2 nodes on")
stopCluster(cl[1])
expect_error(clusterEvalQ(cl, 1), "node 1 has been stopped")
interpreter <- clusterEvalQ(cl[2], Sys.getpid())[[1L]]
stopCluster(cl)
expect_false(tools::pskill(interpreter, 0L))

log <- tempfile()
cl <- if (getRversion() >= "4.5") {
  makeCluster(1, type = "RANKFARM", outfile = log, useXDR = FALSE)
} else {
  farm_cluster(1, outfile = log)
}
clusterEvalQ(cl, cat("printed\n"))
expect_identical(readLines(log), "printed")
stopCluster(cl)
expect_error(farm_cluster(0), "workers must be a whole number")
