# Packages that use %dopar% inside give the results of a sequential loop.
if (!requireNamespace("foreach", quietly = TRUE)) exit_file("foreach is not installed")
Sys.setenv(TZ = "UTC") # or loading caret asks systemd for it
pool <- farm_start(2)

expect_as_sequential <- function(package, code) {
  if (!suppressMessages(requireNamespace(package, quietly = TRUE))) {
    return()
  }
  suppressMessages(library(package, character.only = TRUE))
  run <- function() {
    set.seed(1)
    eval(code, new.env(parent = globalenv()))
  }
  registerDoRankfarm(pool)
  on_farm <- run()
  foreach::registerDoSEQ()
  expect_identical(on_farm, run(), info = package)
}

expect_as_sequential("glmnet", quote({
  fit <- cv.glmnet(as.matrix(mtcars[-1L]), mtcars$mpg, nfolds = 4, parallel = TRUE)
  fit[c("lambda", "cvm", "cvsd", "lambda.min")]
}))

expect_as_sequential("caret", quote({
  control <- trainControl("cv", 3)
  fit <- train(Species ~ ., iris, "knn", trControl = control)
  fit[c("results", "resample", "bestTune")]
}))

expect_as_sequential("BiocParallel", quote({
  offset <- 10
  backend <- DoparParam(RNGseed = 7, stop.on.error = FALSE)
  risky <- function(i) if (i == 2) stop("two") else i
  list(
    bplapply(c(a = 1, b = 2), function(i, k) i * k + offset + runif(1), k = 2, BPPARAM = backend),
    bpok(bptry(bplapply(1:3, risky, BPPARAM = backend)))
  )
}))

# A loop's own options add to foreach's, and may choose other workers.
registerDoRankfarm(pool)
own <- list(workers = 1, threads = 2, packages = "splines")
loop <- foreach::foreach(i = 1L, .packages = "tools", .options.rankfarm = own)
expect_identical(
  foreach::`%dopar%`(loop, c(getOption("mc.cores") == 2, c("splines", "tools") %in% .packages())),
  list(c(TRUE, TRUE, TRUE))
)
foreach::registerDoSEQ()

farm_stop(pool)
