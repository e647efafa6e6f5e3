AC_PREREQ([2.69])
AC_INIT([rankfarm], [0.2.0])
AC_CONFIG_SRCDIR([farm/base/error.h])
AC_CONFIG_HEADERS([config.h])

dnl Make cannot name a source whose path has a space, so it gets a link to the folder.
AS_CASE([$srcdir], [*[[!A-Za-z0-9_./+-]]*], [ln -sfn "$srcdir" source && srcdir=source])

AS_IF([test -z "$CC" && test -z "$(command -v gcc || command -v cc || command -v clang)"],
      [AC_MSG_ERROR([rankfarm needs a C compiler (Debian: gcc; RHEL: gcc; conda-forge: c-compiler)])])
AC_PROG_CC
AC_CHECK_PROG([AR], [ar], [ar])

dnl RANKFARM_MISSING(WHAT, DEBIAN, RHEL, CONDA-FORGE): all that is missing is named at once, below.
AC_DEFUN([RANKFARM_MISSING], [missing="$missing
  $1 (Debian: $2; RHEL: $3; conda-forge: $4)"])
AC_DEFUN([RANKFARM_MISSING_MPI], [RANKFARM_MISSING([$1], [libopenmpi-dev or libmpich-dev],
    [openmpi-devel or mpich-devel, then module load mpi], [openmpi or mpich])])
AC_DEFUN([RANKFARM_MISSING_R], [RANKFARM_MISSING([$1], [r-base-dev], [R-core-devel], [r-base])])

dnl RANKFARM_LIBRARY(WHAT, HEADER, VERSION CONDITION, STATEMENT, FLAGS TO LINK, IF MISSING)
AC_DEFUN([RANKFARM_LIBRARY], [
    AC_MSG_CHECKING([for $1])
    LIBS=$5
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$2>
        _Static_assert($3, "too old");]], [[$4;]])], [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])
        what="$1"
        $6])
    LIBS=])

AS_IF([make --version 2>/dev/null | grep GNU >/dev/null], [],
      [RANKFARM_MISSING([GNU make], [make], [make], [make])])
AS_IF([test -z "$AR"], [RANKFARM_MISSING([ar], [binutils], [binutils], [binutils])])
dnl docs/install.md gives the reason for each minimum.
RANKFARM_LIBRARY([zlib 1.2.7 or later], [zlib.h], [ZLIB_VERNUM >= 0x1270], [gzdopen(0, "r")], [-lz],
    [RANKFARM_MISSING([$what], [zlib1g-dev], [zlib-devel], [zlib])])
RANKFARM_LIBRARY([Jansson 2.13 or later], [jansson.h], [JANSSON_VERSION_HEX >= 0x020d00],
    [json_object_update_new(0, 0); jansson_version_str()], [-ljansson],
    [RANKFARM_MISSING([$what], [libjansson-dev], [jansson-devel], [jansson])])
RANKFARM_LIBRARY([xxHash 0.8.0 or later], [xxhash.h], [XXH_VERSION_NUMBER >= 800], [], [],
    [RANKFARM_MISSING([$what], [libxxhash-dev], [xxhash-devel], [xxhash])])
REFERENCE_CSV=-lcsv
RANKFARM_LIBRARY([libcsv (for one test)], [csv.h], [1], [csv_free(0)], [-lcsv], [REFERENCE_CSV=])
AS_IF([test -n "$REFERENCE_CSV"], [AC_DEFINE([HAVE_LIBCSV], [1], [A test can compare with libcsv.])])

