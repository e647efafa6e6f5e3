#!/bin/bash
## Submit with: sbatch slurm.sh. With MPICH, change pmix to pmi2.
## "rankfarm script slurm" prints this script with the paths and flags of your build.
#SBATCH --job-name=rankfarm
#SBATCH --ntasks=32
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#SBATCH --mem-per-cpu=2048M
#SBATCH --output=rankfarm-%j.out
#SBATCH --signal=B:USR1@300

# Had this job been submitted from another, srun would obey the other's binding and memory.
[[ ! $SLURM_CPU_BIND_TYPE ]] || unset SLURM_CPU_BIND
[[ ! $SLURM_MEM_PER_CPU || ! $SLURM_MEM_PER_NODE ]] || unset SLURM_MEM_PER_{CPU,NODE}
# The farm stops 300 s before the time limit, with status 75. Submit again to resume.
started=$(date +%s)
srun --mpi=pmix --kill-on-bad-exit \
    rankfarm run sim.R grid.csv --reps 1000 --seed 42 -o sim &
farm=$!
# Pass signals on. One cuts the wait short, so wait again.
trap 'kill -USR1 $farm' USR1
trap 'kill -USR1 $farm 2>/dev/null; wait; exit 75' TERM
while kill -0 $farm 2>/dev/null; do wait $farm; done
wait $farm
# A launcher can fail a run that ended well, so the run directory decides.
rankfarm outcome "$started" $? -- sim
