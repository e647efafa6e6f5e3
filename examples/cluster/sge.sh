#!/bin/bash
## Submit with: qsub sge.sh. Name your parallel environment in place of "mpi"; qconf -spl lists them.
## With Open MPI, add --bind-to none to mpiexec.
## "rankfarm script sge" prints this script with the paths and flags of your build.
#$ -N rankfarm
#$ -S /bin/bash
#$ -cwd
#$ -j y
#$ -pe mpi 32
#$ -l h_rt=04:00:00
#$ -l h_vmem=2048M

# The farm stops 300 s before the time limit, with status 75. Submit again to resume.
exec mpiexec -n "$NSLOTS" \
    rankfarm run --walltime 14100s sim.R grid.csv --reps 1000 --seed 42 -o sim
