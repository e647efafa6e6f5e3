#!/usr/bin/env bats
# What large data cost in memory and on the wire. Their values are tested in
# farm/rpackage/inst/tinytest/test_shared.R.

load helpers

teardown() {
    [[ -z ${session-} ]] || kill -KILL "$session" 2>/dev/null || true
}

# A script with 160 MB in X, whose meet() returns once `count` workers are in it.
data_script() {
    cat >s.R <<'EOF'
library(rankfarm)
X <- matrix(0.5, 2e4, 1e3)
meet <- function(name, count) {
  file.create(paste0(name, "-", Sys.getpid()))
  while (length(dir(pattern = paste0("^", name))) < count) Sys.sleep(0.02)
}
segments <- function() {
  lines <- grep("rankfarm-data", readLines("/proc/self/maps"), value = TRUE)
  unique(vapply(strsplit(lines, " +"), `[[`, "", 5L))
}
EOF
    cat >>s.R
}

# is_held INODE: some process has that segment open.
is_held() {
    find /proc/[0-9]*/fd -lname '*rankfarm-data*' -exec stat -L -c %i {} + 2>/dev/null | grep -qx "$1"
}

is_freed() {
    ! is_held "$1"
}

@test "workers map one copy, which a memory limit leaves out and a killed session frees" {
    data_script <<'EOF'
pool <- farm_start(2)
seen <- farm_lapply(1:2, pool = pool, memory = 150e6, function(i) {
  meet("reading", 2)
  stopifnot(sum(X) == 1e7)
  Sys.sleep(0.2)
  segments()
})
copied <- suppressWarnings(farm_lapply(1, function(i) sum(X + 1), pool = pool, memory = 150e6))
writeLines(c(unique(unlist(seen)), conditionMessage(copied[[1]])), "draft")
file.rename("draft", "seen")
Sys.sleep(100)
EOF
    Rscript s.R 3>&- &
    session=$!
    await test -s seen
    cat seen
    mapfile -t seen <seen
    [[ ${#seen[@]} == 2 && ${seen[1]} == *memory* ]]
    is_held "${seen[0]}"
    kill -KILL "$session"
    await is_freed "${seen[0]}"
}

# bats test_tags=any-mpi
@test "where a segment cannot be made, the data travel as ordinary values" {
    data_script <<'EOF'
X <- X[, 1:200]
cat(unlist(farm_lapply(1, function(i) c(sum(X), length(segments())), workers = 1)))
EOF
    [[ $(ulimit -f 20000 && Rscript s.R) == '2e+06 0' ]]
}

@test "a /dev/shm that is smaller than the data does not stop the run" {
    data_script <<'EOF'
X <- X[, 1:200]
seen <- farm_lapply(1:2, workers = 2, function(i) {
  meet("reading", 2)
  list(X + i, segments())
})
cat("sums", sapply(seen, function(each) sum(each[[1]])), "copies", length(unique(lapply(seen, `[[`, 2))))
EOF
    unshare --mount true || skip "this needs the right to make namespaces"
    run -0 unshare --mount sh -c 'mount -t tmpfs -o size=1m small /dev/shm && Rscript s.R'
    says 'sums 6e+06 1e+07 copies 1'
}

@test "data cross the wire once for a host's two workers, and not again for later calls" {
    data_script <<'EOF'
X <- X[, 1:250]
look <- function(i, name) {
  meet(name, 3)
  host <- Sys.info()[["nodename"]]
  if (name == "third" && host == "host2" && dir.create("crashed", FALSE)) tools::pskill(Sys.getpid(), 9)
  paste(host, segments(), sum(X))
}
pool <- farm_start()
seen <- lapply(c("first", "second"), function(name) farm_lapply(1:3, look, name, pool = pool))
farm_export(pool, "X")
seen <- unlist(c(seen, farm_lapply(1:3, look, "third", pool = pool)))
received <- system("ip netns exec host2 cat /sys/class/net/eth0/statistics/rx_bytes", intern = TRUE)
cat(sub(" .* ", " ", sort(unique(seen))), "copies:", as.numeric(received) %/% 4e7, "\n")
EOF
    printf '%s\n' host1 host2 host2 >nodes
    run timeout --signal=KILL 100 "$ROOT/tests/with-hosts" env PBS_JOBID=1 PBS_NODEFILE="$PWD/nodes" \
        OMPI_MCA_orte_default_hostfile="$PWD/nodes" HYDRA_HOST_FILE="$PWD/nodes" HYDRA_RMK=user \
        HYDRA_LAUNCHER=ssh OMPI_MCA_hwloc_base_binding_policy=none OMPI_ALLOW_RUN_AS_ROOT=1 \
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 Rscript s.R </dev/null
    ((status != 77)) || skip "$output"
    says 'host1 2500000 host2 2500000 copies: 1 '
    [[ -d crashed ]]
}
