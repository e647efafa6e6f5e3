#!/usr/bin/env bats
# A bad task costs one task.

load helpers

setup_file() {
    export FAULTS=$BATS_FILE_TMPDIR/faults.so
    cc -shared -fPIC -o "$FAULTS" "$BATS_TEST_DIRNAME/faults.c"
}

@test "each kind of death fails only its task, in the middle of large batches, on any rank" {
    script <<'R'
dyn.load(Sys.getenv("FAULTS"))
deeper <- function() deeper()
task <- function(i) {
  switch(as.character(i),
    "5001" = .C("fault_segfault"),
    "10001" = .C("fault_abort"),
    "15001" = try(quit(status = 3)),
    "20001" = tools::pskill(Sys.getpid(), tools::SIGKILL),
    "25001" = deeper(),
    "30001" = .C("fault_exit"),
    "35001" = sum(numeric(6e7) + 1)
  )
  runif(1)
}
R
    numbers 40000 >in.csv
    ulimit -s unlimited || true
    for ranks in 1 2; do
        run -1 rankfarm run s.R in.csv --seed 1 --memory 400M -j $ranks -o j$ranks
        [[ $(tally j$ranks ok) == 39993 ]]
        for line in '5001,1,crash,2,.*SIGSEGV' '10001,1,crash,2,.*SIGABRT' '15001,1,error,1,.*quit' \
            '20001,1,crash,2,.*SIGKILL' '25001,1,error,1,.*\(stack\|nested\)' \
            '30001,1,crash,2,.*exited with status 0' '35001,1,crash,2,.*memory limit of 400 MiB'; do
            grep -q "^$line" j$ranks/status.csv
        done
    done
    cmp j1/results.csv j2/results.csv
}

@test "the hundredth crash is handled as the first, and leaves nothing behind" {
    script <<<'task <- function(i) if (i %% 3 == 0) tools::pskill(Sys.getpid(), 11) else i'
    numbers 303 >in.csv
    mkdir scratch
    ulimit -n 256
    R_DEFAULT_PACKAGES=NULL TMPDIR=$PWD/scratch run -1 rankfarm run s.R in.csv --retries 0 -j 1 -o out
    [[ $(tally out crash) == 101 && $(tally out ok) == 202 ]]
    [[ -z $(ls --ignore="ompi.*" scratch) ]] # Open MPI 5 leaves a folder of its own
}

@test "a retry has the same seed, and --retries bounds it" {
    script <<'R'
task <- function(i) {
  u <- runif(1)
  cat(paste(u, "\n"), file = "tries", append = TRUE)
  if (length(readLines("tries")) < 3) tools::pskill(Sys.getpid(), 11)
  u
}
R
    numbers 1 >in.csv
    rankfarm run s.R in.csv --retries 2 -j 1 -o out
    [[ $(column out/status.csv attempts) == 3 && $(sort -u tries | wc -l) == 1 ]]
}

@test "a timeout stops C loops and swallowed errors, ends child processes, and counts only the task" {
    script <<'R'
dyn.load(Sys.getenv("FAULTS"))
Sys.sleep(1.2)
task <- function(i) {
  if (i == 1) .C("fault_spin")
  if (i == 2) repeat try(stop("swallowed"), silent = TRUE)
  if (i == 3) system("setsid sleep 100 & echo $! >escaped; echo $$ >child; sleep 100")
  Sys.sleep(0.2)
}
R
    numbers 12 >in.csv
    run -1 rankfarm run s.R in.csv --timeout 1s -j 2 -o out
    [[ $(tally out timeout) == 3 && $(tally out ok) == 9 ]]
    grep -q '^1,1,timeout,1,.*timed out after 1 s' out/status.csv
    is_gone "$(<escaped)"
    is_gone "$(<child)"
}

@test "--retry-failed reruns only the failures, and --max-failures stops early with status 1" {
    script <<'R'
task <- function(i) {
  cat(paste(i, "\n"), file = "ran", append = TRUE)
  Sys.sleep(0.01)
  if (i %% 2 == 0 && !file.exists("mended")) stop("broken")
  i
}
R
    numbers 100 >in.csv
    run -1 rankfarm run s.R in.csv --max-failures 3 -j 1 -o out
    says 'stopped after'
    (($(tally out pending) > 50))
    run -1 rankfarm run s.R in.csv -j 2 -o out
    touch mended
    rm ran
    run -1 rankfarm run s.R in.csv -j 1 -o out
    [[ ! -e ran ]]
    rankfarm run s.R in.csv --retry-failed -j 2 -o out
    [[ $(wc -l <ran) == 50 && $(tally out ok) == 100 ]]
}

