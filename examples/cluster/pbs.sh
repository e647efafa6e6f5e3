#!/bin/bash
## Submit with: qsub pbs.sh. With Open MPI, add --bind-to none to mpiexec.
## "rankfarm script pbs" prints this script with the paths and flags of your build.
#PBS -N rankfarm
#PBS -l select=32:ncpus=1:mpiprocs=1:mem=2048mb
#PBS -l walltime=04:00:00
#PBS -j oe

cd "$PBS_O_WORKDIR" || exit 2
# The farm stops 300 s before the time limit, with status 75. Submit again to resume.
exec mpiexec -n 32 -machinefile "$PBS_NODEFILE" \
    rankfarm run --walltime 14100s sim.R grid.csv --reps 1000 --seed 42 -o sim
