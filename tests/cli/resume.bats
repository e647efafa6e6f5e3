#!/usr/bin/env bats
# The same command resumes.

load helpers

# Notes each task in "ran". While "hold" exists, tasks from 21 on wait, noting their process in "held".
noting_script() {
    script <<'R'
task <- function(i, x = 0) {
  if (i > 20 && file.exists("hold")) {
    cat(paste(Sys.getpid(), "\n"), file = "held", append = TRUE)
    system("echo $$ >>children; exec sleep 100")
  }
  cat(paste0(i, "\n"), file = "ran", append = TRUE)
  runif(1) + x
}
R
    numbers 40 >in.csv
}

# start_held COMMAND...: starts it in a process group of its own, and waits for two held tasks.
start_held() {
    touch hold
    rm -f held children
    setsid env --default-signal=INT "$@" >log 2>&1 3>&- &
    job=$!
    await has_lines children 2
}

# finish_held STATUS: the job ends with that status, and its interpreters and their children too.
finish_held() {
    local status=0 pid
    wait "$job" || status=$?
    cat log
    [[ $status =~ ^($1)$ ]]
    while read -r pid; do await is_gone "$pid"; done < <(cat held children)
    rm hold
}

recorded() {
    rankfarm status out --json | grep -Eq "\"ok\": *$1\b"
}

@test "SIGINT, SIGTERM and SIGUSR1 stop cleanly, and the resumed run has the same bytes" {
    noting_script
    rankfarm run s.R in.csv --seed 3 -j 1 -o whole
    for signal in INT TERM USR1; do
        rm -rf out ran
        start_held rankfarm run s.R in.csv --seed 3 --retries 0 -j 2 -o out
        kill -"$signal" -- -"$job"
        finish_held 75
        [[ -f out/results.partial.csv && ! -e out/results.csv && $(tally out crash) == 0 ]]
        [[ $(tally out ok) == "$(wc -l <ran)" ]]
        rankfarm run s.R in.csv -j 3 -o out
        cmp whole/results.csv out/results.csv
        [[ $(wc -l <ran) == 40 && ! -e out/results.partial.csv ]]
    done
}

@test "a signal that reaches the interpreters first, as a scheduler's may, is no crash" {
    noting_script
    start_held rankfarm run s.R in.csv --retries 0 -j 2 -o out
    xargs kill -TERM <held
    sleep 0.3
    kill -TERM "$job"
    finish_held 75
    [[ $(tally out crash) == 0 ]]
}

@test "SIGUSR1 to a launcher stops cleanly with status 75" {
    noting_script
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    start_held "$MPIEXEC" -n 2 rankfarm run s.R in.csv -o out </dev/null
    kill -USR1 "$job"
    finish_held 75
    [[ -f out/results.partial.csv ]]
}

@test "after SIGKILL only the running tasks are redone; meanwhile a second writer is refused" {
    noting_script
    start_held rankfarm run s.R in.csv -j 2 -o out
    await recorded "$(wc -l <ran)"
    run -2 rankfarm run s.R in.csv -j 1 -o out
    says 'in use by another run'
    run -2 rankfarm run s.R in.csv --fresh -j 1 -o out
    kill -KILL -- -"$job"
    finish_held 137
    rankfarm run s.R in.csv -j 1 -o out
    [[ $(wc -l <ran) == 40 && $(tally out ok) == 40 ]]
}

@test "a killed rank ends the job, which says that it resumes" {
    noting_script
    start_held rankfarm run s.R in.csv -j 2 -o out
    parent() { ps -o ppid= -p "$1" | tr -d ' '; }
    kill -KILL "$(parent "$(parent "$(head -n 1 held | tr -d ' ')")")"
    finish_held 75
    rankfarm run s.R in.csv -j 1 -o out
}

@test "--walltime stops with status 75" {
    script <<<'task <- function(rep) if (rep > 1) Sys.sleep(100)'
    run -75 rankfarm run s.R --reps 4 --walltime 1s -j 2 -o out
    says '--walltime'
    (($(tally out pending) >= 3))
}

