# shellcheck shell=bash
# Every check leaves its results in a file as TAP. These functions record and count them.

# record FILE SECONDS COMMAND...: runs a command that prints TAP, and shows its count and failures.
# A command that fails without saying which test did, or stops short of its plan, is one failure.
record() {
    local file=$1 limit=$2 status=0 started=$SECONDS name planned ran
    shift 2
    name=$(basename "$file" .tap)
    # timeout makes a process group, which Ctrl-C would miss. `&` alone would ignore SIGINT.
    env --default-signal=INT,QUIT timeout --kill-after=10 "$limit" "$@" >"$file" 2>&1 </dev/null &
    trap 'kill $!; exit 130' INT TERM HUP
    wait $! || status=$?
    trap - INT TERM HUP
    planned=$(awk '/^1\.\.[0-9]+$/ { n += substr($0, 4); seen = 1 } END { if (seen) print n }' "$file")
    ran=$(grep -acE '^(not )?ok [0-9]' "$file") || true
    if ((status == 124 || status == 137)); then
        printf "\nnot ok 0 %s\n" "$name was stopped after $((SECONDS - started)) seconds" >>"$file"
    elif [[ $planned != "$ran" ]] || { ((status != 0)) && tally "$file" >/dev/null; }; then
        printf "\nnot ok 0 %s\n" "$name ran $ran of ${planned:-its} tests, with exit status $status" >>"$file"
    fi
    local count shown
    count=$(tally "$file") || shown=$(grep -av '^ok ' "$file" | tail -n 200 | sed 's/^/    /')
    printf '%-28s %4d s  %s\n%s' "$name" $((SECONDS - started)) "${count//$'\n'/, }" \
        "${shown:+$shown$'\n'}"
}

# tally FILE...: prints the sums, and fails if any test did.
tally() {
    LC_ALL=C awk '
        /^(not )?ok [0-9].* # (skip|SKIP)/ { skipped++; next }
        /^ok [0-9]/ { passed++ }
        /^not ok [0-9]/ { failed++ }
        END {
            if (skipped) print skipped " skipped"
            print passed + 0 " passed, " failed + 0 " failed"
            exit failed > 0
        }' "$@" </dev/null
}
