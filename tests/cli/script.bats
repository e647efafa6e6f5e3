#!/usr/bin/env bats
# rankfarm script and submit, without a scheduler. slurm.bats has the real one.

load helpers

# As the examples have it: the programs from PATH, and nothing that depends on the MPI.
portable() {
    sed -e "s|'\?$(realpath "$BUILD")/bin/rankfarm'\?|rankfarm|; s|$MPIEXEC|mpiexec|" \
        -e 's/ --bind-to none//; s/--mpi=pmi2/--mpi=pmix/'
}

# refused TEXT ARGUMENT...: rankfarm script fails with TEXT, and prints no script.
refused() {
    run -2 rankfarm script "${@:2}"
    says "$1"
    [[ $output != *'#!/bin/bash'* ]]
}

# Runs a job script as the scheduler would on one host with $1 slots.
as_job() {
    yes localhost | head -n "$1" >nodes
    echo "localhost $1 all.q@localhost UNDEFINED" >slots
    PBS_O_WORKDIR=$PWD PBS_NODEFILE=$PWD/nodes LSB_DJOB_HOSTFILE=$PWD/nodes NSLOTS=$1 \
        PE_HOSTFILE=$PWD/slots TMPDIR=$PWD OMPI_ALLOW_RUN_AS_ROOT=1 \
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
        timeout 60 bash "$2" </dev/null
}

# mock NAME ANSWER: a submit command that keeps its arguments and its input.
mock() {
    mkdir -p bin
    printf '#!/bin/sh\necho "$*" >arguments; cat >submitted; printf "%s"\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
    PATH=$PWD/bin:$PATH
}

@test "the examples are what rankfarm script prints" {
    for scheduler in slurm pbs sge lsf; do
        rankfarm script $scheduler --ranks 32 --time 4h --memory 2G -- \
            run sim.R grid.csv --reps 1000 --seed 42 -o sim | portable >printed
        grep -v '^##' "$ROOT/examples/cluster/$scheduler.sh" | diff - printed
    done
}

@test "every option reaches its directive" {
    for scheduler in slurm pbs sge lsf; do
        rankfarm script $scheduler --ranks 6 --threads 4 --time 1d2h30m --memory 3G --queue long \
            --account p-17 --module R/4.3.1 --module gcc --pe orte --requeue -- \
            run fit.R sales.csv --by series -o fits | portable >printed
        diff "$BATS_TEST_DIRNAME/expected/$scheduler.sh" printed
    done
}

@test "the launcher suits the build, and memory is asked for only if given" {
    run -0 rankfarm script slurm -- run a.R -o out
    if is_open_mpi; then says 'srun --mpi=pmix '; else says 'srun --mpi=pmi2 '; fi
    run -0 rankfarm script slurm --launcher mpiexec -- rankfarm run a.R -o out
    says "exec $MPIEXEC -n"
    for scheduler in slurm pbs sge lsf; do
        run -0 rankfarm script $scheduler -- run a.R -o out
        [[ $output != *mem* ]]
    done
}

