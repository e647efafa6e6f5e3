# A package is built for each MPI listed here. For MPICH, add: --variant mpi=mpich
mpi: [openmpi]
