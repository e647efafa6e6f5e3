#!/usr/bin/env bats
# Each way to install. Once its sources are gone, the installation runs a job from another folder.
# bats file_tags=any-mpi

load helpers

setup_file() {
    export BATS_TEST_TIMEOUT=300 CFLAGS=-O0 MAKEFLAGS=-j2
    MPICC=$(sed -n 's/^MPICC = //p' "$BUILD/Makefile")
    R=$(sed -n 's/^R = //p' "$BUILD/Makefile")
    export MPICC R
    cd "$BATS_FILE_TMPDIR" || return
    "$ROOT/configure" --quiet
    make -s dist
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    PATH=${PATH//"$BUILD/bin:"/}
    unset R_LIBS
}

# runs_from_r LIBRARY
runs_from_r() {
    run -0 env R_LIBS="$1" "$R" --no-echo -e 'library(rankfarm)' \
        -e 'cat(find.package("rankfarm"), unlist(farm_lapply(1:3, function(i) i^2, workers = 2)))'
    says "$1/rankfarm 1 4 9"
}

# runs_from PREFIX
runs_from() {
    mkdir elsewhere && cd elsewhere || return
    echo 'task <- function(i) i^2' >square.R
    numbers 3 >tasks.csv
    "$1/bin/rankfarm" run square.R tasks.csv -j 2 -o out
    [[ $(xargs <out/results.csv) == 'i,value 1,1 2,4 3,9' ]]
    runs_from_r "$1/lib/R/library"
}

make_origin() {
    mkdir origin
    tar xf "$BATS_FILE_TMPDIR"/rankfarm-*.tar.gz -C origin --strip-components=1
    git -C origin init -q
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@example.invalid commit -qm 'The sources'
}

@test "the source tarball builds out of tree, with spaces in every path" {
    mkdir 'the source' 'the build'
    tar xf "$BATS_FILE_TMPDIR"/rankfarm-*.tar.gz -C 'the source' --strip-components=1
    (cd 'the build' && '../the source/configure' --quiet --prefix="$BATS_TEST_TMPDIR/the prefix")
    run -0 make -C 'the build' install
    says "lib.loc = \"$PWD/the prefix/lib/R/library\""

    # The R package carries the programs, so it follows a change to one.
    echo 'const char changed_keeper[] = "changed";' >>'the source/workers/keeper/main.c'
    make -s -C 'the build' install
    grep -q changed_keeper 'the prefix/lib/R/library/rankfarm/bin/rankfarm-keeper'

    rm -r 'the source' 'the build'
    runs_from "$PWD/the prefix"
}

@test "a clone of a git URL builds in its tree, which stays clean, and the installation can move" {
    make_origin
    git clone -q "file://$PWD/origin" clone
    (cd clone && ./configure --quiet --prefix="$BATS_TEST_TMPDIR/first" && make -s && make -s install)
    [[ -z $(git -C clone status --porcelain) ]]
    make -s -C clone distclean
    [[ -z $(git -C clone status --porcelain --ignored) ]]
    rm -rf origin clone
    mv first second
    runs_from "$PWD/second"
}

@test "remotes installs the R package from a git URL, beside another iconv as conda has" {
    "$R" --no-echo -e 'library(remotes)' || skip "the R package remotes is not installed"
    make_origin
    mkdir 'my library' gnu
    printf '#define iconv_open libiconv_open\n#include_next <iconv.h>\n' >gnu/iconv.h
    export CPATH=$PWD/gnu${CPATH:+:$CPATH}
    "$R" --no-echo -e "remotes::install_git('file://$PWD/origin', subdir = 'farm/rpackage'," \
        -e "lib = 'my library', dependencies = FALSE, upgrade = FALSE, repos = character())"
    rm -rf origin
    runs_from_r "$PWD/my library"
}

@test "DESTDIR, bindir and libdir are followed, and uninstall removes only what was installed" {
    places=(DESTDIR="$PWD/it's staged" prefix=/opt/farm bindir=/opt/tools libdir=/opt/farm/lib64)
    mkdir -p "it's staged/opt/farm/lib/R/library/other"
    touch "it's staged/opt/farm/lib/R/library/other/DESCRIPTION"
    (umask 077 && make -s -C "$BUILD" -o all install "${places[@]}")
    cd "it's staged/opt"
    [[ $(readlink tools/rankfarm) == ../farm/lib64/rankfarm/rankfarm ]]
    grep -qx libdir=/opt/farm/lib64 farm/lib64/pkgconfig/rankfarm.pc
    ls -L farm/{include/rankfarm.h,lib64/librankfarm.so{,.0},lib/R/library/rankfarm/DESCRIPTION} \
        farm/share/{man/man1/rankfarm.1,bash-completion/completions/rankfarm}
    [[ -z $(find . ! -perm -o+r) ]]
    make -s -C "$BUILD" uninstall "${places[@]}"
    [[ $(find . ! -type d) == ./farm/lib/R/library/other/DESCRIPTION ]]
}

@test "configure names all that is missing or too old, with its packages" {
    mkdir old
    printf '#include_next <jansson.h>\n#undef JANSSON_MINOR_VERSION\n#define JANSSON_MINOR_VERSION 12\n' \
        >old/jansson.h
    run -1 "$ROOT/configure" --quiet CPPFLAGS="-Iold ${CPPFLAGS-}" MPICC=no-such-mpicc --with-r=no-such-R
    says 'Jansson 2.13 or later (Debian: libjansson-dev; RHEL: jansson-devel; conda-forge: jansson)'
    says 'no-such-mpicc (Debian: libopenmpi-dev or libmpich-dev;'
    says 'no-such-R (Debian: r-base-dev; RHEL: R-core-devel; conda-forge: r-base)'
    [[ $output != *zlib* && ! -e Makefile ]]
}

@test "configure takes an R that needs its module's library path, and says when R does not start" {
    # shellcheck disable=SC2016 # for the wrapper
    printf '#!/bin/bash\n[[ $LD_LIBRARY_PATH == *module/lib* ]] || exit 127\nexec %q "$@"\n' "$R" >R
    chmod +x R
    run -1 "$ROOT/configure" --quiet --with-r="$PWD/R"
    says "an R that starts, as $PWD/R does not"
    LD_LIBRARY_PATH=$PWD/module/lib "$ROOT/configure" --quiet --with-r="$PWD/R"
    grep "BUILD_R_LIBRARY_PATH .*$PWD/module/lib" config.h
}
