AC_INIT([npuscope], [0.1.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([.aux])
dnl Automake has no wildcards, so the lists of sources are written before it reads them.
m4_syscmd([sh .scripts/list-sources])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
AC_PROG_RANLIB
AC_SYS_LARGEFILE
AC_REQUIRE_AUX_FILE([tap-driver.sh])
m4_pattern_forbid([^PKG_PROG], [pkg-config is missing: install pkg-config (apt) or pkgconf (dnf)])
PKG_PROG_PKG_CONFIG

dnl Everything that is missing is named in one message, so that one install is enough.
missing=
AC_DEFUN([NPUSCOPE_MISSING], [missing="$missing
  $1: install $2 (apt) or $3 (dnf)"])
PKG_CHECK_MODULES([CURSES], [ncursesw], [], [NPUSCOPE_MISSING([ncursesw], [libncurses-dev], [ncurses-devel])])
PKG_CHECK_MODULES([CJSON], [libcjson >= 1.7.13], [], [NPUSCOPE_MISSING([cJSON], [libcjson-dev], [cjson-devel])])
PKG_CHECK_MODULES([SQLITE], [sqlite3], [], [NPUSCOPE_MISSING([sqlite3], [libsqlite3-dev], [sqlite-devel])])
PKG_CHECK_MODULES([ZLIB], [zlib], [], [NPUSCOPE_MISSING([zlib], [zlib1g-dev], [zlib-devel])])
AC_CHECK_HEADER([csv.h], [AC_SEARCH_LIBS([csv_parse], [csv], [have_libcsv=yes])])
AS_IF([test "$have_libcsv" != yes], [NPUSCOPE_MISSING([libcsv], [libcsv-dev], [libcsv-devel])])
AC_CHECK_PROGS([MSGFMT], [msgfmt])
AS_IF([test -z "$MSGFMT"], [NPUSCOPE_MISSING([msgfmt], [gettext], [gettext])])
AC_CHECK_PROGS([GROFF], [groff])
AS_IF([test -z "$GROFF"], [NPUSCOPE_MISSING([groff], [groff-base], [groff-base])])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these are missing:$missing])])

PLAIN_MESSAGES=/dev/null
for file in /usr/lib/locale/C.utf8/LC_MESSAGES/SYS_LC_MESSAGES /usr/lib/locale/C.UTF-8/LC_MESSAGES/SYS_LC_MESSAGES; do
	test ! -f $file || PLAIN_MESSAGES=$file
done
AC_SUBST([PLAIN_MESSAGES])
AS_IF([test $PLAIN_MESSAGES = /dev/null], [AC_MSG_WARN([there will be no Chinese, for lack of the locale C.UTF-8])])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes],
	[AC_MSG_WARN([make check will skip the unit tests: install libcmocka-dev (apt) or libcmocka-devel (dnf)])])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
