#!/usr/bin/env bats
# Generated scripts on a real Grid Engine, which each test starts for itself.
# shellcheck disable=SC2317 # each scenario is called by scenario_in

load helpers
load schedulers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    # qsub reads this file of defaults. The tests run as root.
    echo '-sync y -v OMPI_ALLOW_RUN_AS_ROOT=1,OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1' >.sge_request
}

@test "a job loads its modules with no login shell, and ranks with threads spread over its nodes" {
    meeting_tasks 2
    echo 'source("meet.R"); rankfarm::farm_lapply(rep("pool", 4), task, threads = 2)' >pool.R
    mkdir profile.d
    # shellcheck disable=SC2016 # for the job's shell
    echo 'module() { export FROM_MODULE=+$2$FROM_DIRECTIVE; }' >profile.d/module.sh
    scenario() {
        rankfarm script sge --ranks 2 --threads 2 --memory 8G --queue all.q --account a --module R \
            --directive '-v FROM_DIRECTIVE=4' -- run meet.R --reps 4 --set at=met --transport tcp \
            -o out >job.sh
        qsub job.sh
        rankfarm script sge --ranks 2 --threads 2 -- Rscript pool.R | qsub
    }
    unshare --mount true || skip "this needs the right to make namespaces"
    WITH_GRIDENGINE_NODES='host1 host2' scenario_in unshare --mount \
        sh -c 'mount --bind profile.d /etc/profile.d && exec "$@"' - with-gridengine
    [[ $(met met) == 'host1+R4 host2+R4' && $(met pool) == 'host1 host2' ]]
}

@test "a job that runs out of time is queued again until the work is done" {
    gated_tasks
    scenario() {
        rankfarm submit sge --ranks 2 --time 1h --requeue -- run gated.R tasks.csv --walltime 5s -o out >id &
        await grep -qs 'is queued again' rankfarm.o1 2>/dev/null
        touch open
        wait $!
    }
    scenario_in with-gridengine
    [[ $(<id) == 1 ]]
    diff expected.csv out/results.csv
}

@test "the elements of an array share a run, and are queued again until it is done" {
    gated_tasks
    scenario() {
        rankfarm submit sge --array 2 --ranks 1 --time 1h --requeue -- \
            run gated.R tasks.csv --walltime 5s -o out >id &
        await grep -qs 'is queued again' rankfarm.o1.{1,2} 2>/dev/null
        touch open
        wait $! || true # an element that began after the last progress is not queued again
    }
    scenario_in with-gridengine
    [[ $(<id) == 1 ]]
    diff expected.csv out/results.csv
    for element in 1 2; do grep -E 'on 1 worker|nothing is left' rankfarm.o1.$element; done
}
