AC_INIT([atlasd], [0.1.0])
AC_CONFIG_SRCDIR([daemon/base/error.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
: "${AR_FLAGS=cr}" "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
LT_INIT
AC_SYS_LARGEFILE

PKG_CHECK_MODULES([DAEMON], [libmicrohttpd jansson sqlite3 libpng libjpeg libisal libdeflate
                             libzstd libxxhash libutf8proc libxml-2.0 libplist-2.0])
AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash.h is missing (Debian: uthash-dev)])])
PKG_CHECK_MODULES([CLIENT], [libcurl jansson libzstd libpng libjpeg])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([without libcheck, make check cannot run])])
PKG_CHECK_MODULES([CAIRO], [cairo], [], [AC_MSG_WARN([without cairo, the demo art cannot be drawn])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
