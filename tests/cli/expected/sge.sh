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
#$ -t 1-20
#$ -x "a b"
#$ -y

# Grid Engine passes over the first line, and module needs a login shell.
command -v module >/dev/null || shopt -q login_shell || exec /bin/bash -l "$0"
# A line for each rank, from the slots of each host.
ranks=$(mktemp) && trap 'rm -f "$ranks"' EXIT
awk '{ for (n = $2; n >= 4; n -= 4) print $1 }' "$PE_HOSTFILE" >"$ranks"
module load R/4.3.1 || exit 2
module load gcc || exit 2
# Open MPI has to be told each host's ranks, and which variables to pass on.
slots=$(mktemp) && trap 'rm -f "$slots" "$ranks"' EXIT
awk '!n[$1]++ { host[++k] = $1 }
    END { for (i = 1; i <= k; i++) print host[i], "slots=" n[host[i]] }' "$ranks" >"$slots"
of_a_host='^(_|DISPLAY|HOST|HOSTNAME|TMP|TMPDIR)$|^(BASH|LSB|OMPI|PBS|PMIX?|SGE|SLURMD?|SSH|XDG)_'
passed=$(compgen -e | grep -Ev "$of_a_host" | paste -sd';')
export OMPI_MCA_mca_base_env_list=$passed${OMPI_MCA_mca_base_env_list:+;$OMPI_MCA_mca_base_env_list}
# The farm stops 300 s before the time limit, with status 75.
started=$(date +%s)
mpiexec -n "$(wc -l <"$ranks")" -machinefile "$slots" --bind-to none \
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
    exit 99 # Grid Engine queues the job again
fi
exit $status
