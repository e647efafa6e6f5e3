#!/bin/bash -l
#PBS -N rankfarm
#PBS -l select=6:ncpus=4:mpiprocs=1:mem=3072mb
#PBS -l walltime=26:30:00
#PBS -q long
#PBS -A p-17
#PBS -j oe

cd "$PBS_O_WORKDIR" || exit 2
module load R/4.3.1 || exit 2
module load gcc || exit 2
started=$(date +%s)
mpiexec -n 6 -machinefile "$PBS_NODEFILE" \
    rankfarm run --walltime 95100s --threads 4 fit.R sales.csv --by series -o fits
status=$?

# 75 means unfinished. Go on only if this round finished a task.
if ((status == 75)) && rankfarm progressed "$started" -- fits; then
    qsub <"$0"
fi
exit $status
