# Runs one of the R package's test files and prints its results as TAP.

library(rankfarm)
results <- tinytest::run_test_file(commandArgs(TRUE), verbose = 0L, color = FALSE)
if (length(results) == 0L) {
  cat("\n1..1\nok 1 # skip the file left before its first expectation\n")
  quit()
}
cat("\n1..", length(results), "\n", sep = "")
for (i in seq_along(results)) {
  result <- results[[i]]
  cat(if (isFALSE(result)) "not ok " else "ok ", i, " line ", attr(result, "fst"), "\n", sep = "")
  if (isFALSE(result)) cat("# ", gsub("\n", "\n# ", format(result, "long")), "\n", sep = "")
}
