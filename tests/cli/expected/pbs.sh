#!/bin/bash -l
#PBS -N rankfarm
#PBS -l select=6:ncpus=4:mpiprocs=1:mem=3072mb
#PBS -l walltime=26:30:00
#PBS -q long
#PBS -A p-17
#PBS -j oe
#PBS -J 1-20
#PBS -r y
#PBS -x "a b"
#PBS -y

cd "$PBS_O_WORKDIR" || exit 2
module load R/4.3.1 || exit 2
module load gcc || exit 2
# Open MPI has to be told each host's ranks, and which variables to pass on.
slots=$(mktemp) && trap 'rm -f "$slots"' EXIT
awk '!n[$1]++ { host[++k] = $1 }
    END { for (i = 1; i <= k; i++) print host[i], "slots=" n[host[i]] }' "$PBS_NODEFILE" >"$slots"
of_a_host='^(_|DISPLAY|HOST|HOSTNAME|TMP|TMPDIR)$|^(BASH|LSB|OMPI|PBS|PMIX?|SGE|SLURMD?|SSH|XDG)_'
passed=$(compgen -e | grep -Ev "$of_a_host" | paste -sd';')
export OMPI_MCA_mca_base_env_list=$passed${OMPI_MCA_mca_base_env_list:+;$OMPI_MCA_mca_base_env_list}
# The farm stops 300 s before the time limit, with status 75.
started=$(date +%s)
mpiexec -n 6 -machinefile "$slots" --bind-to none \
    rankfarm run --walltime 95100s --threads 4 --join fit.R sales.csv --by series --max-failures 9 -o fits &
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
    grep -v '^#PBS -J ' "$0" | qsub # one job, not another array
fi
exit $status
