#!/bin/bash
## Submit with: sbatch slurm.sh. With MPICH, change pmix to pmi2.
## "rankfarm script slurm" prints this script with the paths and flags of your build.
#SBATCH --job-name=rankfarm
#SBATCH --ntasks=32
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#SBATCH --mem-per-cpu=2048M
#SBATCH --output=rankfarm-%j.out
#SBATCH --signal=B:USR1@300

# The farm stops 300 s before the time limit, with status 75. Submit again to resume.
exec srun --mpi=pmix --kill-on-bad-exit \
    rankfarm run sim.R grid.csv --reps 1000 --seed 42 -o sim
