#!/bin/bash
## Submit with: bsub <lsf.sh. With Open MPI, add --bind-to none to mpiexec.
## "rankfarm script lsf" prints this script with the paths and flags of your build.
#BSUB -J rankfarm
#BSUB -n 32
#BSUB -W 4:00
#BSUB -R "rusage[mem=2048MB/task]"
#BSUB -o rankfarm-%J.out

# The farm stops 300 s before the time limit, with status 75. Submit again to resume.
exec mpiexec -n 32 -machinefile "$LSB_DJOB_HOSTFILE" \
    rankfarm run --walltime 14100s sim.R grid.csv --reps 1000 --seed 42 -o sim
