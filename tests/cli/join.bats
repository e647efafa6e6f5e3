#!/usr/bin/env bats
# Several jobs on one run.
# bats file_tags=any-mpi

load helpers

# Notes each task in "ran", with its job's NAME. A job's tasks wait while NAME.hold exists, after
# noting themselves in NAME.held.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export R_DEFAULT_PACKAGES=stats,utils
    script <<'R'
task <- function(i, x = 0) {
  name <- Sys.getenv("NAME")
  if (file.exists(paste0(name, ".hold"))) cat(paste(i, "\n"), file = paste0(name, ".held"), append = TRUE)
  while (file.exists(paste0(name, ".hold"))) Sys.sleep(0.05)
  cat(paste0(i, " ", name, "\n"), file = "ran", append = TRUE)
  cat("printed\n")
  runif(1) + x
}
R
    numbers 40 >in.csv
    declare -gA pids
}

teardown() {
    local pid
    for pid in "${pids[@]}"; do kill -KILL -- -"$pid" 2>/dev/null || true; done
}

# start NAME COMMAND...: in a process group of its own, writing NAME.log.
start() {
    NAME=$1 setsid "${@:2}" >"$1.log" 2>&1 3>&- &
    pids[$1]=$!
}

# hold NAME ARGUMENT...: starts a job of one worker, and waits until it is held in a task.
hold() {
    touch "$1.hold"
    start "$1" rankfarm run s.R in.csv -j 1 -o out "${@:2}"
    await has_lines "$1.held" 1
}

# ends NAME STATUS: lets the job go on, and waits for that exit status.
ends() {
    local status=0
    rm -f "$1.hold"
    wait "${pids[$1]}" || status=$?
    unset "pids[$1]"
    cat "$1.log"
    [[ $status == "$2" ]]
}

has_single_bytes() {
    local seed
    seed=$(sed -n 's/^  "seed": \([0-9]*\),/\1/p' out/run.json)
    rankfarm run s.R in.csv --seed "$seed" -j 1 -o whole
    cmp whole/results.csv out/results.csv
}

# bats test_tags=sanitize
@test "jobs that start in one instant, with no seed, run each task once" {
    touch {a,b,c}.hold
    start a rankfarm run s.R in.csv -j 1 -o out --join
    start b rankfarm run s.R in.csv -j 2 -o out --join
    start c rankfarm run s.R in.csv -j 1 -o out --join
    for name in a b c; do await has_lines $name.held 1; done
    run -0 rankfarm status out
    says 'on 4 workers'
    says '3 jobs: 3 running'
    says "running process ${pids[a]} on $(hostname) with 1 worker: 0 tasks"
    rm ./*.hold
    for name in a b c; do ends $name 0; done
    [[ $(cut -d' ' -f1 ran | sort -n) == "$(seq 40)" ]]
    [[ $(sort out/output.log) == "$(seq 40 | sed 's/.*/[&] printed/' | sort)" ]]
    [[ $(find out/jobs -type f -not -name '*.journal') == '' ]]
    has_single_bytes
}

@test "a job joins one without the flag, takes all that has not started, and leaves with status 0" {
    hold a
    run -2 rankfarm run s.R in.csv -j 1 -o out
    says 'add --join'
    NAME=b run -0 rankfarm run s.R in.csv -j 2 -o out --join
    says 'joining out: 40 of 40 tasks'
    says 'nothing is left to take in out; this job ran 39 tasks'
    run -0 rankfarm run s.R in.csv -j 1 -o out --join
    says 'this job ran 0 tasks'
    [[ ! -e out/results.csv ]]
    ends a 0
    [[ $(wc -l <ran) == 40 ]]
    has_single_bytes
    run -0 rankfarm run s.R in.csv -j 1 -o out --join
    says 'nothing is left to run'
}

@test "a job that differs from the live run is refused with the cause, and changes nothing" {
    hold a --seed 1
    cp out/run.json before.json
    join=(rankfarm run -j 1 -o out --join)
    { cat s.R && echo '# a comment'; } >other.R
    sed 's/^7$/77/' in.csv >other.csv
    refused() {
        run -2 "${join[@]}" "${@:2}"
        says "cannot join out$1"
    }
    refused ': other.R changed' other.R in.csv --keep-results
    refused ': the task list changed' s.R other.csv
    refused ': --seed changed (was 1, now 2)' s.R in.csv --seed 2
    refused ': --set x changed' s.R in.csv --set x=1
    refused ': --reps changed' s.R in.csv --reps 2
    refused ' with --fresh' s.R in.csv --fresh
    refused ' with --rerun' s.R in.csv --rerun i=3
    refused ' with --retry-failed' s.R in.csv --retry-failed
    cmp before.json out/run.json
    [[ $(find out -name '*.tmp') == '' ]]
    ends a 0
    has_single_bytes
}

