#!/usr/bin/env bats
# What the R package does between sessions, under signals and under launchers. The rest of it is
# tested in farm/rpackage/inst/tinytest.

load helpers

teardown() {
    [[ -z ${session-} ]] || kill -KILL "$session" 2>/dev/null || true
}

# Tasks above 4 leave their process's id and wait for the file "open".
gated_script() {
    cat >gated.R <<'EOF'
library(rankfarm)
factor <- 2
task <- function(i) {
  if (i > 4 && !file.exists("open")) {
    cat(paste(Sys.getpid(), "\n"), file = "waiting", append = TRUE)
    while (!file.exists("open")) Sys.sleep(0.05)
  }
  cat(paste(i, "\n"), file = "ran", append = TRUE)
  i * factor
}
EOF
    cat >>gated.R
}

have_ended() {
    local pid
    for pid; do
        [[ $(ps -o stat= -p "$pid") != [^Z]* ]] || return 1
    done
}

@test "Ctrl-C ends the running tasks and leaves the pool usable" {
    gated_script <<'EOF'
pool <- farm_start(2)
cat(tryCatch(farm_lapply(5:9, task, pool = pool), interrupt = function(e) "interrupted"), "\n")
cat(unlist(farm_lapply(1:4, task, pool = pool)), "\n")
EOF
    setsid env --default-signal=INT Rscript gated.R >out 2>&1 3>&- &
    session=$!
    await test -s waiting
    kill -INT -- "-$session"
    wait "$session"
    [[ $(<out) == $'interrupted \n2 4 6 8 ' ]]
}

@test "a killed session takes its pool along, and another session resumes its run" {
    gated_script <<'EOF'
pool <- farm_start(2)
if (file.exists("open")) for (i in 1:3) task(0) # so that R compiles it
cat(unlist(farm_lapply(1:6, task, pool = pool, dir = "run")))
EOF
    TMPDIR=$PWD Rscript gated.R >out 2>&1 3>&- &
    session=$!
    await test -s waiting
    await bash -c 'rankfarm status run --json | jq -e ".counts.ok == 4"'
    supervisor=$(pgrep -P "$session")
    kill -KILL "$session"
    # shellcheck disable=SC2046 # one id a line
    await have_ended "$supervisor" $(<waiting)

    touch open
    run -0 Rscript -e 'source("gated.R", keep.source = TRUE)'
    [[ $output == "2 4 6 8 10 12" ]]
    [[ $(grep -v '^0' ran | sort | xargs) == "1 2 3 4 5 6" ]]
    run -0 rankfarm replay run 5
    says "[1] 10"
}

@test "at a job's deadline a call stops, and R exits with 75" {
    gated_script <<<'farm_lapply(1:6, task, workers = 1, dir = "run"); cat("went on")'
    RANKFARM_DEADLINE=$(date +%s) run -75 Rscript gated.R
    says "stopped at the job's deadline"
    [[ $output != *"went on"* ]]
    touch open
    run -0 Rscript gated.R
    says "went on"
}

@test "farm_forecast keeps a job's deadline too" {
    cat >forecast.R <<'EOF'
series <- expand.grid(t = 1:200, id = 1:300)
series$y <- rnorm(nrow(series))
Sys.setenv(RANKFARM_DEADLINE = as.numeric(Sys.time()) + as.numeric(commandArgs(TRUE)))
rankfarm::farm_forecast(series, "id", "t", "y",
  horizon = 1, origins = 100, frequency = 12, workers = 1, dir = "run"
)
EOF
    for seconds in 0 2; do
        run -75 Rscript forecast.R $seconds
        says "stopped at the job's deadline"
    done
}

@test "in a job, a call that loses its ranks ends R with 75, unless the script catches the error" {
    cat >lost.R <<'EOF'
lose <- function(dir) {
  pool <- rankfarm::farm_start(1)
  rank <- as.integer(system2("pgrep", c("-nx", "rankfarm", "-P", Sys.getpid()), stdout = TRUE))
  task <- function(i) tools::pskill(rank, tools::SIGKILL) + Sys.sleep(60)
  rankfarm::farm_lapply(1, task, pool = pool, dir = dir)
}
tryCatch(lose("first"), error = function(e) cat("caught\n"))
lose("second")
EOF
    RANKFARM_DEADLINE=$(($(date +%s) + 3600)) run -75 Rscript lost.R
    says $'caught\nrankfarm: the pool ended during the call'
}

