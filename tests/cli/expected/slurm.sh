#!/bin/bash -l
#SBATCH --job-name=rankfarm
#SBATCH --ntasks=6
#SBATCH --cpus-per-task=4
#SBATCH --time=26:30:00
#SBATCH --mem-per-cpu=768M
#SBATCH --partition=long
#SBATCH --account=p-17
#SBATCH --array=1-20
#SBATCH --output=rankfarm-%A_%a.out
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH -x "a b"
#SBATCH -y

# Had this job been submitted from another, srun would obey the other's binding and memory.
[[ ! $SLURM_CPU_BIND_TYPE ]] || unset SLURM_CPU_BIND
[[ ! $SLURM_MEM_PER_CPU || ! $SLURM_MEM_PER_NODE ]] || unset SLURM_MEM_PER_{CPU,NODE}
module load R/4.3.1 || exit 2
module load gcc || exit 2
# The farm stops 300 s before the time limit, with status 75.
started=$(date +%s)
srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    rankfarm run --threads 4 --join fit.R sales.csv --by series --max-failures 9 -o fits &
farm=$!
# Pass signals on. One cuts the wait short, so wait again.
trap 'kill -USR1 $farm' USR1
trap 'kill -USR1 $farm 2>/dev/null; wait; exit 75' TERM
while kill -0 $farm 2>/dev/null; do wait $farm; done
wait $farm
# A launcher can fail a run that ended well, so the run directory decides.
rankfarm outcome "$started" $? --max-failures 9 -- fits
status=$?

# 75 means unfinished. Go on only if this round made progress.
if ((status == 75)) && rankfarm progressed "$started" -- fits; then
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit $status