@test "every kind of script passes shellcheck" {
    command -v shellcheck || skip "shellcheck is not installed"
    for scheduler in slurm pbs sge lsf; do
        for flag in --requeue --threads=2; do
            rankfarm script $scheduler $flag -- run 'a b.R' --set "x=\$y \`z\` it's" -o '~x' \
                >"$scheduler$flag-run.sh"
            rankfarm script $scheduler $flag --module R -- Rscript a.R 1 >"$scheduler$flag-r.sh"
        done
    done
    shellcheck ./*.sh
}

@test "arguments stay text, through the script and the launcher" {
    local text=$'a b "c" \'d\' $HOME `touch x` $(touch x) \\ ; * é\n#$ -l h_rt=1\n#BSUB -q x\r\t'
    echo 'task <- function(a, b, text) writeBin(charToRaw(text), "seen")' >'my fit.R'
    printf 'a:b\n1:2\n' >:
    for scheduler in pbs sge lsf; do
        rankfarm script $scheduler --ranks 2 -- run 'my fit.R' : --sep : --na '' --na --mca \
            --set "text=$text" -o "$scheduler \$out" >job.sh
        run ! grep -E '^#(\$ -l h_rt=1|BSUB -q x)' job.sh
        as_job 2 job.sh
        [[ -f "$scheduler \$out/results.csv" && ! -e x ]]
        printf %s "$text" | cmp - seen
        rm seen
    done
}

@test "a value that could break out of a directive is refused" {
    for option in --queue --account --module --pe; do
        for value in $'a\nrm x' 'a b' 'a;b' "a\$b" 'a"b' 'a#b' -x; do
            refused "$option \"" sge "$option=$value" -- run a.R -o out
        done
    done
}

@test "a command that would go wrong in a job is refused" {
    refused 'slurm, pbs, sge or lsf' torque -- run a.R -o out
    refused 'a run or forecast command' slurm -- ls
    refused 'a run or forecast command' slurm -- script slurm -- run a.R
    refused 'did you mean --reps' slurm -- run a.R --resp 3 -o out
    refused 'needs -o DIR' slurm -- run a.R
    refused 'give --ranks' slurm -- run a.R -o out -j 8
    refused 'as 2 and 4' slurm --threads 2 -- run a.R -o out --threads 4
    refused 'leaves no time' pbs --time 1h -- run a.R -o out --walltime 1h
    refused 'discard the results' slurm --requeue -- run a.R -o out --fresh
    refused 'same failures' slurm --requeue -- run a.R -o out --retry-failed
    refused 'needs Slurm' pbs --launcher srun -- run a.R -o out
    refused 'needs a file' pbs -- Rscript
}

@test "a job with --fresh is not restarted by the scheduler" {
    for expected in 'slurm:#SBATCH --no-requeue' 'pbs:#PBS -r n' 'sge:#$ -r n' 'lsf:#BSUB -rn'; do
        rankfarm script "${expected%%:*}" -- run a.R -o out --fresh | grep -Fx "${expected#*:}"
    done
}

@test "the command's own --threads sizes the job" {
    run -0 rankfarm script slurm -- run a.R -o out --threads 8
    says '#SBATCH --cpus-per-task=8'
}

@test "a job asks to be queued again only while its rounds finish tasks" {
    echo 'task <- function(i) { if (i > 1) Sys.sleep(60); i }' >slow.R
    numbers 2 >tasks.csv
    rankfarm script sge --ranks 1 --threads 2 --time 4s --requeue -- run slow.R tasks.csv -o out \
        >job.sh
    run -99 as_job 3 job.sh
    says 'is queued again'
    run -75 as_job 3 job.sh
    says 'finished no task in out'
}

@test "submit hands over the script and prints the id" {
    touch a.R
    mock sbatch '41;alpha\n'
    run -0 rankfarm submit slurm -- run a.R -o out
    [[ $output == 41 && $(<arguments) == --parsable ]]
    rankfarm script slurm -- run a.R -o out | cmp - submitted
    mock qsub '42.server\n'
    run -0 rankfarm submit pbs -- run a.R -o out
    [[ $output == 42.server ]]
    mock qsub 'Welcome\n43\n'
    run -0 rankfarm submit sge -- run a.R -o out
    [[ $output == 43 && $(<arguments) == -terse ]]
    mock bsub 'Job <44> is submitted to default queue <normal>.\n'
    run -0 rankfarm submit lsf -- run a.R -o out
    [[ $output == 44 ]]
}

@test "submit says what stands in its way" {
    mock bsub ''
    run -2 rankfarm submit lsf -- run a.R -o out
    says 'cannot read a.R'
    [[ ! -e submitted ]]
    touch a.R
    echo 'echo no such queue >&2; exit 255' >>bin/bsub
    run -2 rankfarm submit lsf -- run a.R -o out
    says 'no such queue'
    says 'bsub refused the job'
    run -2 env PATH=/nowhere "$BUILD/bin/rankfarm" submit lsf -- run a.R -o out
    says 'bsub is not on PATH'
}
