#!/usr/bin/env bats
# What clusters and futures do under signals and schedulers. Their values are tested in
# farm/rpackage/inst/tinytest.

load helpers

teardown() {
    [[ -z ${session-} ]] || kill -KILL "$session" 2>/dev/null || true
}

# Runs s.R, and presses Ctrl-C once both nodes have written a line to "waiting".
interrupt_script() {
    setsid env --default-signal=INT Rscript s.R >out 2>&1 3>&- &
    session=$!
    await has_lines waiting 2
    kill -INT -- "-$session"
    wait "$session"
    output=$(<out)
}

@test "after Ctrl-C, nodes keep their variables and no stale result reaches the next call" {
    script <<'EOF'
library(parallel)
cl <- rankfarm::farm_cluster(2)
invisible(clusterApply(cl, c("a", "b"), function(x) assign("own", x, globalenv())))
stall <- function(i) {
  cat("node\n", file = "waiting", append = TRUE)
  if (i == 1) Sys.sleep(600) else repeat i <- i + 1
}
cat(tryCatch(clusterApplyLB(cl, 1:4, stall), interrupt = function(e) "interrupted"), "")
cat(unlist(clusterEvalQ(cl, own)), parSapply(cl, 1:3, function(i) -i))
EOF
    interrupt_script
    says 'interrupted a b -1 -2 -3'
}

# bats test_tags=any-mpi
@test "nodes that ignore Ctrl-C are replaced together, with a warning" {
    script <<'EOF'
library(parallel)
cl <- rankfarm::farm_cluster(3)
pids <- clusterEvalQ(cl, own <- Sys.getpid())
stall <- function(deaf) {
  if (deaf) cat("node\n", file = "waiting", append = TRUE)
  if (deaf) repeat suspendInterrupts(system("sleep 600")) else Sys.sleep(600)
}
invisible(tryCatch(clusterApply(cl, c(FALSE, TRUE, TRUE), stall), interrupt = identity))
invisible(clusterEvalQ(cl[2], NULL))
while (tools::pskill(pids[[3]], 0L)) Sys.sleep(0.05) # one wait serves all nodes
cat(unlist(clusterEvalQ(cl, exists("own"))))
EOF
    interrupt_script
    says 'node 2 did not come out of an interrupted call'
    says 'node 3 did not come out of an interrupted call'
    says 'TRUE FALSE FALSE'
}

@test "in a Slurm allocation, a cluster and a loop use its ranks" {
    script <<'EOF'
library(rankfarm)
cl <- farm_cluster()
cat("nodes", length(unique(parallel::clusterEvalQ(cl, Sys.getpid()))), "")
parallel::stopCluster(cl)
registerDoRankfarm()
cat("workers", foreach::getDoParWorkers())
EOF
    run "$ROOT/tests/with-slurm" salloc --ntasks 3 Rscript s.R </dev/null 3>&-
    ((status != 77)) || skip "Slurm needs its packages, root and the right to make namespaces"
    says 'nodes 3 workers 3'
}
