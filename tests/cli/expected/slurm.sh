#!/bin/bash -l
#SBATCH --job-name=rankfarm
#SBATCH --ntasks=6
#SBATCH --cpus-per-task=4
#SBATCH --time=26:30:00
#SBATCH --mem-per-cpu=768M
#SBATCH --partition=long
#SBATCH --account=p-17
#SBATCH --output=rankfarm-%j.out
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append

module load R/4.3.1 || exit 2
module load gcc || exit 2
started=$(date +%s)
srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    rankfarm run --threads 4 fit.R sales.csv --by series -o fits &
farm=$!
# Pass the warning on. It cuts the wait short, so wait again.
trap 'kill -USR1 $farm' USR1
while kill -0 $farm 2>/dev/null; do wait $farm; done
wait $farm
status=$?

# 75 means unfinished. Go on only if this round finished a task.
if ((status == 75)) && rankfarm progressed "$started" -- fits; then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit $status
