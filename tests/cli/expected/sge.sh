#!/bin/bash -l
#$ -N rankfarm
#$ -S /bin/bash
#$ -cwd
#$ -j y
#$ -pe orte 24
#$ -l h_rt=26:30:00
#$ -l h_vmem=768M
#$ -q long
#$ -A p-17

# One rank for every 4 slots of a host.
awk '{ for (n = $2; n >= 4; n -= 4) print $1 }' "$PE_HOSTFILE" >"$TMPDIR/ranks"
module load R/4.3.1 || exit 2
module load gcc || exit 2
started=$(date +%s)
mpiexec -n "$(wc -l <"$TMPDIR/ranks")" -machinefile "$TMPDIR/ranks" \
    rankfarm run --walltime 95100s --threads 4 fit.R sales.csv --by series -o fits
status=$?

# 75 means unfinished. Go on only if this round finished a task.
if ((status == 75)) && rankfarm progressed "$started" -- fits; then
    exit 99 # Grid Engine queues the job again
fi
exit $status