# bats test_tags=sanitize
@test "new rows and changed groups run, removed ones leave, and more --reps adds only those" {
    script <<'R'
task <- function(d, rep) {
  cat(paste0(d[["s"]][1], rep, "\n"), file = "ran", append = TRUE)
  sum(d[["v"]]) + runif(1)
}
R
    printf 's,v\na,1\nb,2\nc,3\nb,4\n' >in.csv
    rankfarm run s.R in.csv --by s --reps 2 --seed 1 -j 1 -o out
    printf 's,v\nd,9\nb,2\na,1\nb,5\n' >in.csv
    rm ran
    rankfarm run s.R in.csv --by S --reps 3 -j 2 -o out
    [[ $(sort ran | xargs) == 'a3 b1 b2 b3 d1 d2 d3' ]]
    rankfarm run s.R in.csv --by s --reps 3 --seed 1 -j 1 -o whole
    cmp whole/results.csv out/results.csv
}

@test "a changed script, sourced file, seed, value or option is refused with the cause" {
    echo 'k <- 1' >helper.R
    script <<<'source("helper.R"); task <- function(i, x = 0) i * k + x'
    numbers 2 >in.csv
    command=(rankfarm run s.R in.csv -j 1 -o out)
    "${command[@]}" --seed 1 --set x=1
    run -2 "${command[@]}" --seed 2 --set x=1
    says '--seed changed (was 1, now 2)'
    run -2 "${command[@]}"
    says '--set x changed (was 1, now not given)'
    run -2 "${command[@]}" --set x=1 --key i
    says '--key changed'
    echo 'k <- 10' >helper.R
    run -2 "${command[@]}" --set x=1
    says 'helper.R changed'
    echo '# a comment' >>s.R
    run -2 "${command[@]}" --set x=1
    says 's.R changed'
    [[ $(column out/results.csv value) == '2 3' ]]

    numbers 3 >in.csv
    "${command[@]}" --set x=1 --keep-results
    [[ $(column out/results.csv value) == '2 3 31' ]]
    grep -q '"changes": "s.R changed' out/run.json
    "${command[@]}" --set x=1
    "${command[@]}" --fresh
    [[ $(column out/results.csv value) == '10 20 30' ]]
}

@test "--fresh keeps the results if the new script or input is bad" {
    noting_script
    rankfarm run s.R in.csv -j 1 -o out
    cp -r out before
    echo 'task <- (' >bad.R
    run -2 rankfarm run bad.R in.csv --fresh -j 1 -o out
    printf 'i,x\n1,2,3\n' >bad.csv
    run -2 rankfarm run s.R bad.csv --fresh -j 1 -o out
    diff -r before out
}

@test "a folder that rankfarm did not make is left alone, and so are a user's files in one it did" {
    noting_script
    mkdir mine other
    echo precious >mine/results.csv
    echo '{"format": 1}' >other/run.json
    for folder in mine other s.R; do run -2 rankfarm run s.R in.csv --fresh -j 1 -o $folder; done
    [[ $(ls -A mine) == results.csv && $(<mine/results.csv) == precious && $(ls -A other) == run.json ]]
    rankfarm run s.R in.csv -j 1 -o deep/out/
    echo precious >deep/out/notes.txt
    rankfarm run s.R in.csv --fresh -j 1 -o deep/out
    [[ $(<deep/out/notes.txt) == precious ]]
}

@test "another host's claim blocks while it beats, and is waited out once it stops" {
    noting_script
    mkdir out
    beat() { printf 'elsewhere 1 00000000000000aa %020d\n' "$1" 1<>out/rankfarm.claim; }
    beat 1
    (for i in $(seq 2 100); do sleep 0.2 && beat "$i"; done) 3>&- &
    run -2 rankfarm run s.R in.csv -j 1 -o out
    kill $!
    says 'on elsewhere'
    run -0 rankfarm run s.R in.csv -j 1 -o out
    says 'waiting up to'
    [[ ! -e out/rankfarm.claim ]]
}

@test "damage in the journal is reported and its tasks run again; a newer format is refused" {
    script <<<'task <- function(i) list(text = strrep("x", 1000), u = runif(1))'
    numbers 400 >in.csv
    rankfarm run s.R in.csv -j 1 -o out
    cp out/results.csv whole.csv
    printf damage | dd of=out/journal bs=1 seek=200000 conv=notrunc status=none
    run -0 rankfarm run s.R in.csv -j 1 -o out
    says 'out/journal is damaged'
    [[ $output =~ resuming\ out:\ [1-9][0-9]?\ of\ 400 ]]
    cmp whole.csv out/results.csv
    sed -i 's/"format": 2/"format": 99/' out/run.json
    run -2 rankfarm run s.R in.csv --fresh -j 1 -o out
    says 'format version 99'
}