@test "the share of a job that is killed or stopped goes to the others" {
    hold a --join
    hold b --join
    hold c --join
    kill -KILL -- -"${pids[a]}"
    ends a 137
    kill -TERM "${pids[b]}"
    await grep -q 'other jobs are still on out' b.log
    ends b 75
    [[ ! -e out/results.partial.csv ]]
    run -0 rankfarm status out
    says 'on 1 worker'
    says '3 jobs: 1 running, 1 stopped, 1 lost'
    ends c 0
    [[ $(rankfarm status out --json | jq -c '[.jobs[] | [.state, .joined, .tasks]]') == \
        '[["lost",false,0],["stopped",true,0],["done",true,40]]' ]]
    [[ $(grep -c c ran) == 40 ]]
    has_single_bytes
}

@test "the last job to be stopped writes the results so far, and the same command resumes" {
    hold a --join
    hold b --join
    kill -TERM "${pids[a]}" "${pids[b]}"
    await test -e out/results.partial.csv
    ends a 75
    ends b 75
    rankfarm run s.R in.csv -j 1 -o out --join
    has_single_bytes
}

@test "a suspended job loses its share, and harms neither that run nor a later one when it wakes" {
    hold a --join
    hold b --join
    kill -STOP -- -"${pids[a]}" -"${pids[b]}"
    rm ./*.hold
    timeout 60 rankfarm run s.R in.csv -j 1 -o out --join
    has_single_bytes
    kill -CONT -- -"${pids[a]}"
    ends a 0
    cmp whole/results.csv out/results.csv

    rankfarm run s.R in.csv --set x=5 --fresh -j 1 -o out
    cp -r out before
    kill -CONT -- -"${pids[b]}"
    ends b 75
    grep -q 'taken over by another run' b.log
    diff -r before out
}

@test "a run of format 1 can be joined" {
    cp -r "$ROOT/tests/fixtures/format-1" out
    cp out/script.R s.R
    cp out/sourced/*.R helper.R
    for name in a b; do
        start $name rankfarm run s.R "$ROOT/tests/fixtures/format-1.csv" --by s --order day --reps 2 \
            --set k=2 -j 1 -o out --join
    done
    wait "${pids[@]}" || true
    for name in a b; do grep -E 'joining out|resuming out: 2 of 6|nothing is left' $name.log; done
    cmp "$ROOT/tests/fixtures/format-1-results.csv" out/results.csv
}

@test "a run of format 2, which two jobs wrote, opens, replays and resumes" {
    cp -r "$ROOT/tests/fixtures/format-2" out
    cp out/script.R s.R
    run -0 rankfarm status out
    says '2 jobs: 1 stopped, 1 lost'
    says '6 tasks: 3 ok, 0 failed, 3 pending'
    run -0 rankfarm replay out 1
    numbers 6 >in.csv
    run -0 rankfarm run s.R in.csv -j 1 -o out
    says 'resuming out: 3 of 6'
    [[ $(grep -c ,node1, out/status.csv) == 3 && $(grep -c 'from step 0' out/output.log) == 6 ]]
    [[ $(grep 'from step 1' out/output.log | cut -c2 | xargs) == '3 6' ]]
    has_single_bytes
}

@test "forecasts are shared too" {
    Rscript -e 'set.seed(1)' -e 'd <- expand.grid(t = 1:60, s = 1:300)' \
        -e 'write.csv(cbind(d, y = round(rnorm(nrow(d), 50) + d[["t"]] %% 12, 2)), "sales.csv", row.names = FALSE)'
    forecast=(rankfarm forecast sales.csv --by s --order t --value y --frequency 12 --holdout 6 -j 1)
    start a "${forecast[@]}" -o out --join
    start b "${forecast[@]}" -o out --join
    ends a 0
    ends b 0
    "${forecast[@]}" -o whole
    for file in whole/*.csv; do [[ $file == */status.csv ]] || cmp "$file" "out/${file#*/}"; done
}

@test "R calls join each other, and each returns the whole result" {
    cat >call.R <<'R'
source("s.R")
result <- rankfarm::farm_map(read.csv("in.csv"), task, dir = "out", workers = 1, join = TRUE)
write.csv(result, paste0(Sys.getenv("NAME"), ".csv"))
R
    touch {a,b}.hold
    start a Rscript call.R
    start b Rscript call.R
    for name in a b; do await has_lines $name.held 1; done
    run -1 Rscript -e 'rankfarm::farm_lapply(1:2, sqrt, dir = "out", workers = 1)'
    says 'add join = TRUE'
    run -1 Rscript -e 'rankfarm::farm_lapply(1:2, sqrt, dir = "out", workers = 1, join = TRUE)'
    says 'cannot join out'
    rm ./*.hold
    ends a 0
    ends b 0
    cmp a.csv b.csv
    [[ $(wc -l <a.csv) == 41 && $(wc -l <ran) == 40 ]]
}

@test "chaos: killing, suspending and starting joined jobs at random changes no byte" {
    "$ROOT/tests/chaos" --joined 3
}
