#!/usr/bin/env bats
# Generated scripts on a real Slurm of one node, which each test starts for itself.
# shellcheck disable=SC2317 # each scenario is called by scenario_in

load helpers
load schedulers

@test "a submitted job runs on its ranks, and failed tasks give status 1" {
    echo 'task <- function(i, bad) { Sys.sleep(0.1); stopifnot(i != bad); i }' >a.R
    numbers 24 >tasks.csv
    scenario() {
        job=$(rankfarm submit slurm --ranks 2 --threads 2 --memory 500M --queue test --time 1h -- \
            run a.R tasks.csv --set bad=0 -o 'my out')
        ends_with "$job" 0
        scontrol show job "$job" | grep 'NumCPUs=4 NumTasks=2 CPUs/Task=2'
        scontrol show job "$job" | grep 'MinMemoryCPU=250M'
        ends_with "$(rankfarm submit slurm --ranks 3 -- run a.R tasks.csv --set bad=2 -o bad)" 1
    }
    scenario_in with-slurm
    [[ $(wc -l <'my out/results.csv') == 25 ]]
    [[ $(tail -n +2 'my out/status.csv' | cut -d, -f6 | sort -u | xargs) == '0 1' ]]
}

@test "the warning signal stops a job with 75, and the same script resumes" {
    gated_tasks
    rankfarm script slurm --ranks 2 -- run gated.R tasks.csv -o out >job.sh
    scenario() {
        job=$(sbatch --parsable job.sh)
        await compgen -G 'waiting-*' 2>/dev/null
        scancel --batch --signal=USR1 "$job"
        ends_with "$job" 75
        test -f out/results.partial.csv -a ! -f out/results.csv
        touch open
        ends_with "$(sbatch --parsable job.sh)" 0
    }
    scenario_in with-slurm
    diff expected.csv out/results.csv
}

@test "a job that runs out of time queues itself again until the work is done" {
    gated_tasks
    scenario() {
        job=$(rankfarm submit slurm --ranks 1 --requeue -- run gated.R tasks.csv -o out)
        await compgen -G 'waiting-*' 2>/dev/null
        scancel --batch --signal=USR1 "$job"
        await grep -q 'is queued again' "rankfarm-$job.out" 2>/dev/null
        touch open
        ends_with "$job" 0
        scontrol show job "$job" | grep Restarts=1
    }
    scenario_in with-slurm
    diff expected.csv out/results.csv
    [[ $(xargs <ran) == '1 2 3 4 5 6 7 8' ]]
}

@test "a job is not queued again after a round without progress, or after scancel" {
    gated_tasks
    printf 'i\n5\n6\n' >stuck.csv
    scenario() {
        job=$(rankfarm submit slurm --ranks 2 --time 4s --requeue -- run gated.R stuck.csv -o stuck)
        ends_with "$job" 75
        grep 'finished no task in stuck' "rankfarm-$job.out"
        rm -f waiting-*
        job=$(rankfarm submit slurm --ranks 1 --requeue -- run gated.R tasks.csv -o out)
        await compgen -G 'waiting-*' 2>/dev/null
        scancel "$job"
        await has_left "$job" 2>/dev/null
        scontrol show job "$job" | grep JobState=CANCELLED
    }
    scenario_in with-slurm
    [[ -f out/results.partial.csv ]]
}

@test "an R script uses the job's ranks, stops at its deadline, and resumes" {
    gated_tasks
    cat >>gated.R <<'EOF'
results <- rankfarm::farm_map(data.frame(i = 1:8), task, dir = "out")
write.csv(results, "results.csv", row.names = FALSE, quote = FALSE)
EOF
    scenario() {
        unset R_LIBS
        job=$(rankfarm submit slurm --ranks 3 --time 10s --requeue -- Rscript gated.R)
        await grep -q 'is queued again' "rankfarm-$job.out" 2>/dev/null
        touch open
        ends_with "$job" 0
        scontrol show job "$job" | grep Restarts=1
    }
    scenario_in with-slurm
    diff expected.csv results.csv
    [[ ! -e .RData ]]
    [[ $(compgen -G 'waiting-*' | wc -l) == 3 ]]
}

@test "srun with the wrong PMI is refused" {
    echo 'task <- function() 1' >a.R
    if is_open_mpi; then printf '%s\n' pmi2 none; else printf '%s\n' pmix none; fi >wrong
    scenario() {
        for pmi in $(<wrong); do
            status=0
            timeout 30 srun --mpi="$pmi" -n 2 rankfarm run a.R --reps 2 -o out 2>said || status=$?
            cat said
            ((status == 2))
            [[ $(grep -c 'Use srun --mpi=pmi' said) == 1 && ! -e out ]]
        done
    }
    scenario_in with-slurm
}

@test "a step of one task needs no PMI, and -j starts ranks inside it" {
    echo 'task <- function(i) i' >a.R
    numbers 8 >tasks.csv
    scenario() {
        unset OMPI_MCA_oob_tcp_if_include OMPI_MCA_btl_tcp_if_include
        srun -n 1 rankfarm run a.R tasks.csv -o one 2>&1 | grep 'on 1 worker'
        srun -n 1 -c 2 rankfarm run a.R tasks.csv -j 2 -o two 2>&1 | grep 'on 2 workers'
    }
    scenario_in with-slurm
    cmp one/results.csv two/results.csv
}

@test "the elements of an array share a run, and the others finish it when one is cancelled" {
    gated_tasks
    scenario() {
        job=$(rankfarm submit slurm --array 3 --ranks 1 --requeue -- run gated.R tasks.csv -o out)
        all_wait() { [[ $(compgen -G 'waiting-*' | wc -l) == 3 ]]; }
        await all_wait 2>/dev/null || await all_wait 2>/dev/null
        rankfarm status out | grep '3 jobs: 3 running'
        scancel "${job}_2"
        await has_left "${job}_2" 2>/dev/null
        touch open
        ends_with "${job}_1" 0
        ends_with "${job}_3" 0
        scontrol show job "${job}_2" | grep JobState=CANCELLED
    }
    scenario_in with-slurm
    diff expected.csv out/results.csv
    diff <(sort ran | xargs) <(echo 1 2 3 4 5 6 7 8)
}
