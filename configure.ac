AC_INIT([atlasd], [0.2.0])
AC_CONFIG_SRCDIR([daemon/base/error.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AS_CASE([$prefix$exec_prefix$libdir], [*" "*],
    [AC_MSG_ERROR([libtool cannot install into a path with a space: choose another --prefix])])

AC_PROG_CC
AC_PROG_CXX
: "${AR_FLAGS=cr}" "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
LT_INIT
AC_SYS_LARGEFILE
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_ARG_ENABLE([network],
    [AS_HELP_STRING([--disable-network],
        [build only a libatlasd that reads built folders, without sockets or zstd])],
    [], [enable_network=yes])
AC_ARG_ENABLE([daemon],
    [AS_HELP_STRING([--disable-daemon], [build only libatlasd and atlasctl])],
    [], [enable_daemon=$enable_network])
AS_IF([test "$enable_network" = no && test "$enable_daemon" != no],
    [AC_MSG_ERROR([--disable-network builds the library alone, so leave out --enable-daemon])])
AM_CONDITIONAL([NETWORK], [test "$enable_network" != no])
AM_CONDITIONAL([BUILD_DAEMON], [test "$enable_daemon" != no])

CLIENT_PACKAGES="jansson libpng libjpeg zlib"
AS_IF([test "$enable_network" = no],
    [AC_DEFINE([ATLASD_NO_NETWORK], [1], [The client reads only built folders.])],
    [CLIENT_PACKAGES="$CLIENT_PACKAGES libzstd"])
AC_SUBST([CLIENT_PACKAGES])
PKG_CHECK_MODULES([CLIENT], [$CLIENT_PACKAGES])
CLIENT_LIBS="$CLIENT_LIBS -lm"

dnl The client takes only its headers: the library is loaded when the first https URL is met.
AC_ARG_WITH([curl], [AS_HELP_STRING([--without-curl], [leave https out of libatlasd and atlasctl])])
PKG_CHECK_MODULES([CURL], [libcurl >= 7.68], [have_curl=yes], [have_curl=no])
AS_IF([test "$enable_network" = no || test "$with_curl" = no], [],
    [test "$have_curl" = yes], [
        AS_CASE([$host_os], [darwin*], [curl_library=libcurl.4.dylib], [curl_library=libcurl.so.4])
        AC_DEFINE([ATLASD_WITH_CURL], [1], [The client speaks https.])
        AC_DEFINE_UNQUOTED([ATLASD_CURL_LIBRARY], ["$curl_library"], [What it loads to do so.])
        AC_SEARCH_LIBS([dlopen], [dl])
    ], [test "$with_curl" = yes],
    [AC_MSG_ERROR([libcurl is missing (Debian: libcurl4-openssl-dev)])],
    [AC_MSG_WARN([without libcurl, the client has no https, and make check cannot run (Debian: libcurl4-openssl-dev)])])

dnl Its header is C++, so a system with no C++ compiler counts as one without it.
AC_DEFUN([CHECK_ASTCENC], [
    AC_LANG_PUSH([C++])
    AC_CHECK_HEADER([astcenc.h], [AC_CHECK_LIB([astcenc], [astcenc_compress_image], [have_astcenc=yes])])
    AS_IF([test "$have_astcenc" = yes], [
        AC_DEFINE([HAVE_ASTCENC], [1], [ASTC textures are made.])
        DAEMON_LIBS="$DAEMON_LIBS -lastcenc"
        AC_CACHE_CHECK([whether astcenc_context_alloc takes a parent], [atlasd_cv_astcenc_parent],
            [AC_COMPILE_IFELSE(
                [AC_LANG_PROGRAM([[#include <astcenc.h>]], [[astcenc_context_alloc(0, 1, 0, 0);]])],
                [atlasd_cv_astcenc_parent=yes], [atlasd_cv_astcenc_parent=no])])
        AS_IF([test "$atlasd_cv_astcenc_parent" = yes],
            [AC_DEFINE([HAVE_ASTCENC_PARENT], [1], [A context can have a parent, as from 5.4.])])
    ], [test "$with_astcenc" = yes],
        [AC_MSG_ERROR([libastcenc or a C++ compiler is missing (Debian: libastcenc-dev, g++)])],
        [AC_MSG_WARN([without libastcenc and a C++ compiler, ASTC cannot be made (Debian: libastcenc-dev, g++)])])
    AC_LANG_POP([C++])
])

dnl Debian makes a library of stb. Most systems have only its headers, some in a folder of their own.
AC_DEFUN([CHECK_STB], [
    PKG_CHECK_MODULES([STB], [stb], [], [
        AC_MSG_CHECKING([for stb_dxt.h])
        saved_CPPFLAGS=$CPPFLAGS
        for STB_CFLAGS in "" "-isystem /usr/local/include/stb" "-isystem /usr/include/stb"; do
            CPPFLAGS="$saved_CPPFLAGS $STB_CFLAGS"
            AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <stb_dxt.h>]])], [compile_stb=yes; break])
        done
        CPPFLAGS=$saved_CPPFLAGS
        AC_MSG_RESULT([${compile_stb:-no}])
        AS_IF([test "$compile_stb" != yes],
            [AC_MSG_ERROR([stb_dxt.h is missing: name its folder in CPPFLAGS (Debian: libstb-dev)])])
    ])
    DAEMON_CFLAGS="$DAEMON_CFLAGS $STB_CFLAGS" DAEMON_LIBS="$DAEMON_LIBS $STB_LIBS"
])

dnl GNU libiconv's header renames the calls, so the test has to include the one that we will.
AC_DEFUN([CHECK_ICONV], [
    AC_MSG_CHECKING([whether iconv needs a library])
    saved_CPPFLAGS=$CPPFLAGS CPPFLAGS="$CPPFLAGS $DAEMON_CFLAGS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <iconv.h>]], [[iconv_open("", "");]])],
        [AC_MSG_RESULT([no])], [AC_MSG_RESULT([yes]); DAEMON_LIBS="$DAEMON_LIBS -liconv"])
    CPPFLAGS=$saved_CPPFLAGS
])

