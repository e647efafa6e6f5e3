#!/usr/bin/env bats
# The manual's pages on forecasting.
# bats file_tags=any-mpi

load helpers
load pages

@test "the walk-through's offers lower the error, and R gives the command's forecast" {
    run -0 follow docs/walkthrough-forecasts.md
    says "frequency 6"
    script <<'R'
source("page.R")
mase <- function(run) subset(read.csv(file.path(run, "scores.csv")), item == "cake" & method == "auto")$mase
stopifnot(
  mase("planned") < 0.8 * mase("checked"), format(ahead$day, "%u") != "7",
  all.equal(ahead$mean, read.csv("planned/results.csv")$mean)
)
R
    Rscript s.R
}

@test "the examples of the reference pages run" {
    for page in forecast backtests series; do
        follow "docs/$page.md"
    done
    [[ $(column monthly/results.csv day) == "2024-07-01 2024-08-01 2024-09-01 2024-07-01 2024-08-01 2024-09-01" ]]
    [[ $(column yearly/results.csv year) == "2025 2026 2024 2025" ]]
}