AC_ARG_VAR([MPICC], [MPI's C compiler wrapper @<:@mpicc@:>@])
AC_ARG_VAR([MPIEXEC], [the launcher that belongs to MPICC @<:@the mpiexec beside it@:>@])
AC_MSG_CHECKING([for MPI])
mpicc_path=$(command -v "${MPICC:-mpicc}")
AC_MSG_RESULT([${mpicc_path:-no}])
AS_IF([test -z "$mpicc_path"], [RANKFARM_MISSING_MPI([${MPICC:-mpicc}])], [
    MPICC=$mpicc_path
    plain_cc=$CC
    CC=$MPICC
    RANKFARM_LIBRARY([MPI 3.1 or later], [mpi.h], [MPI_VERSION * 10 + MPI_SUBVERSION >= 31],
        [MPI_Finalize()], [], [RANKFARM_MISSING_MPI([a $MPICC that can link a program, of $what])])
    AC_CHECK_DECL([OPEN_MPI], [mpi_family=openmpi], [mpi_family=mpich], [#include <mpi.h>])
    CC=$plain_cc
    dnl Some wrappers link a library that the loader will not find again.
    for word in $("$MPICC" -show 2>/dev/null); do
        AS_CASE([$word], [-L/usr/lib*|-L/lib*], [],
                [-L/*], [MPI_LDFLAGS="$MPI_LDFLAGS -Wl,-rpath,${word@%:@-L}"])
    done
    dnl Debian switches mpicc and mpiexec separately, so prefer the name that says whose it is.
    mpi_folder=$(dirname "$MPICC")
    for name in mpiexec.$mpi_family mpiexec mpirun; do
        test -z "$MPIEXEC" && test -x "$mpi_folder/$name" && MPIEXEC=$mpi_folder/$name
    done
    AC_MSG_CHECKING([for MPI's launcher])
    MPIEXEC=$(command -v "${MPIEXEC:-mpiexec}")
    AC_MSG_RESULT([${MPIEXEC:-no}])
    AS_IF([test -z "$MPIEXEC"],
          [RANKFARM_MISSING([mpiexec], [openmpi-bin or mpich], [openmpi or mpich], [openmpi or mpich])])])

AC_ARG_WITH([r], [AS_HELP_STRING([--with-r=PROGRAM], [the R to embed @<:@R@:>@])], [R=$withval])
AC_ARG_VAR([R], [the same as --with-r])
AC_MSG_CHECKING([for R])
test -d "$R" && R=$R/bin/R
r_wanted=${R:-R}
R=$(command -v "$r_wanted")
AC_MSG_RESULT([${R:-no}])
ask_r() {
    env -u LD_LIBRARY_PATH -u R_HOME ${r_needs:+"LD_LIBRARY_PATH=$r_needs"} \
        "$R" --vanilla --no-echo -e "cat($[]1)"
}
dnl The caller's library path is built in only for an R that needs it, as a module's may.
r_needs=
test -z "$R" || ask_r 'stats::median(1)' >/dev/null 2>&1 || r_needs=$LD_LIBRARY_PATH
AS_IF([test -z "$R"], [RANKFARM_MISSING_R([$r_wanted])],
      [! r_home=$(ask_r 'R.home()')], [RANKFARM_MISSING_R([an R that starts, as $R does not])],
      [test "$(ask_r 'getRversion() >= "4.2"')" != TRUE], [RANKFARM_MISSING_R([R 4.2 or later])], [
    r_include=$(ask_r 'R.home("include")')
    r_share=$(ask_r 'R.home("share")')
    r_doc=$(ask_r 'R.home("doc")')
    r_library_path=$(ask_r 'Sys.getenv("LD_LIBRARY_PATH")')
    dnl conda's R sets none. An inherited path, such as Open MPI's, could then supply another libR.
    r_library_path=${r_library_path:-$r_home/lib}
    AS_IF([test ! -f "$r_home/lib/libR.so"],
          [RANKFARM_MISSING_R([an R built with --enable-R-shlib])])
    AS_IF([test ! -f "$r_include/Rembedded.h"], [RANKFARM_MISSING_R([R's headers])])])

AS_IF([test -n "$missing"], [AC_MSG_ERROR([rankfarm needs:$missing])])

R_CPPFLAGS="-isystem '$r_include'"
R_LDFLAGS="-L'$r_home/lib' -Wl,-rpath,'$r_home/lib' -lR"
AS_IF([test -n "$r_needs"], [R_LDFLAGS="$R_LDFLAGS -Wl,-rpath-link,'$r_needs'"])
dnl R's headers can need a newer compiler than the system's. conda's R has one beside it.
AC_MSG_CHECKING([for a compiler of R's headers])
r_compiler=$("$R" CMD config CC 2>/dev/null | cut -d' ' -f1)
plain_cc=$CC
plain_cppflags=$CPPFLAGS
CPPFLAGS="$CPPFLAGS -I$r_include"
for CC in "$plain_cc" "$(PATH=$(dirname "$R"):$PATH; command -v "$r_compiler")" clang; do
    test -n "$CC" || continue
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <Rinternals.h>
        #include <jansson.h>
        #include <xxhash.h>]])], [R_CC=$CC; break])
done
CC=$plain_cc
CPPFLAGS=$plain_cppflags
AC_MSG_RESULT([${R_CC:-no}])
AS_IF([test -z "$R_CC"], [AC_MSG_ERROR([neither $CC nor $r_compiler compiles the headers of $R
together with Jansson's and xxHash's. Name a newer compiler, as in CC=clang, or install jansson and
xxhash where that R is])])

AC_DEFINE_UNQUOTED([BUILD_MPIEXEC], ["$MPIEXEC"], [The launcher of the build's MPI.])
AC_DEFINE_UNQUOTED([BUILD_R_VERSION], ["$(ask_r 'format(getRversion())')"], [The build's R.])
AC_DEFINE_UNQUOTED([BUILD_R_HOME], ["$r_home"], [R_HOME.])
AC_DEFINE_UNQUOTED([BUILD_R_INCLUDE_DIR], ["$r_include"], [R_INCLUDE_DIR.])
AC_DEFINE_UNQUOTED([BUILD_R_SHARE_DIR], ["$r_share"], [R_SHARE_DIR.])
AC_DEFINE_UNQUOTED([BUILD_R_DOC_DIR], ["$r_doc"], [R_DOC_DIR.])
AC_DEFINE_UNQUOTED([BUILD_R_LIBRARY_PATH], ["$r_library_path"],
                   [The library path that R's etc/ldpaths sets.])
AC_SUBST([MPI_LDFLAGS])
AC_SUBST([REFERENCE_CSV])
AC_SUBST([R_CC])
AC_SUBST([R_CPPFLAGS])
AC_SUBST([R_LDFLAGS])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
