# shellcheck shell=bash
# Loaded by every test file. RANKFARM_BUILD names the build tree; tests/run sets it.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=${RANKFARM_BUILD:-$ROOT/build}
MPIEXEC=$(sed -n 's/^MPIEXEC = //p' "$BUILD/Makefile")
export ROOT BUILD MPIEXEC
export PATH=$BUILD/bin:$PATH R_LIBS=$BUILD/lib/R/library

# Loopback only.
export UCX_NET_DEVICES=lo OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo

# Each test starts in an empty folder of its own, and nothing it starts may take for ever.
export BATS_TEST_TIMEOUT=${BATS_TEST_TIMEOUT:-120}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

is_open_mpi() {
    rankfarm --version | grep -q 'Open MPI'
}

# launch N COMMAND...: runs COMMAND under the build's launcher.
launch() {
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
        PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe timeout 100 "$MPIEXEC" -n "$@" </dev/null
}

# numbers N: prints a CSV file with one column, i, from 1 to N.
numbers() {
    echo i
    seq "$1"
}

# says TEXT: the last `run` printed TEXT.
says() {
    # shellcheck disable=SC2154 # set by bats
    [[ $output == *"$1"* ]] || {
        printf 'expected: %s\nin: %s\n' "$1" "$output"
        return 1
    }
}

# await COMMAND...: polls until COMMAND succeeds, for at most 30 seconds.
await() {
    local deadline=$((SECONDS + 30))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.05
    done
}

# script [FILE] <<<CODE: saves R code, by default as s.R.
script() {
    cat >"${1:-s.R}"
}

# column FILE NAME: prints a CSV column's cells on one line, as R reads them.
column() {
    Rscript -e 'a <- commandArgs(TRUE)' \
        -e 'cat(read.csv(a[1], colClasses = "character", na.strings = NULL, check.names = FALSE)[[a[2]]])' "$@"
}

# tally DIR STATUS: prints how many of a run's tasks have that status.
tally() {
    cut -d, -f3 "$1/status.csv" | grep -cx "$2" || true
}

is_gone() {
    [[ ! -e /proc/$1 ]] || grep -q '^State:.Z' "/proc/$1/status"
}

# has_lines FILE N: FILE has at least N lines.
has_lines() {
    [[ -f $1 ]] && (($(wc -l <"$1") >= $2))
}
