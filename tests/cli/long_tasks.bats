#!/usr/bin/env bats
# Checkpoints and progress.

load helpers
load pages

teardown() {
    rm -f "$BATS_TEST_TMPDIR"/hold-*
}

# A walk of 10 steps that notes each in "steps". After step N it dies once if "die-N" exists, and
# waits while "hold-N" does.
walk_script() {
    script <<'R'
task <- function(i, x = 0) {
  offset <- runif(1)
  state <- farm_restore(list(step = 0, x = x + rnorm(1)))
  while (state$step < 10) {
    state <- list(step = state$step + 1, x = state$x + rnorm(1))
    if (state$step == 2) warning("at two")
    cat(paste0(i, ":", state$step, "\n"), file = "steps", append = TRUE)
    farm_checkpoint(state)
    farm_progress(state$step, 10)
    if (unlink_once(paste0("die-", state$step))) tools::pskill(Sys.getpid(), 11)
    while (file.exists(paste0("hold-", state$step))) Sys.sleep(0.02)
  }
  state$x + offset
}
unlink_once <- function(path) file.exists(path) && file.remove(path)
R
    numbers "$1" >in.csv
    rankfarm run s.R in.csv --seed 3 -j 1 -q -o whole
    rm steps
}

status_is() {
    [[ $(rankfarm status out --json | jq "$1") == true ]]
}

# hold_at STEP TASKS OPTION...: starts a job, and waits until that many tasks are held at the step.
hold_at() {
    touch "hold-$1"
    setsid rankfarm run s.R in.csv --seed 3 -o out "${@:3}" >log 2>&1 3>&- &
    job=$!
    await status_is "[.running_tasks[] | select(.done == $1)] | length == $2"
}

# stop_job: with SIGTERM, and lets held tasks go.
stop_job() {
    kill "$job"
    wait "$job" || (($? == 75))
    rm hold-*
}

has_checkpoints() {
    [[ $(find out/checkpoints -type f ! -name '*.tmp' | wc -l) == "$1" ]]
}

