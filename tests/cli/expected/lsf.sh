#!/bin/bash -l
#BSUB -J rankfarm
#BSUB -n 6
#BSUB -W 26:30
#BSUB -R "affinity[core(4)]"
#BSUB -R "rusage[mem=3072MB/task]"
#BSUB -q long
#BSUB -P p-17
#BSUB -o rankfarm-%J.out
#BSUB -Q 99

module load R/4.3.1 || exit 2
module load gcc || exit 2
started=$(date +%s)
mpiexec -n 6 -machinefile "$LSB_DJOB_HOSTFILE" \
    rankfarm run --walltime 95100s --threads 4 fit.R sales.csv --by series -o fits
status=$?

# 75 means unfinished. Go on only if this round finished a task.
if ((status == 75)) && rankfarm progressed "$started" -- fits; then
    exit 99 # LSF queues the job again, as -Q asks
fi
exit $status
