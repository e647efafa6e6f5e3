#!/usr/bin/env bats
# The counting behind tests/run and .ci/run: nothing that goes wrong may count as a pass.
# bats file_tags=any-mpi

load helpers

# counts SECONDS SHELL-CODE: the sums for a suite, on one line.
counts() {
    bash -c 'source "$0"; record a.tap "$1" sh -c "$2" >/dev/null; tally a.tap' \
        "$ROOT/tests/tally.bash" "$@" | xargs
}

@test "passes, failures and skips are counted apart" {
    [[ $(counts 30 'printf "1..2\nok 1\nok 2\n"') == '2 passed, 0 failed' ]]
    [[ $(counts 30 'printf "1..2\nok 1\nnot ok 2\n"; exit 1') == '1 passed, 1 failed' ]]
    [[ $(counts 30 'printf "1..2\nok 1 a # skip\nnot ok 2 # SKIP\n"') == '2 skipped 0 passed, 0 failed' ]]
}

@test "a suite that is silent, stops short, fails at its end or hangs is a failure" {
    [[ $(counts 30 true) == '0 passed, 1 failed' ]]
    [[ $(counts 30 'printf "1..2\nok 1\n"') == '1 passed, 1 failed' ]]
    [[ $(counts 30 'printf "1..1\nok 1\n"; exit 1') == '1 passed, 1 failed' ]]
    [[ $(counts 30 'printf "1..1\nok 1\nhalf a line"; exit 1') == '1 passed, 1 failed' ]]
    [[ $(counts 0.2 'sleep 30') == '0 passed, 1 failed' ]]
}
