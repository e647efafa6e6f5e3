# shellcheck shell=bash
# For the tests of `rankfarm forecast`.

# only SERIES...: prints those of the example's series.
only() {
    local IFS='|'
    grep -E "^(series|$*)," "$ROOT/examples/forecast/series.csv"
}

# cells FILE N: prints the Nth column on one line. No cell before it may hold a comma.
cells() {
    tail -n +2 "$1" | cut -d, -f"$2" | paste -sd ' '
}

forecast() {
    rankfarm forecast -j 1 -o fc "$@"
}

# repeats FLAG...: forecasts one step by the last value, which shows what was read.
repeats() {
    forecast --fresh --model naive --horizon 1 "$@"
}

# days FIRST COUNT: prints that many dates.
days() {
    seq -f "$1 +%g days" 0 $(($2 - 1)) | date -u -f - +%F
}