# bats test_tags=sanitize
@test "a task goes on from its checkpoint after a stop and after a kill, with the same bytes" {
    walk_script 2
    hold_at 3 2 -j 2
    stop_job
    has_checkpoints 2
    [[ $(tally out pending) == 2 ]]

    before=$(cat out/checkpoints/* | cksum)
    hold_at 7 2 -j 2
    kill -KILL -- -"$job"
    wait "$job" || true
    rm hold-7
    await status_is '.state == "stopped" and .running_tasks == []'
    [[ $(cat out/checkpoints/* | cksum) != "$before" ]]

    rankfarm run s.R in.csv -j 1 -o out
    cmp whole/results.csv out/results.csv
    [[ $(grep -c ':[123]$' steps) == 6 ]]
    [[ $(column out/status.csv warnings) == '1 1' && $(column out/status.csv message) == 'at two at two' ]]
    [[ ! -e out/checkpoints && -z $(find out -name '*.running') ]]

    rm steps
    rankfarm replay out 1
    [[ $(wc -l <steps) == 10 && ! -e out/checkpoints ]]
}

# bats test_tags=any-mpi,sanitize
@test "a new checkpoint starts the count of --retries again, and the same state does not" {
    walk_script 1
    touch die-2 die-4 die-6 die-8
    rankfarm run s.R in.csv --seed 3 --retries 1 -j 1 -o out
    cmp whole/results.csv out/results.csv
    [[ $(wc -l <steps) == 10 && $(column out/status.csv attempts) == 5 ]]

    script <<'R'
task <- function(i) {
  if (i == 1) farm_checkpoint(farm_restore(1)) else farm_checkpoint(Sys.time())
  tools::pskill(Sys.getpid(), 11)
}
R
    numbers 2 >in.csv
    run -1 rankfarm run s.R in.csv --retries 2 -j 1 -o stuck
    [[ $(column stuck/status.csv attempts) == '3 3' ]]
}

# bats test_tags=any-mpi
@test "a checkpoint serves only its own code and input, and damage to it is reported" {
    walk_script 1
    hold_at 5 1 -j 1
    stop_job
    for copy in edited fresh other damaged; do cp -r out $copy; done

    { cat s.R && echo '# edited'; } >t.R
    run -2 rankfarm run t.R in.csv -j 1 -o edited
    says "--fresh"
    # from_start FOLDER OPTION...: the task takes all ten steps.
    from_start() {
        rm steps
        run -0 rankfarm run s.R in.csv --seed 3 -j 1 -o "$@"
        [[ $(wc -l <steps) == 10 ]]
    }
    from_start fresh --fresh
    truncate -s -1 damaged/checkpoints/*
    from_start damaged
    says "is damaged, so its task starts from the beginning"
    cmp whole/results.csv damaged/results.csv
    printf 'i,x\n1,100\n' >in.csv
    from_start other
    [[ ! -e other/checkpoints ]]
}

# bats test_tags=any-mpi
@test "--rerun drops the checkpoints of its rows, and only those" {
    walk_script 2
    hold_at 5 2 -j 2
    stop_job
    rm steps
    rankfarm run s.R in.csv -j 1 -o out --rerun i=2
    [[ $(grep -c ^1: steps) == 5 && $(grep -c ^2: steps) == 10 ]]
}

# bats test_tags=any-mpi
@test "a joined job goes on from the checkpoint of one that was killed, and status follows" {
    walk_script 2
    hold_at 4 1 -j 1
    first=$job
    await has_checkpoints 1
    hold_at 4 2 -j 1 --join
    kill -KILL -- -"$first"
    wait "$first" || true
    await status_is '[.running_tasks[].task] | index("2") != null'
    rm hold-4
    wait "$job"
    rankfarm run s.R in.csv -j 1 -o out --join
    cmp whole/results.csv out/results.csv
    [[ $(grep -c ^1:1$ steps) == 1 && ! -e out/checkpoints ]]
}

# bats test_tags=any-mpi
@test "only the latest checkpoint is kept, and a failed task keeps it for --retry-failed" {
    script <<'R'
task <- function(i) {
  state <- farm_restore(list(step = 0))
  from <- state$step
  while (state$step < 40) farm_checkpoint(state <- list(step = state$step + 1, x = runif(1e6)))
  if (i == 2 && !file.exists("mended")) stop("not yet")
  from
}
R
    numbers 3 >in.csv
    run -1 rankfarm run s.R in.csv -j 2 -o out
    (($(du -sm out/checkpoints | cut -f1) <= 9))
    touch mended
    rankfarm run s.R in.csv -j 1 -o out --retry-failed
    [[ $(column out/results.csv value) == '0 40 0' ]]
}

# bats test_tags=any-mpi
@test "each part of a task gets only its own state back" {
    script <<'R'
part <- function(name, dies) {
  state <- farm_restore(name)
  while (nchar(state) < 4) {
    farm_checkpoint(state <- paste0(state, sample(letters, 1)))
    if (dies && file.exists("die") && file.remove("die")) tools::pskill(Sys.getpid(), 11)
  }
  state
}
task <- function() paste(part("A", FALSE), part("B", TRUE))
R
    rankfarm run s.R --reps 1 --seed 1 -j 1 -o whole
    touch die
    rankfarm run s.R --reps 1 --seed 1 -j 1 -o out
    [[ ! -e die ]]
    cmp whole/results.csv out/results.csv
}

# bats test_tags=any-mpi
@test "what cannot be saved or shown is an error of the task" {
    script <<'R'
task <- function(i) {
  if (i == 1) farm_progress("half", 1)
  if (i == 2) farm_progress(1, 1:2)
  RNGkind(normal.kind = "Box-Muller")
  farm_checkpoint(1)
}
R
    numbers 3 >in.csv
    run -1 rankfarm run s.R in.csv -j 1 -o out
    says "done must be one number"
    says "total must be one number"
    says "cannot save the Box-Muller generator"
}

# bats test_tags=any-mpi
@test "a checkpoint that cannot be written stops the run" {
    script <<<'task <- function() { file.create("out/checkpoints"); farm_checkpoint(1); Sys.sleep(60) }'
    run -75 rankfarm run s.R --reps 1 -j 1 -o out
    says "cannot write out/checkpoints/"
}

@test "status lists the running tasks, and takes the time left from their progress" {
    script <<'R'
task <- function(i) {
  if (i == 1) farm_progress(250, 1000)
  while (file.exists("hold-250")) Sys.sleep(0.02)
}
R
    numbers 2 >in.csv
    hold_at 250 1 -j 2
    await status_is '[.running_tasks[] | [.task, .done, .total]] == [["1", 250, 1000], ["2", null, null]]'
    status_is ".counts.pending == 2 and all(.running_tasks[]; .host == \"$(hostname)\" and .seconds > 0)"
    status_is '.running_tasks[0].seconds_left > 0 and .seconds_left >= .running_tasks[0].seconds_left'
    run -0 rankfarm status out
    says "running task 1 on $(hostname) for "
    says "at 250 of 1,000 (25%); about "
    rm hold-*
    await status_is '.state == "finished" and .running_tasks == []'
}

# bats test_tags=any-mpi
@test "only a new checkpoint is progress for --requeue" {
    walk_script 1
    since=$(date +%s)
    hold_at 5 1 -j 1
    stop_job
    run -0 rankfarm progressed "$since" out

    # This one saves its first state in every round, since it never restores.
    script <<<'task <- function(i) { farm_checkpoint(Sys.time()); farm_progress(1); Sys.sleep(60) }'
    hold_at 1 1 -j 1 --fresh
    stop_job
    sleep 1
    since=$(date +%s)
    hold_at 1 1 -j 1
    stop_job
    run -1 rankfarm progressed "$since" out
    says "saved no new checkpoint"
}

# bats test_tags=any-mpi
@test "the manual's chains need several jobs, give the bytes of one, and run in plain R too" {
    ln -s "$ROOT/examples" examples
    blocks docs/long-tasks.md sh >page.sh
    bash page.sh
    [[ $(rankfarm status chains --json | jq .rounds) -ge 2 ]]
    rankfarm run examples/mcmc/chain.R examples/mcmc/chains.csv --seed 1 --set pause=0 -j 1 -o whole
    cmp whole/results.csv chains/results.csv
    # shellcheck disable=SC2016 # R's $
    Rscript -e 'library(rankfarm); source("examples/mcmc/chain.R"); set.seed(1)' \
        -e 'stopifnot(abs(task(3, pause = 0)[["mean"]] - mean(read.csv("whole/results.csv")$mean)) < 0.5)'
}