AC_ARG_WITH([os],
    [AS_HELP_STRING([--with-os=linux|posix|windows],
        [the daemon's back end; posix polls for changes @<:@the host's own, else posix@:>@])],
    [], [AS_CASE([$host_os], [linux*], [with_os=linux], [mingw*], [with_os=windows], [with_os=posix])])
AS_CASE([$with_os],
    [linux], [OS_CPPFLAGS=-D_GNU_SOURCE],
    [posix], [OS_CPPFLAGS="-D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE"],
    [windows], [OS_CPPFLAGS=-D_GNU_SOURCE],
    [AC_MSG_ERROR([--with-os takes linux, posix or windows])])
AC_SUBST([OS_CPPFLAGS])
AC_SUBST([with_os])
AM_CONDITIONAL([OS_LINUX], [test "$with_os" = linux])
AM_CONDITIONAL([OS_WINDOWS], [test "$with_os" = windows])

AS_IF([test "$with_os" = windows], [
    AC_CHECK_TOOL([WINDRES], [windres])
    AS_IF([test -z "$WINDRES"], [AC_MSG_ERROR([windres is missing (it is part of binutils)])])
    LIBS="$LIBS -lws2_32 -liphlpapi -lbcrypt -lntdll -ladvapi32"
    dnl GCC does not align the stack for the vectors that it spills there. Clang does.
    AC_MSG_CHECKING([whether vector moves can be made unaligned])
    saved_CFLAGS=$CFLAGS SYSTEM_CFLAGS=-Wa,-muse-unaligned-vector-move
    CFLAGS="$CFLAGS $SYSTEM_CFLAGS"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM], [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no]); SYSTEM_CFLAGS=])
    CFLAGS=$saved_CFLAGS
], [SYSTEM_CFLAGS=-pthread])
AC_SUBST([SYSTEM_CFLAGS])

