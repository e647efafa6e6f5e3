#!/usr/bin/env bats
# The manual's walk-through for existing code. Its part on future needs a recent version of that.
# bats file_tags=any-mpi
# shellcheck disable=SC2317 # the scenario is called by scenario_in

load helpers
load pages
load schedulers

page=docs/walkthrough-existing-code.md

sockets='sockets <- parallel::makePSOCKcluster(2, master = "127.0.0.1")
parallel::clusterSetRNGStream(sockets, 42)
slope <- function(i) coef(lm(dist ~ speed, cars[sample(50, replace = TRUE), ]))[["speed"]]
by_sockets <- parallel::parSapply(sockets, 1:200, slope)'

@test "the walk-through's back ends give the numbers that it promises" {
    blocks "$page" r >page.R
    if Rscript -e 'stopifnot(packageVersion("future") >= "1.40.0")'; then
        echo 'stopifnot(identical(by_future, future_sapply(1:200, slope, future.seed = 42)))' >>page.R
    else
        sed -i '/^library(future.apply)/,/^plan(sequential)/d' page.R
    fi
    printf '%s\n' "$sockets" 'stopifnot(identical(by_cluster, by_sockets))' >>page.R
    run -0 Rscript page.R
    says '[1] TRUE'
    [[ $(tally slopes ok) == 200 ]]
}

@test "the walk-through's script runs on a Slurm job's ranks" {
    blocks "$page" sh >page.sh
    scenario() {
        bash -e page.sh >said
        job=$(grep -x '[0-9]\+' said)
        { await has_left "$job" || await has_left "$job"; } 2>/dev/null
    }
    scenario_in with-slurm
    printf '%s\n' "$sockets" 'stopifnot(identical(readRDS("slopes.rds"), by_sockets))' >check.R
    Rscript check.R
}
