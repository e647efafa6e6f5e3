#!/usr/bin/env bats
# The installed C library, through its examples and the programs in tests/library.

load helpers

# compile COMPILER SOURCE [FLAG]...
compile() {
    local name=${2##*/}
    pkg-config --cflags --libs rankfarm |
        xargs "$1" -Wall -Werror "${@:3}" "$ROOT/$2" -o "$BATS_FILE_TMPDIR/${name%.*}"
}

setup_file() {
    export PREFIX="$BATS_FILE_TMPDIR/a prefix" PATH=$BATS_FILE_TMPDIR:$PATH
    export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
    make -s -C "$BUILD" -o all install prefix="$PREFIX" >/dev/null
    MPICC=$(pkg-config --variable=mpicc rankfarm)
    export MPICC
    compile "$MPICC" tests/library/own_r.c -D_GNU_SOURCE
    compile "$MPICC" tests/library/farm.c -D_GNU_SOURCE
}

silently() {
    run -0 "$@"
    [[ -z $output ]]
}

@test "the library has a soname, exports the header's names and no others, and links no R" {
    cd "$PREFIX"
    diff <(nm -D --defined-only lib/librankfarm.so | awk '{ print $3 }' | sort) \
        <(grep -o 'rankfarm_[a-z_]*(' include/rankfarm.h | tr -d '(' | sort -u)
    run -0 readelf --dynamic lib/librankfarm.so
    says 'soname: [librankfarm.so.0]'
    [[ $output != *libR.so* ]]
    [[ $(rankfarm --version) == "rankfarm $(pkg-config --modversion rankfarm)"$'\n'* ]]
}

# It does call _exit and signal, in the child that asks UCX for its transports. The programs below
# compare their own signal handlers before and after.
@test "the library calls nothing that exits or prints" {
    nm -D --undefined-only "$PREFIX/lib/librankfarm.so" | sed 's/.* //; s/@.*//' >called
    grep -qx MPI_Isend called
    run -1 grep -xE 'exit|MPI_Abort|std(out|err)|puts|perror|(__)?v?printf(_chk)?' called
}

@test "example: every rank of a C++ program fits its own series" {
    compile "${MPICC%mpicc*}mpicxx${MPICC##*mpicc}" examples/library/fit_series.cpp -std=c++11
    launch 2 fit_series | sort | tr -d ,: >fits
    # Rank r's series climbs by r + 1 a step.
    awk '/ARIMA/ && $2 == NR - 1 && ($8 - $4 - 3 * NR)^2 < 1 { n++ } END { exit n != 2 }' fits
}

@test "example: a C program farms tasks, with the same results on any number of ranks" {
    compile "$MPICC" examples/library/farm_tasks.c -std=c11 -pedantic
    launch 1 farm_tasks >one
    launch 3 farm_tasks >three
    cmp one three
    # power.t.test(100, 0.3, type = "one.sample") gives 0.844.
    awk '$3 == 100 && ($6 - 0.844)^2 < 0.05^2 { n++ } END { exit n != 1 || NR != 10 }' one
}

@test "a farm runs on a sub-communicator, beside another" {
    silently launch 3 farm subcommunicators
}

@test "a farm leaves the caller's messages and wildcard receives alone" {
    silently launch 3 farm own-messages
}

@test "a farm runs again, warm and with the same streams" {
    silently launch 3 farm again
}

@test "a farm's errors, timeouts and crashes are results, also with SIGCHLD ignored" {
    echo 'more <- 1' >more.R
    silently launch 3 farm failures
}

@test "a sink or any rank's flag stops a farm, which then runs again" {
    silently launch 3 farm stopping
}

# bats test_tags=any-mpi
@test "arguments reach a rank's own R, and values come back" {
    silently own_r arguments
    LC_ALL=C silently own_r arguments
    silently own_r values
}

# bats test_tags=any-mpi
@test "an R error is an error value, with the call's output" {
    silently own_r errors
}

# bats test_tags=any-mpi
@test "after a crash or a timeout the handle works, also with SIGCHLD ignored" {
    silently own_r crashes
    silently own_r sigchld-ignored
    silently own_r death-between-calls
}

# bats test_tags=any-mpi
@test "a rank's own R follows the job's seed and limits" {
    silently own_r streams
    silently own_r limits
}

# Callers allocate the header's structures, so the library may never read or write past those.
@test "programs compiled against the header of 0.1.0 run with this library" {
    local released=$ROOT/tests/fixtures/format-1-jobs program
    structures() {
        "$MPICC" -fpreprocessed -E -P -w "$1" | awk '/^typedef (struct|enum) {/, /^}/'
    }
    run -1 grep '^<' <(diff <(structures "$released/rankfarm.h") <(structures "$PREFIX/include/rankfarm.h"))
    for program in examples/library/farm_tasks.c tests/library/own_r.c; do
        "$MPICC" -D_GNU_SOURCE -I"$released" "$ROOT/$program" -L"$PREFIX/lib" \
            -Wl,-rpath,"$PREFIX/lib" -lrankfarm -o "old-$(basename "$program" .c)"
    done
    compile "$MPICC" examples/library/farm_tasks.c
    launch 2 ./old-farm_tasks >old
    launch 1 farm_tasks | cmp - old
    silently ./old-own_r limits
}
