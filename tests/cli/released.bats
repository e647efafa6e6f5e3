#!/usr/bin/env bats
# bats file_tags=any-mpi
# Run directories that rankfarm 0.1.0 wrote, on a host that was called node1.

load helpers

FIXTURES=$ROOT/tests/fixtures/format-1-jobs

# keeps_promise NAME TASK: both of the job's folders report, replay, read and resume.
keeps_promise() {
    local state recorded
    for state in half finished; do
        cp -r "$FIXTURES/$1-$state" "$state"
        recorded=$(grep -c ,node1, "$state/status.csv")
        run -0 rankfarm status "$state"
        says "4 tasks: $recorded ok, 0 failed"
        run -0 rankfarm report "$state"
        run -0 rankfarm replay "$state" "$2"
        run -0 "$FIXTURES/job" "$1" "$state"
        diff <(grep ,node1, "$FIXTURES/$1-$state/status.csv") <(grep ,node1, "$state/status.csv")
        for file in "$FIXTURES/$1-finished"/{results,scores}.csv; do
            [[ ! -e $file ]] || cmp "$file" "$state/${file##*/}"
        done
    done
    Rscript -e 'library(rankfarm); old <- commandArgs(TRUE)' \
        -e 'stopifnot(nrow(farm_read(old)) == nrow(read.csv("half/results.csv")))' \
        -e 'stopifnot(identical(farm_read(old), farm_read("half")))' \
        -e 'stopifnot(identical(farm_values(old), farm_values("half")))' "$FIXTURES/$1-finished"
}

@test "a compiled forecast with a holdout" {
    keeps_promise arima gas
}

@test "a forecast by R's ets" {
    keeps_promise ets gas
}

@test "a call of farm_lapply" {
    keeps_promise lapply 2
}

@test "a call of farm_by" {
    keeps_promise by north/0.1/2020-01-01
}