AC_ARG_WITH([astcenc],
    [AS_HELP_STRING([--without-astcenc], [make no ASTC textures, and need no C++ compiler])])

AS_IF([test "$enable_daemon" != no], [
    PKG_CHECK_MODULES([DAEMON], [libmicrohttpd jansson sqlite3 libpng libjpeg libdeflate
                                 libzstd libxxhash libutf8proc libxml-2.0 libplist-2.0 lcms2])
    AC_SEARCH_LIBS([dlopen], [dl])
    CHECK_ICONV
    CHECK_STB
    AS_IF([test "$with_astcenc" != no], [CHECK_ASTCENC])
    AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash.h is missing (Debian: uthash-dev)])])
    PKG_CHECK_MODULES([WEBP], [libwebp], [
        AC_DEFINE([HAVE_WEBP], [1], [WebP files are read.])
        DAEMON_CFLAGS="$DAEMON_CFLAGS $WEBP_CFLAGS" DAEMON_LIBS="$DAEMON_LIBS $WEBP_LIBS"
    ], [AC_MSG_WARN([without libwebp, WebP files cannot be read (Debian: libwebp-dev)])])
    dnl Only its headers: the library is loaded when the first SVG is met.
    PKG_CHECK_MODULES([RSVG], [librsvg-2.0 >= 2.52], [
        AC_DEFINE([HAVE_RSVG], [1], [SVG files are drawn.])
        DAEMON_CFLAGS="$DAEMON_CFLAGS $RSVG_CFLAGS"
    ], [AC_MSG_WARN([without librsvg, SVG files cannot be drawn (Debian: librsvg2-dev)])])
    SERVICE_TYPE=exec
    AS_IF([test "$with_os" = linux], [
        PKG_CHECK_MODULES([SYSTEMD], [libsystemd], [
            AC_DEFINE([HAVE_SYSTEMD], [1], [systemd is told when the daemon is ready.])
            SERVICE_TYPE=notify
        ], [AC_MSG_WARN([without libsystemd, systemd is not told when atlasd is ready (Debian: libsystemd-dev)])])
    ])
    AC_SUBST([SERVICE_TYPE])
    PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([without libcheck, make check cannot run])])
    PKG_CHECK_MODULES([GPU], [egl glesv2], [], [AC_MSG_WARN([without EGL and GLES, make check cannot run])])
    PKG_CHECK_MODULES([CAIRO], [cairo], [], [AC_MSG_WARN([without cairo, the demo art cannot be drawn])])
    PKG_CHECK_MODULES([SDL2], [sdl2 >= 2.0.20], [
        sdl2_example=yes
        PKG_CHECK_MODULES([GLES2], [glesv2], [gles2_example=yes], [:])
    ], [:])
])
AC_SUBST([have_astcenc])
AM_CONDITIONAL([ASTCENC], [test "$have_astcenc" = yes])
AM_CONDITIONAL([COMPILE_STB], [test "$compile_stb" = yes])
AM_CONDITIONAL([DEMO_ART], [test -n "$CAIRO_LIBS"])
AM_CONDITIONAL([SDL2_EXAMPLE], [test "$sdl2_example" = yes])
AM_CONDITIONAL([GLES2_EXAMPLE], [test "$gles2_example" = yes])

dnl systemd looks in share/ below /usr, /usr/local and ~/.local alike.
AC_ARG_WITH([systemd-user-unit-dir],
    [AS_HELP_STRING([--with-systemd-user-unit-dir=DIR],
        [where to install the systemd user unit @<:@DATADIR/systemd/user@:>@])],
    [], [with_systemd_user_unit_dir='${datadir}/systemd/user'])
AS_CASE([$with_systemd_user_unit_dir], [yes|no],
    [AC_MSG_ERROR([--with-systemd-user-unit-dir takes a folder])])
AC_SUBST([userunitdir], [$with_systemd_user_unit_dir])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla"
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WARNINGS], ["$WARNINGS $WERROR"])
AC_SUBST([WERROR])

AC_CONFIG_FILES([Makefile client/atlasd.pc])
AC_OUTPUT
