AC_PREREQ([2.69])
AC_INIT([rankfarm], [0.1.0])
AC_CONFIG_SRCDIR([farm/base/error.h])
AC_CONFIG_HEADERS([config.h])

dnl Make cannot name a source whose path has a space, so it gets a link to the folder.
AS_CASE([$srcdir], [*[[!A-Za-z0-9_./+-]]*], [ln -sfn "$srcdir" source && srcdir=source])

AS_IF([test -z "$CC" && test -z "$(command -v gcc || command -v cc || command -v clang)"],
      [AC_MSG_ERROR([rankfarm needs a C compiler (Debian package gcc)])])
AC_PROG_CC
AC_CHECK_PROG([AR], [ar], [ar])

dnl RANKFARM_MISSING(WHAT, DEBIAN PACKAGE): all that is missing is named at once, below.
AC_DEFUN([RANKFARM_MISSING], [missing="$missing
  $1 (Debian package $2)"])

dnl RANKFARM_LIBRARY(HEADER, LIBRARY, FUNCTION, DEBIAN PACKAGE)
AC_DEFUN([RANKFARM_LIBRARY], [
    found=no
    AC_CHECK_HEADER([$1], [AC_CHECK_LIB([$2], [$3], [found=yes])])
    AS_IF([test $found = no], [RANKFARM_MISSING([lib$2 with $1], [$4])])])

AS_IF([make --version 2>/dev/null | grep GNU >/dev/null], [], [RANKFARM_MISSING([GNU make], [make])])
RANKFARM_LIBRARY([csv.h], [csv], [csv_parse], [libcsv-dev])
RANKFARM_LIBRARY([zlib.h], [z], [gzopen], [zlib1g-dev])
RANKFARM_LIBRARY([jansson.h], [jansson], [json_pack], [libjansson-dev])
AC_CHECK_DECL([XXH3_128bits], [], [RANKFARM_MISSING([xxhash.h 0.8 or later], [libxxhash-dev])],
              [#include <xxhash.h>])

AC_ARG_VAR([MPICC], [MPI's C compiler wrapper @<:@mpicc@:>@])
AC_ARG_VAR([MPIEXEC], [the launcher that belongs to MPICC @<:@the mpiexec beside it@:>@])
AC_MSG_CHECKING([for MPI])
mpicc_path=$(command -v "${MPICC:-mpicc}")
AC_MSG_RESULT([${mpicc_path:-no}])
AS_IF([test -z "$mpicc_path"],
      [RANKFARM_MISSING([${MPICC:-mpicc}], [libopenmpi-dev or libmpich-dev])], [
    MPICC=$mpicc_path
    plain_cc=$CC
    CC=$MPICC
    AC_CHECK_FUNC([MPI_Init], [], [RANKFARM_MISSING([a $MPICC that can link a program],
                                                    [libopenmpi-dev or libmpich-dev])])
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
    AS_IF([test -z "$MPIEXEC"], [RANKFARM_MISSING([mpiexec], [openmpi-bin or mpich])])])

AC_ARG_WITH([r], [AS_HELP_STRING([--with-r=PROGRAM], [the R to embed @<:@R@:>@])], [R=$withval])
AC_ARG_VAR([R], [the same as --with-r])
AC_MSG_CHECKING([for R])
test -d "$R" && R=$R/bin/R
r_wanted=${R:-R}
R=$(command -v "$r_wanted")
AC_MSG_RESULT([${R:-no}])
AS_IF([test -z "$R"], [RANKFARM_MISSING([$r_wanted], [r-base-dev])], [
    ask_r() {
        env -u LD_LIBRARY_PATH -u R_HOME "$R" --vanilla --no-echo -e "cat($[]1)"
    }
    r_home=$(ask_r 'R.home()')
    r_include=$(ask_r 'R.home("include")')
    r_share=$(ask_r 'R.home("share")')
    r_doc=$(ask_r 'R.home("doc")')
    r_library_path=$(ask_r 'Sys.getenv("LD_LIBRARY_PATH")')
    dnl conda's R sets none. An inherited path, such as Open MPI's, could then supply another libR.
    r_library_path=${r_library_path:-$r_home/lib}
    AS_IF([test ! -f "$r_home/lib/libR.so"],
          [RANKFARM_MISSING([an R built with --enable-R-shlib], [r-base-dev])])
    AS_IF([test ! -f "$r_include/Rembedded.h"], [RANKFARM_MISSING([R's headers], [r-base-dev])])])

AS_IF([test -n "$missing"], [AC_MSG_ERROR([rankfarm needs:$missing])])

R_CPPFLAGS="-isystem '$r_include'"
R_LDFLAGS="-L'$r_home/lib' -Wl,-rpath,'$r_home/lib' -lR"
plain_cppflags=$CPPFLAGS
CPPFLAGS="$CPPFLAGS -I$r_include"
AC_CHECK_HEADER([Rinternals.h], [],
    [AC_MSG_ERROR([$CC cannot compile the headers of $R; try a newer compiler, as in CC=clang])])
CPPFLAGS=$plain_cppflags

AC_DEFINE_UNQUOTED([BUILD_MPIEXEC], ["$MPIEXEC"], [The launcher of the build's MPI.])
AC_DEFINE_UNQUOTED([BUILD_R_VERSION], ["$(ask_r 'format(getRversion())')"], [The build's R.])
AC_DEFINE_UNQUOTED([BUILD_R_HOME], ["$r_home"], [R_HOME.])
AC_DEFINE_UNQUOTED([BUILD_R_INCLUDE_DIR], ["$r_include"], [R_INCLUDE_DIR.])
AC_DEFINE_UNQUOTED([BUILD_R_SHARE_DIR], ["$r_share"], [R_SHARE_DIR.])
AC_DEFINE_UNQUOTED([BUILD_R_DOC_DIR], ["$r_doc"], [R_DOC_DIR.])
AC_DEFINE_UNQUOTED([BUILD_R_LIBRARY_PATH], ["$r_library_path"],
                   [The library path that R's etc/ldpaths sets.])
AC_SUBST([MPI_LDFLAGS])
AC_SUBST([R_CPPFLAGS])
AC_SUBST([R_LDFLAGS])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
