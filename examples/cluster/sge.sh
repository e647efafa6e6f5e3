#!/bin/bash
## Submit with: qsub sge.sh. Name your parallel environment in place of "mpi"; qconf -spl lists them.
## "rankfarm script sge" prints this script for your build; this one is for Open MPI.
#$ -N rankfarm
#$ -S /bin/bash
#$ -cwd
#$ -j y
#$ -pe mpi 32
#$ -l h_rt=04:00:00
#$ -l h_vmem=2048M

# A line for each rank, from the slots of each host.
ranks=$(mktemp) && trap 'rm -f "$ranks"' EXIT
awk '{ for (n = $2; n >= 1; n -= 1) print $1 }' "$PE_HOSTFILE" >"$ranks"
# Open MPI has to be told each host's ranks, and which variables to pass on.
slots=$(mktemp) && trap 'rm -f "$slots" "$ranks"' EXIT
awk '!n[$1]++ { host[++k] = $1 }
    END { for (i = 1; i <= k; i++) print host[i], "slots=" n[host[i]] }' "$ranks" >"$slots"
of_a_host='^(_|DISPLAY|HOST|HOSTNAME|TMP|TMPDIR)$|^(BASH|LSB|OMPI|PBS|PMIX?|SGE|SLURMD?|SSH|XDG)_'
passed=$(compgen -e | grep -Ev "$of_a_host" | paste -sd';')
export OMPI_MCA_mca_base_env_list=$passed${OMPI_MCA_mca_base_env_list:+;$OMPI_MCA_mca_base_env_list}
# The farm stops 300 s before the time limit, with status 75. Submit again to resume.
started=$(date +%s)
mpiexec -n "$(wc -l <"$ranks")" -machinefile "$slots" --bind-to none \
    rankfarm run --walltime 14100s sim.R grid.csv --reps 1000 --seed 42 -o sim &
farm=$!
# Pass signals on. One cuts the wait short, so wait again.
trap 'kill -USR1 $farm' USR1
trap 'kill -USR1 $farm 2>/dev/null; wait; exit 75' TERM
while kill -0 $farm 2>/dev/null; do wait $farm; done
wait $farm
# A launcher can fail a run that ended well, so the run directory decides.
rankfarm outcome "$started" $? -- sim
