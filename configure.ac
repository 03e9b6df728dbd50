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
AC_ARG_VAR([AR], [the archiver])
AC_ARG_VAR([RANLIB], [what indexes an archive])
AM_PROG_AR
LT_INIT
AC_SYS_LARGEFILE
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

dnl TO_INSTALL(DEBIAN, MSYS2, HOMEBREW): what to install, for a message. The last two may be left out.
m4_define([TO_INSTALL], [(Debian: $1[]m4_ifval([$2], [; MSYS2: ${MINGW_PACKAGE_PREFIX:-mingw-w64-ucrt-x86_64}-$2])[]m4_ifval([$3], [; Homebrew: $3]))])

dnl NEED(MODULE, DEBIAN, MSYS2, HOMEBREW): notes a module that is missing, so that one run names all.
AC_DEFUN([NEED], [PKG_CHECK_EXISTS([$1], [], [missing="$missing
  $1 TO_INSTALL([$2], [$3], [$4])"])
    modules="$modules $1"])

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

modules= missing=
NEED([jansson], [libjansson-dev], [jansson], [jansson])
NEED([libpng], [libpng-dev], [libpng], [libpng])
NEED([libjpeg], [libjpeg-dev], [libjpeg-turbo], [jpeg-turbo])
NEED([zlib], [zlib1g-dev], [zlib], [zlib])
AS_IF([test "$enable_network" = no],
    [AC_DEFINE([ATLASD_NO_NETWORK], [1], [The client reads only built folders.])],
    [NEED([libzstd], [libzstd-dev], [zstd], [zstd])])
AC_SUBST([CLIENT_PACKAGES], [${modules# }])
AS_IF([test "$enable_daemon" != no], [
    NEED([libmicrohttpd], [libmicrohttpd-dev], [libmicrohttpd], [libmicrohttpd])
    NEED([sqlite3], [libsqlite3-dev], [sqlite3], [sqlite])
    NEED([libisal], [libisal-dev], [isa-l], [isa-l])
    NEED([libdeflate], [libdeflate-dev], [libdeflate], [libdeflate])
    NEED([libxxhash], [libxxhash-dev], [xxhash], [xxhash])
    NEED([libxml-2.0], [libxml2-dev], [libxml2], [libxml2])
    NEED([libutf8proc], [libutf8proc-dev], [libutf8proc], [utf8proc])
    NEED([libplist-2.0], [libplist-dev], [libplist], [libplist])
    NEED([minizip], [libminizip-dev], [minizip], [minizip])
    NEED([liblzf], [liblzf-dev], [liblzf], [liblzf])
    NEED([lcms2], [liblcms2-dev], [lcms2], [little-cms2])
])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these libraries are missing:$missing])])
PKG_CHECK_MODULES([CLIENT], [$CLIENT_PACKAGES])
CLIENT_LIBS="$CLIENT_LIBS -lm"

dnl But for Windows, the client takes only its headers, and loads it when the first https URL is met.
AC_ARG_WITH([curl], [AS_HELP_STRING([--without-curl], [leave https out of libatlasd and atlasctl])])
PKG_CHECK_MODULES([CURL], [libcurl >= 7.68], [have_curl=yes], [have_curl=no])
AS_IF([test "$enable_network" = no || test "$with_curl" = no], [],
    [test "$have_curl" = yes], [
        AC_DEFINE([ATLASD_WITH_CURL], [1], [The client speaks https.])
        AS_CASE([$host_os], [mingw*], [], [darwin*], [curl_library=libcurl.4.dylib], [curl_library=libcurl.so.4])
        AS_IF([test -n "$curl_library"], [
            AC_DEFINE_UNQUOTED([ATLASD_CURL_LIBRARY], ["$curl_library"], [What it loads to do so.])
            AC_SEARCH_LIBS([dlopen], [dl])
        ], [CLIENT_LIBS="$CLIENT_LIBS $CURL_LIBS" CLIENT_PACKAGES="$CLIENT_PACKAGES libcurl"])
    ], [test "$with_curl" = yes],
    [AC_MSG_ERROR([libcurl is missing TO_INSTALL([libcurl4-openssl-dev], [curl], [curl])])],
    [AC_MSG_WARN([without libcurl, the client has no https, and make check cannot run TO_INSTALL([libcurl4-openssl-dev], [curl], [curl])])])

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

dnl Only its headers, which most systems keep in a folder of their own.
AC_DEFUN([CHECK_STB], [
    AC_MSG_CHECKING([for stb_dxt.h])
    saved_CPPFLAGS=$CPPFLAGS
    for STB_CFLAGS in "" "`$PKG_CONFIG --cflags stb 2>/dev/null | sed 's/-I/-isystem /g'`" \
        "-isystem ${MINGW_PREFIX:-/usr/local}/include/stb" "-isystem /usr/include/stb"; do
        CPPFLAGS="$saved_CPPFLAGS $STB_CFLAGS"
        AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <stb_dxt.h>]])], [have_stb=yes; break])
    done
    CPPFLAGS=$saved_CPPFLAGS
    AC_MSG_RESULT([${have_stb:-no}])
    AS_IF([test "$have_stb" != yes],
        [AC_MSG_ERROR([stb_dxt.h is missing: name its folder in CPPFLAGS TO_INSTALL([libstb-dev], [stb])])])
    DAEMON_CFLAGS="$DAEMON_CFLAGS $STB_CFLAGS"
])

