#!/usr/bin/env bats
# The farm across three network namespaces, over UCX's tcp.

load helpers

# on_hosts COMMAND...: runs it on host1, as `run` does.
on_hosts() {
    run timeout --signal=KILL 100 "$ROOT/tests/with-hosts" env OMPI_MCA_pml=ucx I_MPI_PERHOST=1 \
        OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "$@" </dev/null
    ((status != 77)) || skip "$output"
    echo "$output"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    across=("$MPIEXEC" -host 'host1,host2,host3' -n 3)
    # These hosts share CPUs, which the launcher cannot know.
    if is_open_mpi; then across+=(--bind-to none -x R_LIBS -x UCX_NET_DEVICES); fi
    numbers 60 >tasks.csv
}

@test "every host works, large results cross the wire, and the bytes are those of one rank" {
    cat >a.R <<'EOF'
task <- function(i, meet) {
  file.create(paste0("seen-", Sys.info()[["nodename"]]))
  while (length(dir(pattern = "^seen-host")) < 3) Sys.sleep(0.05)
  if (i %% 10 == 0) as.environment(list(x = runif(1e6))) else runif(1)
}
EOF
    on_hosts sh -c '"$@" && ip netns exec host1 cat /sys/class/net/eth0/statistics/rx_bytes >bytes' \
        - "${across[@]}" rankfarm run a.R tasks.csv --seed 1 --transport tcp -o three
    ((status == 0))
    [[ $(tail -n +2 three/status.csv | cut -d, -f7 | sort -u | xargs) == 'host1 host2 host3' ]]
    (($(<bytes) > 8000000))
    rankfarm run a.R tasks.csv --seed 1 -j 1 -o one
    cmp one/results.csv three/results.csv
}

@test "a host that is cut off ends the job and is named, and the same command resumes" {
    cat >a.R <<'EOF'
task <- function(i) {
  if (!file.exists("cut") && Sys.info()[["nodename"]] == "host3" && i > 6) {
    file.create("cut")
    system("ip link set eth0 down")
  }
  if (!file.exists("cut")) Sys.sleep(0.2)
  runif(1)
}
EOF
    local farm=("${across[@]}" rankfarm run a.R tasks.csv --seed 1 --transport tcp
        --host-timeout 3s -o out)
    local began=$SECONDS
    on_hosts "${farm[@]}"
    # Other launchers than MPICH's would wait for the lost host, and are killed.
    ((status == 75)) || { [[ $(rankfarm --version) != *MPICH* ]] && ((status == 137)); }
    ((SECONDS - began < 60))
    [[ $(grep -c 'rankfarm: lost rank 2 on host3' <<<"$output") == 1 && -f out/results.partial.csv ]]
    on_hosts "${farm[@]}"
    ((status == 0))
    rankfarm run a.R tasks.csv --seed 1 -j 1 -o one
    cmp one/results.csv out/results.csv
}

@test "doctor names the host that differs" {
    mkdir extra
    echo 'if (Sys.info()[["nodename"]] == "host2") .libPaths(c("extra", .libPaths()))' >.Rprofile
    on_hosts "${across[@]}" rankfarm doctor --transport tcp
    ((status == 1))
    grep -E '/extra:.*\[host2\]$' <<<"$output"
    says '[host1, host3]'
    says 'ranks differ in R libraries,'
}

@test "doctor waits for a host that is much slower than the others" {
    echo 'if (Sys.info()[["nodename"]] == "host2") Sys.sleep(12)' >.Rprofile
    on_hosts "${across[@]}" rankfarm doctor --transport tcp
    ((status == 0))
    says 'Trial tasks  9 ran'
}

@test "the exit status is the run's when MPI_Finalize hangs" {
    is_open_mpi && skip "only MPICH's hangs"
    # A rank that still answers its peers while they leave is never answered itself.
    "$(sed -n 's/^MPICC = //p' "$BUILD/Makefile")" -shared -fPIC -x c - -o linger.so <<'EOF'
#include <mpi.h>
int MPI_Finalize(void) {
    int rank, waiting;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (double end = MPI_Wtime() + 1; rank == 2 && MPI_Wtime() < end;)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, MPI_STATUS_IGNORE);
    return PMPI_Finalize();
}
EOF
    echo 'task <- function(i, bad) if (i == bad) stop("as planned") else i' >a.R
    for bad in 0 1; do
        on_hosts "${across[@]}" env LD_PRELOAD="$PWD/linger.so" \
            rankfarm run a.R tasks.csv --set bad=$bad --transport tcp -o out$bad
        ((status == bad))
        [[ $output != *mpiexec@* && $output != *'BAD TERMINATION'* ]]
    done
}