@test "a finished run keeps its outputs, unless they or what they are made from changed" {
    script <<<'task <- function(i) { if (i == 2) warning("two"); if (i == 3) y ~ x else "=A1" }'
    numbers 4 >in.csv
    again() { rankfarm run s.R in.csv -j 1 -o out "$@" | sed 's/ ([0-9.]* m\?s)$//'; }
    stamps() { stat -c '%i %z' out/{results.csv,status.csv,report.html}; }
    again >first.txt
    cp out/results.csv first.csv
    rankfarm report out
    before=$(stamps)
    again | diff first.txt -
    [[ $(stamps) == "$before" ]]

    touch -r out/results.csv time
    printf 9 | dd of=out/results.csv conv=notrunc
    touch -r time out/results.csv
    again
    cmp first.csv out/results.csv
    rm out/status.csv
    again
    [[ $(tally out ok) == 4 ]]
    again --exact-text
    grep -x '1,=A1' out/results.csv
    printf 'i\n4\n2\n3\n1\n' >in.csv
    rankfarm report out
    again --exact-text
    [[ $(column out/results.csv i) == '4 2 1' && ! -e out/report.html ]]
}

@test "the task list is made anew when a byte of the input, a flag or the list itself changed" {
    script <<<'task <- function(i) list(class = class(i), i2 = paste0(i, "!"))'
    again() { rankfarm run s.R in.csv -j 1 -o out "$@"; }
    numbers 30000 >in.csv
    again
    cp out/tasks first
    printf X | dd of=out/tasks bs=1 seek=5000 conv=notrunc
    again
    cmp first out/tasks

    touch -r in.csv time
    sed -i 's/^29999$/77777/' in.csv
    touch -r time in.csv
    again
    [[ $(grep -c '^77777,.*,77777!$' out/results.csv) == 1 ]]
    again --na 77777
    [[ $(grep -c ',NA!$' out/results.csv) == 1 ]]
}

@test "a full disk is a clear error, and the run resumes once there is room" {
    unshare --mount true || skip 'needs a mount namespace'
    script <<<'task <- function(i) list(text = strrep("x", 10000), u = runif(1))'
    numbers 300 >in.csv
    rankfarm run s.R in.csv --seed 1 -j 1 -o whole
    mkdir disk
    # shellcheck disable=SC2016 # for the inner shell
    run -0 unshare --mount bash -c '
        mount -t tmpfs -o size=1m tmpfs disk
        rankfarm run s.R in.csv --seed 1 -j 2 -o disk/out
        echo "status $?, files" disk/out/results*
        mount -o remount,size=20m disk
        rankfarm run s.R in.csv -j 2 -o disk/out && cmp whole/results.csv disk/out/results.csv'
    says 'cannot write disk/out/journal: No space left on device'
    says 'status 75, files disk/out/results*'
    [[ $output =~ resuming\ disk/out:\ (19|2[0-9])[0-9]\ of\ 300 ]]
}

# bats test_tags=any-mpi
@test "a full quota that shows only at a sync or a close stops the run too" {
    cc -shared -fPIC -o quota.so "$BATS_TEST_DIRNAME/quota.c"
    noting_script
    rankfarm run s.R in.csv --seed 1 -j 1 -o whole
    for call in fdatasync close; do
        rm -rf out
        touch hold
        run -75 env QUOTA_FAILS=$call LD_PRELOAD="$PWD/quota.so" rankfarm run s.R in.csv --seed 1 -j 1 -o out
        says 'cannot write out/journal: Disk quota exceeded'
        [[ ! -e out/results.csv ]]
        rm hold
        rankfarm run s.R in.csv -j 1 -o out
        cmp whole/results.csv out/results.csv
    done
}

@test "a run directory of format 1 opens, replays and resumes" {
    cp -r "$ROOT/tests/fixtures/format-1" out
    cp out/script.R s.R
    cp out/sourced/*.R helper.R
    run -0 rankfarm status out
    says '6 tasks: 3 ok, 1 failed, 2 pending'
    run -0 rankfarm replay out a --rep 1
    run -1 rankfarm run s.R "$ROOT/tests/fixtures/format-1.csv" --by s --order day --reps 2 --set k=2 -j 1 -o out
    says 'resuming out: 2 of 6'
    cmp "$ROOT/tests/fixtures/format-1-results.csv" out/results.csv
}

@test "chaos: killing interpreters and whole jobs at random changes no byte" {
    "$ROOT/tests/chaos" 3
}