@test "--recycle restarts an interpreter after exactly that many tasks" {
    script <<<'n <- 0; task <- function() n <<- n + 1'
    rankfarm run s.R --reps 8 --recycle 3 -j 1 -o out
    [[ $(column out/results.csv value) == '1 2 3 1 2 3 1 2' ]]
}

@test "an interpreter that cannot start ends the run with one message" {
    script <<<'cat("x\n", file = "starts", append = TRUE); tools::pskill(Sys.getpid(), 11)'
    run -2 rankfarm run s.R --reps 50 -j 2 -o out
    [[ $(grep -c 'cannot start: it was killed by SIGSEGV' <<<"$output") == 1 ]]
    (($(wc -l <starts) <= 4))
    script <<<'task <- function() 1'
    run -2 rankfarm run s.R --reps 50 --memory 5M -j 1 -o out
    says 'cannot start: it exceeded the memory limit'
    echo 'stop("a bad profile")' >.Rprofile
    run -2 rankfarm run s.R --reps 50 -j 1 -o out
    says 'a bad profile'
}

# bats test_tags=sanitize
@test "tasks that flood, read standard input, fork, plot or close connections harm nothing" {
    script <<'R'
task <- function(i) {
  if (i == 1) for (k in 1:1000) cat(strrep("x", 1e6), "\n")
  if (i == 2) return(length(readLines("stdin")))
  if (i == 3) return(sum(unlist(parallel::mclapply(1:4, identity, mc.cores = 2))))
  if (i == 4) plot(1:10)
  if (i == 5) system("yes | head -c 50000000; sleep 100 &")
  if (i == 6) closeAllConnections()
  if (i == 7) parallel::mccollect(parallel::mcparallel(quit()))
  i
}
R
    numbers 8 >in.csv
    echo input | rankfarm run s.R in.csv -j 2 -o out
    [[ $(column out/results.csv value) == '1 0 10 4 5 6 7 8' ]]
    grep -q '^\[1\] (output cut here' out/output.log
    (($(stat -c %s out/output.log) < 5000000))
    [[ $(echo *) == 'in.csv out s.R' ]]
}

@test "replay runs one task with the same draws, from the folder alone, and changes nothing" {
    echo 'scale <- 10' >helper.R
    script <<'R'
source("helper.R")
task <- function(d, rep) if (rep == 2 && d[["s"]] == "b") stop("bad luck") else round(runif(1) * scale, 5)
R
    printf 's\na\nb\n' >in.csv
    run -1 rankfarm run s.R in.csv --by s --reps 3 -j 1 -o out
    rm s.R in.csv helper.R
    before=$(find out -printf '%p %s %T@\n')
    run -0 rankfarm replay out b --rep 3
    [[ $output == "[1] $(tail -n 1 out/results.csv | cut -d, -f3)" ]]
    run -1 rankfarm replay out b
    says 'bad luck'
    run -0 rankfarm replay out a --debug <<<$'rep * 111\nc'
    says 'Browse['
    says '[1] 111'
    run -2 rankfarm replay out c
    [[ $(find out -printf '%p %s %T@\n') == "$before" ]]
}

@test "replay --gdb stops at the fault" {
    script <<<'dyn.load(Sys.getenv("FAULTS")); task <- function() .C("fault_segfault")'
    run -1 rankfarm run s.R --reps 1 --retries 0 -j 1 -o out
    run -1 rankfarm replay out 1 --gdb <<<'backtrace 1'
    [[ $output != *'Operation not permitted'* ]] || skip 'ptrace is not allowed here'
    says 'in fault_segfault'
}

# bats test_tags=any-mpi
@test "a task that breaks R so that its error cannot be recorded is a crash" {
    script <<'R'
task <- function(i) {
  if (i == 2) {
    unlockBinding("conditionMessage", baseenv())
    assign("conditionMessage", function(c) stop("broken"), baseenv())
    stop("first")
  }
  i
}
R
    numbers 3 >in.csv
    run -1 rankfarm run s.R in.csv --retries 0 -j 1 -o out
    [[ $(column out/status.csv status) == 'ok crash ok' ]]
}

# bats test_tags=any-mpi
@test "a child that a task left running cannot crowd later tasks out of the log" {
    script <<'R'
task <- function(i) {
  if (i == 1) system("yes flood &")
  Sys.sleep(0.2)
  cat("task", i, "\n")
}
R
    numbers 4 >in.csv
    rankfarm run s.R in.csv -j 1 -o out
    [[ $(grep -cE '^\[([234])\] task \1' out/output.log) == 3 ]]
    run ! grep -q '^\[[234]\] flood' out/output.log
}
