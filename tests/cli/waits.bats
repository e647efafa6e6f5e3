#!/usr/bin/env bats
# Suspensions are nobody's fault, and a long wait says what it is for.

load helpers

teardown() {
    rm -f "$BATS_TEST_TMPDIR/hold"
    [[ -z ${job-} ]] || kill -KILL -- -"$job" 2>/dev/null || true
}

start() {
    setsid "$@" >log 2>&1 </dev/null 3>&- &
    job=$!
}

ends_with() {
    local status=0
    wait "$job" || status=$?
    cat log
    ((status == $1))
}

# Each task notes its process, and waits while "hold" exists.
holding_script() {
    script <<'R'
task <- function(i) {
  cat(paste0(Sys.getpid(), "\n"), file = "held", append = TRUE)
  while (file.exists("hold")) Sys.sleep(0.02)
  i
}
R
    numbers 6 >in.csv
    touch hold
}

is_stopped() {
    grep -q '^State:.T' "/proc/$1/status"
}

# rank_process N: that rank of the held tasks' job.
rank_process() {
    local pid
    while read -r pid; do
        pid=$(ps -o ppid= -p "$(ps -o ppid= -p "$pid" | tr -d ' ')" | tr -d ' ')
        if grep -qzE "^(OMPI_COMM_WORLD|PMI)_RANK=$1\$" "/proc/$pid/environ"; then echo "$pid"; fi
    done <held
}

@test "Ctrl-Z stops the interpreters too, and that time counts towards no limit" {
    for ranks in 1 2; do
        rm -f held
        holding_script
        start rankfarm run s.R in.csv --timeout 3s --host-timeout 2s -j $ranks -o j$ranks
        await has_lines held $ranks
        kill -TSTP "$job"
        for pid in "$job" $(<held); do await is_stopped "$pid"; done
        rm hold
        sleep 3.2
        kill -CONT "$job"
        ends_with 0
    done
}

@test "killing a job that Ctrl-Z has stopped leaves no interpreter behind" {
    holding_script
    start rankfarm run s.R in.csv -j 2 -o out
    await has_lines held 2
    kill -TSTP "$job"
    await is_stopped "$job"
    kill -KILL "$job"
    for pid in $(<held); do await is_gone "$pid"; done
}

@test "a rank 0 that was stopped for too long blames itself" {
    holding_script
    start rankfarm run s.R in.csv --host-timeout 1s -j 2 -o out
    await has_lines held 2
    master=$(rank_process 0)
    kill -STOP "$master"
    one_has_ended() { is_gone "$(head -n 1 held)" || is_gone "$(tail -n 1 held)"; }
    await one_has_ended
    kill -CONT "$master"
    ends_with 75
    grep -q 'rank 0 did not answer' log
    run ! grep -q 'lost rank' log
}

@test "a rank says that it waits for one that never joins, and can be stopped meanwhile" {
    script <<<'task <- function() 1'
    # shellcheck disable=SC2016 # for the inner shell
    run launch 2 sh -c '[ "${OMPI_COMM_WORLD_RANK-$PMI_RANK}" = 0 ] || exec sleep 90
        exec rankfarm run s.R --reps 2 --host-timeout 1s --walltime 1s -o out'
    ((status != 0 && status != 124))
    says 'for MPI to connect all 2 ranks; one may not have started'
    says 'it was told to stop'
}

# bats test_tags=any-mpi
@test "an interpreter that hangs as it starts is named, and the wait can be stopped" {
    script <<<'task <- function() 1'
    rankfarm run s.R --reps 2 -j 1 -o old
    echo 'while (file.exists("hold")) Sys.sleep(0.1)' >hang.R
    touch hold
    Rscript -e 'Sys.setenv(R_PROFILE_USER = "hang.R")' \
        -e 'stopifnot(identical(rankfarm::farm_lapply(1, sqrt, workers = 1), list(1)))' >r.log 2>&1 3>&- &
    session=$!
    export R_PROFILE_USER=hang.R
    rankfarm run s.R --reps 2 -j 1 -o new >new.log 2>&1 3>&- &
    first=$!
    start rankfarm run s.R --reps 2 -j 1 -o old --fresh
    sleep 19
    for log in log new.log r.log; do
        await grep -q 'still waiting for the interpreter.*has been starting up' $log
    done
    kill "$job"
    ends_with 75
    [[ -f old/results.csv ]]
    rm hold
    wait "$first"
    wait "$session"
}

# bats test_tags=any-mpi
@test "--walltime holds while the input is read" {
    script <<<'task <- function(d) 1'
    run -75 timeout 60 rankfarm run s.R <(echo a,b && yes 1,2) --by a --walltime 0.3s -j 1 -o out
    says 'stopped by --walltime'
}

@test "a signal stops the wait for a silent input, even if it came while the ranks started" {
    script <<<'task <- function(i) i'
    mkfifo silent
    start rankfarm run s.R silent -j 2 -o out
    await grep -q . "/proc/$job/task/$job/children"
    kill -TERM "$job"
    await is_gone "$job"
    ends_with 75
    grep -q 'stopped by a signal' log
}