dnl GNU libiconv's header renames the calls, so the test has to include the one that we will.
AC_DEFUN([CHECK_ICONV], [
    AC_MSG_CHECKING([whether iconv needs another library])
    saved_CPPFLAGS=$CPPFLAGS CPPFLAGS="$CPPFLAGS $DAEMON_CFLAGS"
    saved_LIBS=$LIBS LIBS="$DAEMON_LIBS $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <iconv.h>]], [[iconv_open("", "");]])],
        [AC_MSG_RESULT([no])], [AC_MSG_RESULT([yes]); DAEMON_LIBS="$DAEMON_LIBS -liconv"])
    CPPFLAGS=$saved_CPPFLAGS LIBS=$saved_LIBS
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
AM_CONDITIONAL([SYSTEMD_UNITS], [test "${host_os#linux}" != "$host_os"])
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
AC_ARG_WITH([rsvg], [AS_HELP_STRING([--without-rsvg], [draw no SVG files])])

dnl LACKING(OPTION, MESSAGE): an error if --with-OPTION asked for it.
AC_DEFUN([LACKING], [AS_IF([test "$with_$1" = yes], [AC_MSG_ERROR([$2])], [AC_MSG_WARN([$2])])])

AC_ARG_WITH([webp], [AS_HELP_STRING([--without-webp], [read and write no WebP files])])
AS_IF([test "$with_webp" != no], [PKG_CHECK_MODULES([WEBP], [libwebpdemux libwebp], [
    AC_DEFINE([HAVE_WEBP], [1], [WebP files are read and written.])
    AC_DEFINE([ATLASD_WITH_WEBP], [1], [The client loads WebP pages.])
    CLIENT_CFLAGS="$CLIENT_CFLAGS $WEBP_CFLAGS" CLIENT_LIBS="$CLIENT_LIBS `$PKG_CONFIG --libs libwebp`"
    CLIENT_PACKAGES="$CLIENT_PACKAGES libwebp"
], [LACKING([webp], [without libwebp, WebP files cannot be read or written TO_INSTALL([libwebp-dev], [libwebp], [webp])])])])

dnl Its codecs would slow every start, so where it has a soname it is loaded at the first AVIF.
AC_ARG_WITH([avif], [AS_HELP_STRING([--without-avif], [make and load no AVIF pages])])
AS_IF([test "$with_avif" != no], [PKG_CHECK_MODULES([AVIF], [libavif >= 0.11], [
    AC_DEFINE([HAVE_AVIF], [1], [AVIF pages are made.])
    AC_DEFINE([ATLASD_WITH_AVIF], [1], [The client loads AVIF pages.])
    CLIENT_CFLAGS="$CLIENT_CFLAGS $AVIF_CFLAGS"
    avif_library=`$OBJDUMP -p "$($PKG_CONFIG --variable=libdir libavif)/libavif.so" 2>/dev/null | sed -n 's/^ *SONAME *//p'`
    AS_IF([test -n "$avif_library"], [
        AC_DEFINE_UNQUOTED([ATLASD_AVIF_LIBRARY], ["$avif_library"], [What is loaded to do both.])
        AC_SEARCH_LIBS([dlopen], [dl])
        AVIF_LIBS=
    ], [CLIENT_LIBS="$CLIENT_LIBS $AVIF_LIBS" CLIENT_PACKAGES="$CLIENT_PACKAGES libavif"])
], [LACKING([avif], [without libavif, AVIF pages cannot be made or loaded TO_INSTALL([libavif-dev], [libavif], [libavif])])])])

AS_IF([test "$enable_daemon" != no], [
    PKG_CHECK_MODULES([DAEMON], [$modules])
    AC_SEARCH_LIBS([dlopen], [dl])
    CHECK_ICONV
    CHECK_STB
    AS_IF([test "$with_astcenc" != no], [CHECK_ASTCENC])
    AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash.h is missing TO_INSTALL([uthash-dev], [uthash], [uthash])])])
    dnl giflib itself installs no pkg-config file.
    AC_CHECK_HEADER([gif_lib.h], [DAEMON_LIBS="$DAEMON_LIBS -lgif"],
        [AC_MSG_ERROR([gif_lib.h is missing TO_INSTALL([libgif-dev], [giflib], [giflib])])])
    AC_CHECK_HEADERS([qoi.h], [],
        [AC_MSG_WARN([without qoi.h, QOI files cannot be read (Debian: libqoi-dev)])])
    DAEMON_CFLAGS="$DAEMON_CFLAGS $WEBP_CFLAGS $AVIF_CFLAGS" DAEMON_LIBS="$DAEMON_LIBS $WEBP_LIBS $AVIF_LIBS"
    dnl It is loaded when the first SVG is met, to start faster. Where the loader would not find it,
    dnl or cairo and GLib through it, it is linked.
    AS_IF([test "$with_rsvg" != no], [PKG_CHECK_MODULES([RSVG], [librsvg-2.0 >= 2.52], [
        AC_DEFINE([HAVE_RSVG], [1], [SVG files are drawn.])
        DAEMON_CFLAGS="$DAEMON_CFLAGS $RSVG_CFLAGS"
        AS_CASE([$host_os], [darwin*|mingw*], [DAEMON_LIBS="$DAEMON_LIBS $RSVG_LIBS"],
            [AC_DEFINE([RSVG_LIBRARY], ["librsvg-2.so.2"], [What is loaded to do so.])])
    ], [LACKING([rsvg], [without librsvg, SVG files cannot be drawn TO_INSTALL([librsvg2-dev], [librsvg], [librsvg])])])])
    PKG_CHECK_MODULES([QRCODEGEN], [qrcodegen], [
        AC_DEFINE([HAVE_QRCODEGEN], [1], [The dashboard shows a QR code.])
        DAEMON_CFLAGS="$DAEMON_CFLAGS $QRCODEGEN_CFLAGS" DAEMON_LIBS="$DAEMON_LIBS $QRCODEGEN_LIBS"
    ], [AC_MSG_WARN([without qrcodegen, the dashboard shows no QR code (Debian: libqrcodegen-dev)])])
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
