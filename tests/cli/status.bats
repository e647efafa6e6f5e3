#!/usr/bin/env bats
# bats file_tags=any-mpi

load helpers

# status_is FILTER: jq's FILTER is true of the JSON.
status_is() {
    [[ $(rankfarm status out --json | jq "$1") == true ]]
}

teardown() {
    touch "$BATS_TEST_TMPDIR/go"
}

@test "status groups failures by message, exits 0 and changes nothing" {
    echo 'task <- function(i) if (i %% 3 == 0) stop("by three") else if (i == 1) stop("\u1b[2J") else i' \
        >task.R
    numbers 10 >tasks.csv
    run -1 rankfarm run task.R tasks.csv -o out -j 1 --seed 42
    before=$(find out -printf '%p %s %T@\n')

    run -0 rankfarm status out
    says "out: finished (seed 42)"
    says "10 tasks: 6 ok, 4 failed"
    says "error in 3 tasks, such as task 3: "
    says "rankfarm replay out 3"
    says "<1b>[2J"
    status_is '.state == "finished" and .seed == 42 and .tasks == 10 and .failed == 4'
    status_is '.counts == {ok: 6, error: 4, timeout: 0, crash: 0, pending: 0}'
    status_is '[.failures[] | [.count, .task]] == [[3, "3"], [1, "1"]] and .damage == null'
    [[ $(find out -printf '%p %s %T@\n') == "$before" ]]

    printf XXXX | dd of=out/journal bs=1 seek="$(grep -abo 'by three' out/journal | sed -n '$s/:.*//p')" conv=notrunc
    run -0 rankfarm status out
    says "out/journal is damaged"
    says "resumes"
    status_is '.state == "stopped" and .counts.pending > 0 and .damage != null'
}

@test "status and report follow a run that is going on" {
    echo 'task <- function(i) { while (i == 2 && !file.exists("go")) Sys.sleep(0.05); i }' >task.R
    numbers 3 >tasks.csv
    timeout 60 rankfarm run task.R tasks.csv -o out -j 1 >log 2>&1 3>&- &
    await status_is '.counts.ok == 1'
    status_is '.running and .counts.pending == 2 and .tasks_per_second > 0 and .seconds_left > 0'
    run -0 rankfarm status out
    says "out: running"
    says " left"
    rankfarm report out
    grep -q '"state":"running"' out/report.html
    touch go
    wait $!
    status_is '.state == "finished" and .seconds_left == 0'
}

@test "status refuses what is no run directory" {
    run -2 rankfarm status absent
    says "cannot open absent"
    run -2 rankfarm status .
    says "not a run directory"
}
