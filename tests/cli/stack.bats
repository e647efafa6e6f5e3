#!/usr/bin/env bats
# What a site's MPI, launcher and settings must not do to a run.

load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    echo 'task <- function(rep) runif(1)' >a.R
    farm=(rankfarm run a.R --reps 20 --seed 1)
}

@test "no program or library starts MPI processes or calls a collective of its own" {
    find "$BUILD/lib" -type f \( -path '*/lib/rankfarm/*' -o -name '*.so*' \) -executable \
        -exec nm -D --undefined-only {} + >symbols
    grep -q MPI_Isend symbols
    run ! grep -E 'MPI_(Comm_spawn|Barrier|Bcast|(All)?[Gg]ather|(All)?[Rr]educe|Scatter)' symbols
}

@test "Open MPI's dynamic rules for collectives do not harm a run" {
    is_open_mpi || skip "only Open MPI has them"
    # For allgather, allreduce and broadcast: from 1 rank and 0 bytes on, algorithm 1.
    printf '%s\n' 3 0 1 1 1 '0 1 0 0' 2 1 1 1 '0 1 0 0' 7 1 1 1 '0 1 0 0' >rules
    OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_dynamic_rules_filename=$PWD/rules \
        launch 4 "${farm[@]}" -o tuned
    "${farm[@]}" -j 1 -o plain
    cmp plain/results.csv tuned/results.csv
}

@test "the other MPI's launcher is refused" {
    if is_open_mpi; then other=mpiexec.mpich; else other=mpiexec.openmpi; fi
    command -v $other || skip "$other is not installed"
    for command in "${farm[*]} -o out" 'rankfarm doctor'; do
        # shellcheck disable=SC2086 # words
        MPIEXEC=$other run -2 launch 2 $command
        [[ $(grep -c 'belongs to another MPI' <<<"$output") == 1 && ! -e out ]]
    done
}

@test "with no fabric there is no warning, and run.json has the choice" {
    compgen -G '/sys/class/infiniband/*' && skip "this host has an RDMA device"
    run -0 launch 2 "${farm[@]}" -o out
    [[ $output != *UCX* && $output != *WARN* ]]
    grep -q 'there is no RDMA device' out/run.json
}

@test "a user's UCX_TLS wins, with one warning if it admits UD" {
    UCX_TLS=all run -0 launch 3 "${farm[@]}" -o out
    [[ $(grep -c 'UCX_TLS=all lets UCX open UD' <<<"$output") == 1 ]]
    grep -q '"all"' out/run.json
}

@test "a UCX_TLS in ucx.conf counts as the user's" {
    mkdir site
    printf '%s\n' '[Another CPU]' 'CPU model=None' 'UCX_TLS=self' '[Ours]' '# for this site' \
        'UCX_TLS = tcp,sm,self,rc' '[A third]' 'CPU model=None' 'UCX_TLS=tcp,self' >site/ucx.conf
    UCX_CONFIG_DIR=$PWD/site run -0 "${farm[@]}" -j 2 --transport tcp -o out
    [[ $(grep -c "ucx.conf's UCX_TLS=tcp,sm,self,rc lets UCX open UD" <<<"$output") == 1 ]]
    grep -q '"tcp,sm,self,rc"' out/run.json
}

@test "tcp sends results over TCP, and shm does not" {
    unshare --net true || skip "counting bytes needs a network namespace"
    cat >big.R <<'EOF'
task <- function() {
  file.create(paste0("seen-", Sys.getenv("RUN"), Sys.getpid()))
  while (length(dir(pattern = paste0("^seen-", Sys.getenv("RUN")))) < 2) Sys.sleep(0.05)
  as.environment(list(x = runif(1e6)))
}
EOF
    for transport in tcp shm; do
        RUN=$transport timeout 60 unshare --net sh -c 'ip link set lo up && "$@" && cat /proc/net/dev' \
            - rankfarm run big.R --reps 4 -j 2 --transport $transport -o $transport |
            awk '$1 == "lo:" { print $2 }' >$transport.bytes
    done
    (($(<tcp.bytes) > 8000000 && $(<shm.bytes) < 1000000))
}

@test "with -j, the launcher takes no argument for its own" {
    echo 'task <- function(a, b) is.na(b)' >b.R
    printf 'a:b\n1:--mca\n2:x\n' >tasks.csv
    rankfarm run b.R tasks.csv --sep : --na --mca --na '' -j 2 -o out
    [[ $(cut -d, -f3 out/results.csv | xargs) == 'value TRUE FALSE' ]]
}
