#!/usr/bin/env bats

load helpers

@test "doctor starts two ranks, and describes a healthy installation" {
    run -0 rankfarm doctor
    says "$(rankfarm --version | sed -n 's/^MPI: \(.*\), launched.*/\1/p')"
    says "$(Rscript -e 'cat(extSoftVersion()[["BLAS"]])')"
    says 'Ranks        2, on '
    says 'Trial tasks  6 ran'
    says 'No problems found'
    [[ -z $(ls -A) ]]
}

@test "doctor says once that R does not start, and where to look" {
    echo 'stop("no such library here")' >.Rprofile
    run -1 launch 3 rankfarm doctor
    [[ $(grep -c '^Problem' <<<"$output") == 1 ]]
    says 'no such library here'
    says .Rprofile
}

@test "doctor finds threads beyond the limit" {
    printf '#include <pthread.h>\n#include <unistd.h>
void *idle(void *none) { pause(); return none; }
void start(void) { pthread_t thread; pthread_create(&thread, 0, idle, 0); }' |
        cc -shared -fPIC -x c - -o idle.so
    echo 'dyn.load("idle.so"); invisible(.C("start"))' >.Rprofile
    run -1 rankfarm doctor -j 1
    says 'runs 2 threads under --threads 1'
}

@test "doctor notes too few CPUs, UD and a foreign mpiexec" {
    mkdir bin && touch bin/mpiexec && chmod +x bin/mpiexec
    UCX_TLS=all PATH=$PWD/bin:$PATH run -0 rankfarm doctor -j 1 --threads $(($(nproc --all) + 1))
    says 'CPUs that --threads asks for'
    says 'lets UCX open UD'
    says "$PWD/bin/mpiexec, is not this build's"
}

@test "doctor says what to do when the launcher cannot start ranks" {
    run -1 env OMPI_MCA_pml=absent UCX_TLS=absent FI_PROVIDER=absent rankfarm doctor
    says 'Trial tasks  3 ran'
    says "$MPIEXEC"
    says Problem
}
