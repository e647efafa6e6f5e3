#!/usr/bin/env bats
# rankfarm script and submit, without a scheduler. slurm.bats has the real one.

load helpers

# same_script FILE: the input is that script, but for its notes and the programs' folders.
same_script() {
    is_open_mpi || skip "the scripts that are kept are Open MPI's"
    sed "s|'\?$(realpath "$BUILD")/bin/rankfarm'\?|rankfarm|; s|$MPIEXEC|mpiexec|" |
        diff <(grep -v '^##' "$1") -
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
            run sim.R grid.csv --reps 1000 --seed 42 -o sim >printed
        same_script "$ROOT/examples/cluster/$scheduler.sh" <printed
    done
}

@test "every option reaches its directive" {
    for scheduler in slurm pbs sge lsf; do
        rankfarm script $scheduler --ranks 6 --threads 4 --time 1d2h30m --memory 3G --queue long \
            --account p-17 --module R/4.3.1 --module gcc --pe orte --requeue --array 20 \
            --directive='-x "a b"' --directive -y -- \
            run fit.R sales.csv --by series --max-failures 9 -o fits >printed
        same_script "$BATS_TEST_DIRNAME/expected/$scheduler.sh" <printed
    done
}

@test "the launcher suits the build, and memory is asked for only if given" {
    run -0 rankfarm script slurm -- run a.R -o out
    if is_open_mpi; then says 'srun --mpi=pmix '; else says 'srun --mpi=pmi2 '; fi
    run -0 rankfarm script slurm --launcher mpiexec -- rankfarm run a.R -o out
    says "$MPIEXEC -n"
    run -0 rankfarm script pbs -- run a.R -o out
    is_open_mpi || says "$MPIEXEC -n 4 -machinefile \"\$PBS_NODEFILE\" \\"
    run -0 rankfarm script slurm --mpi site -- run a.R -o out
    says 'srun --kill-on-bad-exit'
    run -0 rankfarm script slurm --mpi cray_shasta -- run a.R -o out
    says 'srun --mpi=cray_shasta '
    for scheduler in slurm pbs sge lsf; do
        run -0 rankfarm script $scheduler -- run a.R -o out
        [[ $output != *--mem* ]]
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

# shellcheck disable=SC2016 # text that must stay text
@test "a directive stays one line of text" {
    run -0 rankfarm script slurm --directive '--comment=$(touch x); y' --directive '#SBATCH -C a|b' \
        -- run a.R -o out
    says $'\n#SBATCH --comment=$(touch x); y\n#SBATCH -C a|b\n\n'
    for value in $'-a\nrm x' $'-a\rb' "-a \\" ''; do
        refused --directive pbs --directive "$value" -- run a.R -o out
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
    refused 'results of every job' slurm --array 2 -- run a.R -o out --fresh
    refused 'same tasks in every round' slurm --requeue -- run a.R -o out --rerun i=1
    refused "for Slurm's srun" pbs --mpi site -- run a.R -o out
    refused '--mpi "a b"' slurm --mpi 'a b' -- run a.R -o out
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

@test "the run directory decides a job's status and whether it goes on, not the launcher" {
    echo 'task <- function(i) { stopifnot(i > 0); if (i == 9) { file.create("at-9"); Sys.sleep(60) }; i }' >a.R
    mock scontrol ''
    # job STATUS ROWS OPTION...: under an srun that ends with 1, as it does after an OOM kill.
    job() {
        printf 'i\n%b\n' "$2" >tasks.csv
        rankfarm script slurm --ranks 1 --requeue -- run a.R tasks.csv "${@:3}" >job.sh
        SLURM_JOB_ID=7 run "-$1" bash job.sh
    }
    printf '#!/bin/bash\nshift 2; "$@"; exit 1\n' >bin/srun && chmod +x bin/srun
    job 0 '1\n2' -o finished
    says 'the launcher ended with status 1, but the run in finished is over'
    job 1 '1\n0' -o failed
    job 1 '1\n0\n9' -o enough --max-failures 1
    [[ ! -e arguments ]]

    # The ranks are killed, as after a lost host.
    rm -f at-9
    # shellcheck disable=SC2016 # for the mock
    printf '#!/bin/bash\n%s\n' 'shift 2; "$@" &
        until [ -e at-9 ] && rankfarm status lost | grep -q "1 ok"; do sleep 0.1; done
        kill -KILL $!; exit 137' >bin/srun
    job 75 '1\n9' -o lost
    [[ $(<arguments) == 'requeue 7' ]]

    # A launcher that starts nothing is not excused by an earlier job's results.
    printf '#!/bin/sh\nexit 1\n' >bin/srun
    run -1 rankfarm outcome $(($(date +%s) + 1)) 1 finished
    job 1 '1\n2' -o absent
}

@test "an element of a PBS array queues one job, not another array" {
    echo 'task <- function(i) { if (i > 1) Sys.sleep(60); i }' >slow.R
    numbers 2 >tasks.csv
    rankfarm script pbs --ranks 1 --time 6s --array 3 --requeue -- run slow.R tasks.csv -o out >job.sh
    mock qsub '8.server\n'
    run -75 as_job 1 job.sh
    [[ $(diff job.sh submitted | grep '^[<>]') == '< #PBS -J 1-3' ]]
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
    mock qsub '43.1-5:1\n'
    run -0 rankfarm submit sge --array 5 -- run a.R -o out
    [[ $output == 43 ]]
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
