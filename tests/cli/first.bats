#!/usr/bin/env bats
# farm_first() in scripts. A pool's init is tested in farm/rpackage/inst/tinytest/test_init.R.

load helpers

# Each task waits until three workers have started, so that all three run the script.
gathering_script() {
    cat >s.R <<'EOF'
note <- function(...) cat(paste0(..., "\n"), file = "events", append = TRUE)
await <- function(pattern, count) while (length(dir(pattern = pattern)) < count) Sys.sleep(0.02)
task <- function(i) {
  file.create(paste0("working-", Sys.getpid()))
  await("^working", 3)
  made
}
file.create(paste0("started-", Sys.getpid()))
await("^started", 3)
EOF
    cat >>s.R
    numbers 3 >tasks.csv
}

@test "one worker finishes each farm_first before the others start it, and those run together" {
    gathering_script <<'EOF'
for (round in c("a", "b")) farm_first({
  first <- dir.create(round, showWarnings = FALSE)
  note(round, if (first) " begins" else " follows")
  if (first) Sys.sleep(0.3) else file.create(paste0(round, "-follower-", Sys.getpid()))
  if (first) note(round, " ends") else await(paste0(round, "-follower"), 2)
  made <- round
})
EOF
    rankfarm run s.R tasks.csv -j 3 -o out
    for round in a b; do
        [[ $(sed -n "s/^$round //p" events | xargs) == 'begins ends follows follows' ]]
    done
    [[ $(column out/results.csv value) == 'b b b' ]]
    rankfarm replay out 1 | grep '"b"'
}

@test "when the first worker fails or dies in farm_first, another takes its place alone" {
    gathering_script <<'EOF'
made <- 1
fill <- function() {
  note("begins")
  Sys.sleep(0.2)
  if (dir.create("failed", FALSE)) stop(note("fails"))
  if (dir.create("died", FALSE)) tools::pskill(c(note("dies"), Sys.getpid()), tools::SIGKILL)
  note("ends")
  file.create("filled")
}
gather <- task
task <- function(i) {
  file.create(paste0("ready-", i))
  await("^ready", 3)
  try(rankfarm::farm_first(if (file.exists("filled")) note("follows") else fill()), silent = TRUE)
  gather(i)
}
EOF
    rankfarm run s.R tasks.csv -j 3 -o out
    [[ $(xargs <events) == 'begins fails begins dies begins ends follows' ]]
}

# bats test_tags=any-mpi
@test "workers that start cold compile one file into one cache once" {
    printf '%s\n' '// [[Rcpp::export]]' 'int twice(int x) { return 2 * x; }' >model.cpp
    printf '%s\n' '#!/bin/sh' "echo >>'$PWD/compiled'" 'exec g++ "$@" -O0 -g0' >counted
    chmod +x counted
    printf '%s\n' "CXX = $PWD/counted" "CXX17 = $PWD/counted" >Makevars
    gathering_script <<'EOF'
farm_first(Rcpp::sourceCpp("model.cpp", cacheDir = "cache"))
made <- twice(21L)
EOF
    R_MAKEVARS_USER=$PWD/Makevars rankfarm run s.R tasks.csv -j 3 -o out
    [[ $(column out/results.csv value) == '42 42 42' ]]
    (($(wc -l <compiled) == 2)) # to compile, and to link
}