@test "a pool that is killed during a call is an error, and a new one works" {
    cat >lost.R <<'EOF'
library(rankfarm)
pool <- farm_start(1)
rank <- system2("pgrep", c("-x", "rankfarm", "-P", Sys.getpid()), stdout = TRUE)
try(farm_lapply(1, function(i) tools::pskill(as.integer(rank), tools::SIGKILL) + Sys.sleep(60), pool = pool))
cat("root", unlist(farm_lapply(4, sqrt, workers = 1)))
EOF
    run -0 Rscript lost.R
    says "the pool ended during the call"
    says "root 2"
}

@test "a pool that ended between calls says so on the next" {
    cat >ended.R <<'EOF'
library(rankfarm)
pool <- farm_start(1)
tools::pskill(as.integer(system2("pgrep", c("-x", "rankfarm", "-P", Sys.getpid()), stdout = TRUE)))
while (!grepl("ended", capture.output(pool))) Sys.sleep(0.05)
farm_lapply(1, sqrt, pool = pool)
EOF
    run -1 Rscript ended.R
    says "the pool has ended; call farm_start() for a new one"
}

@test "a call without dir writes no file" {
    cat >quiet.R <<'EOF'
library(rankfarm)
pool <- farm_start(2)
files <- function() dir(Sys.getenv("TMPDIR"), recursive = TRUE)
before <- files()
cat(sum(farm_map(data.frame(i = 1:50), function(i) sum(!files() %in% before), pool = pool)$value))
EOF
    mkdir tmp
    TMPDIR=$PWD/tmp run -0 Rscript quiet.R
    [[ $output == 0 ]]
}

@test "R under a launcher of several ranks is told what to do, and of one rank it works" {
    echo 'print(rankfarm::farm_start(2))' >start.R
    run ! launch 2 Rscript start.R
    says "Run plain Rscript, without the launcher, and pass workers = 2"
    run -0 launch 1 Rscript start.R
    says "pool of 2 workers"
}

@test "ranks that R starts load a module's MPI, though R puts the system's libraries first" {
    mkdir module
    mpi=$(ldd "$BUILD/lib/rankfarm/rankfarm" | awk '$1 ~ /^libmpi(ch)?[.]so/ { print $3 }')
    cp "$mpi" module
    cat >calls.R <<'EOF'
path <- Sys.getenv("LD_LIBRARY_PATH")
folders <- function(...) strsplit(Sys.getenv("LD_LIBRARY_PATH"), ":")[[1]]
of_worker <- rankfarm::farm_lapply(1:2, folders, workers = 2)[[1]]
series <- data.frame(id = 1, t = 1:9, y = 1:9)
rankfarm::farm_forecast(series, "id", "t", "y", horizon = 1, model = "naive", workers = 1)
stopifnot(folders() %in% of_worker, Sys.getenv("LD_LIBRARY_PATH") == path)
EOF
    LD_LIBRARY_PATH=$PWD/module:${mpi%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} LD_DEBUG=libs \
        LD_DEBUG_OUTPUT=$PWD/loaded R CMD Rscript calls.R
    run -0 grep -hE 'calling init: .*/libmpi(ch)?[.]so' loaded.*
    ((${#lines[@]} >= 3))
    run -1 grep -v "$PWD/module/" <<<"$output"
}

@test "serve refuses to run without a session" {
    run -2 rankfarm serve -j 1 </dev/null
    says "rank 0 has no link to an R session"
}

@test "in a Slurm allocation, pools use its ranks" {
    cat >ranks.R <<'EOF'
library(rankfarm)
first <- farm_lapply(1:2, sqrt)
pool <- farm_start()
cat("workers", pool$workers, unlist(farm_lapply(c(4, 9), sqrt, pool = pool)), "\n")
EOF
    run "$ROOT/tests/with-slurm" salloc --ntasks 3 Rscript ranks.R </dev/null 3>&-
    ((status != 77)) || skip "Slurm needs its packages, root and the right to make namespaces"
    says "workers 3 2 3"
    ((status == 0))
}
