#!/usr/bin/env bats
# Where the ranks start when rankfarm is run plainly in a scheduler's job.
# tests/unit/test_allocation.c has every situation; these are the ones that need a real launcher.
# shellcheck disable=SC2317,SC2016 # each scenario is called by scenario_in; quoted for other shells

load helpers
load schedulers

@test "a shell from srun --pty, and a job submitted there, are not taken for ranks" {
    echo 'task <- function() 1' >a.R
    echo 'cat("sum", sum(unlist(rankfarm::farm_lapply(1:3, abs, workers = 2))), fill = TRUE)' >sum.R
    cat >typed <<'EOT'
rankfarm run a.R --reps 2 -j 2 -o two 2>two.log
Rscript sum.R >r.log 2>&1
sbatch --parsable -n 3 --wrap 'exec rankfarm run a.R --reps 3 -o job 2>job.log' >id
EOT
    scenario() {
        in_terminal 'srun -n 4 --pty bash --norc' '. ./typed'
        ends_with "$(<id)" 0
        in_terminal 'srun -n 2 --mpi=pmix --pty bash --norc' 'Rscript sum.R >>r.log 2>&1'
        if srun -n 2 Rscript sum.R 2>copies.log; then false; fi
    }
    scenario_in with-slurm
    grep 'on 2 workers' two.log
    grep 'on 3 workers' job.log
    [[ $(grep -c 'sum 6' r.log) == 2 ]]
    grep 'one of 2 copies' copies.log
}

@test "a Slurm job without --ntasks uses the CPUs of all its nodes, and none of the login node" {
    meeting_tasks 4
    scenario() {
        farm='rankfarm run meet.R --reps 8 --transport tcp'
        ends_with "$(sbatch --parsable -N 2 --exclusive --wrap "$farm --set at=batch -o 1")" 0
        # shellcheck disable=SC2086 # words
        salloc -N 2 --exclusive $farm --set at=login -o 2
        in_terminal 'salloc -N 2 --exclusive' "$farm --set at=step -o 3"
    }
    SHELL=/bin/sh WITH_SLURM_NODES='host2 host3' WITH_SLURM_CONF=LaunchParameters=use_interactive_step \
        scenario_in with-hosts with-slurm
    for at in batch login step; do
        [[ $(met $at) == 'host2 host2 host3 host3' ]]
    done
}

# Open MPI 5 reads the allocation itself and places ranks on its second node; the others stay here.
@test "the ranks of -j connect when the shell has only one of the job's nodes" {
    meeting_tasks 4
    scenario() {
        in_terminal 'salloc -N 2 --exclusive srun -N 1 -n 1 --pty bash --norc' \
            'rankfarm run meet.R --reps 8 -j 4 --set at=step -o 1'
    }
    WITH_SLURM_NODES='host2 host3' scenario_in with-hosts with-slurm
    [[ $(met step) == 'host2 host2 host'[23]' host'[23] ]]
}

@test "a job that spans nodes ignores the memory and the binding of the job that submitted it" {
    meeting_tasks 3
    cat >typed <<'EOT'
farm='run meet.R --reps 6 --transport tcp'
export SLURM_CPU_BIND=quiet,mask_cpu:0x8000000000000000000000000000 # no CPU of the next job
rankfarm submit slurm --ranks 3 --memory 200M -- $farm --set at=script -o 1
sbatch -n 3 --mem-per-cpu=200M --wrap "rankfarm $farm --set at=plain -o 2"
EOT
    scenario() {
        salloc --mem=1G srun bash typed
        ends_with 2 0
        ends_with 3 0
    }
    WITH_SLURM_NODES='host2 host3' WITH_SLURM_CONF=TaskPlugin=task/affinity \
        scenario_in with-hosts with-slurm
    [[ $(met script) == host2*host3 && $(met plain) == host2*host3 ]]
}

@test "one slot of PBS, Grid Engine or LSF is one worker" {
    echo 'task <- function() 1' >a.R
    hostname >nodes
    for job in PBS_NODEFILE=nodes NSLOTS=1 LSB_DJOB_NUMPROC=1; do
        run -0 env $job rankfarm run a.R --reps 4 -o "${job%=*}"
        says 'on 1 worker,'
    done
}

@test "the ranks of a PBS or LSF job reach its hosts over ssh, with the modules' variables" {
    meeting_tasks 3
    printf 'host1\nhost3\nhost3\n' >nodes
    mkdir bin
    printf '#!/bin/sh\nexec env -i HOME="$HOME" PATH="$PATH" /run/bin/ssh "$@"\n' >bin/ssh
    chmod +x bin/ssh
    scenario() {
        export PATH=$PWD/bin:$PATH FROM_MODULE=+R HYDRA_LAUNCHER=ssh HYDRA_LAUNCHER_EXEC=$PWD/bin/ssh
        farm=(rankfarm run meet.R --reps 6 --transport tcp)
        PBS_NODEFILE=$PWD/nodes env 'odd;name=1' "${farm[@]}" --set at=pbs -o 1
        LSB_DJOB_NUMPROC=3 LSB_MCPU_HOSTS='host1 1 host3 2' "${farm[@]}" --set at=lsf -o 2
        rankfarm script pbs --ranks 3 -- "${farm[@]}" --set at=script -o 3 >job.sh
        OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 PBS_O_WORKDIR=$PWD \
            PBS_NODEFILE=$PWD/nodes bash job.sh
    }
    scenario_in with-hosts
    for at in pbs lsf script; do
        [[ $(met $at) == 'host1+R host3+R host3+R' ]]
    done
}
