#!/usr/bin/env bats
# --rerun runs the matching tasks again.
# bats file_tags=any-mpi

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    script <<'R'
task <- function(n, method) {
  cat(paste0(method, n, "\n"), file = "ran", append = TRUE)
  if (file.exists("slow")) Sys.sleep(100)
  runif(1) + if (method == "lasso") 1 else 0
}
R
    printf '%s\n' n,method 0.5,lasso 0.5,ridge 20,lasso 20,ridge 30,lasso 30,NA >in.csv
    sed -i 's/method == "lasso"/method %in% "lasso"/' s.R
    command=(rankfarm run s.R in.csv --seed 1 --reps 2 -j 1)
    "${command[@]}" -o out
    rm ran
}

# reruns EXPECTED ARGUMENT...: the command runs both repetitions of just those rows.
reruns() {
    "${command[@]}" -o out "${@:2}"
    [[ $(sort -u ran | xargs) == "$1" && $(wc -l <ran) == $((2 * $(wc -w <<<"$1"))) ]]
    rm ran
}

@test "a task must match in each column, and any of a column's values will do" {
    cp out/results.csv before.csv
    reruns 'lasso0.5 lasso20 lasso30' --rerun method=lasso
    reruns 'lasso0.5 lasso20' --rerun Method=lasso --rerun n=.50 --rerun n=2e1
    reruns NA30 --rerun method=NA
    reruns ridge20 --rerun task=4
    cmp before.csv out/results.csv
}

@test "a condition that matches nothing is refused, and changes nothing" {
    cp -r out before
    run -2 "${command[@]}" -o out --rerun method=laso --rerun method=ridge
    says 'no task has method=laso'
    run -2 "${command[@]}" -o out --rerun method=ridge --rerun n=30
    says 'no task has method=ridge and n=30'
    run -2 "${command[@]}" -o out --rerun model=ridge
    says 'no column is named model; the choice is n, method, task'
    run -2 "${command[@]}" -o out --rerun ridge
    says 'as in method=lasso'
    diff -r before out
}

@test "after a fix, old results of the matching tasks never come back, even if the job is stopped" {
    sed -i 's/1 else 0/2 else 0/' s.R
    run -2 "${command[@]}" -o out --rerun method=lasso
    says 's.R changed'
    touch slow
    run -75 "${command[@]}" -o out --rerun method=lasso --keep-results --walltime 1s
    says 'without --rerun'
    [[ $(tally out pending) == 6 && $(grep -c lasso out/results.partial.csv) == 0 ]]
    rm -f slow ran
    reruns 'lasso0.5 lasso20 lasso30'
    "${command[@]}" -o whole
    cmp whole/results.csv out/results.csv
}

@test "rerun in R matches texts, factors, numbers and dates" {
    Rscript - <<'R'
library(rankfarm)
pool <- farm_start(1)
grid <- expand.grid(
  tau = seq(0.1, 0.3, 0.1), method = c("lasso", "ridge"), day = as.Date("2024-01-01") + 0:1
)
version <- 0
changed <- function(...) {
  version <<- version + 1
  result <- farm_map(grid, function(tau) version, dir = "r", pool = pool, keep_results = TRUE, ...)
  result[["value"]] == version
}
stopifnot(
  all(changed()),
  identical(changed(rerun = list(method = "lasso")), grid[["method"]] == "lasso"),
  identical(changed(rerun = "method=ridge"), grid[["method"]] == "ridge"),
  identical(changed(rerun = list(tau = c(0.2, 0.3))), grid[["tau"]] > 0.15),
  identical(which(changed(rerun = grid[8, ])), 8L),
  grepl("no task has method=x", try(changed(rerun = c(method = "x")), silent = TRUE)),
  grepl("must name columns", try(changed(rerun = list("x")), silent = TRUE)),
  grepl("rerun needs dir", try(farm_map(grid, sqrt, rerun = "tau=1"), silent = TRUE))
)
R
}
