#!/usr/bin/env bats
# bats file_tags=any-mpi
# Run directories that rankfarm 0.1.0 wrote, on a host that was called node1.

load helpers

FIXTURES=$ROOT/tests/fixtures/format-1-jobs

# keeps_promise NAME TASK [SAME]: both of the job's folders report, replay, read and resume. Recorded
# results keep their bytes. Those that are computed now agree by the R function SAME, and if that is
# not given, in their bytes too.
keeps_promise() {
    local state recorded file
    for state in half finished; do
        cp -r "$FIXTURES/$1-$state" "$state"
        recorded=$(grep -c ,node1, "$state/status.csv")
        run -0 rankfarm status "$state"
        says "4 tasks: $recorded ok, 0 failed"
        run -0 rankfarm report "$state"
        run -0 rankfarm replay "$state" "$2"
        run -0 "$FIXTURES/job" "$1" "$state"
        diff <(grep ,node1, "$FIXTURES/$1-$state/status.csv") <(grep ,node1, "$state/status.csv")
    done
    file=$FIXTURES/$1-half/results.partial.csv
    cmp -n "$(stat -c %s "$file")" "$file" half/results.csv
    for file in "$FIXTURES/$1-finished"/{results,scores}.csv; do
        [[ -e $file ]] || continue
        cmp "$file" "finished/${file##*/}"
        [[ ${3-} ]] || cmp "$file" "half/${file##*/}"
    done
    Rscript -e "library(rankfarm); old <- commandArgs(TRUE); same <- ${3:-identical}" \
        -e 'stopifnot(nrow(farm_read(old)) == nrow(read.csv("half/results.csv")))' \
        -e 'stopifnot(same(farm_read(old), farm_read("half")))' \
        -e 'stopifnot(same(farm_values(old), farm_values("half")))' "$FIXTURES/$1-finished"
}

@test "a compiled forecast with a holdout" {
    keeps_promise arima gas
}

@test "a forecast by R's ets" {
    # The last digits of R's own fit depend on the processor.
    keeps_promise ets gas all.equal
}

@test "a call of farm_lapply" {
    keeps_promise lapply 2
}

@test "a call of farm_by" {
    keeps_promise by north/0.1/2020-01-01
}
