check_LTLIBRARIES += tests/support/libsupport.la
tests_support_libsupport_la_SOURCES = tests/support/cases.c tests/support/harness.h \
	tests/wine/message.c tests/wine/message.h

AM_TESTS_ENVIRONMENT = \
	export ATLASD_SOURCE_DIR='$(abs_srcdir)' ATLASD_BUILD_DIR='$(abs_builddir)';

# For the system tests, which link none of the daemon's code.
check_LTLIBRARIES += tests/support/libsystem.la
tests_support_libsystem_la_SOURCES = \
	tests/support/art.c tests/support/art.h \
	tests/support/daemon.h tests/support/expect.h \
	tests/support/files.c tests/support/files.h \
	tests/support/keep.c tests/support/keep.h tests/support/must_run.c
tests_support_libsystem_la_CPPFLAGS = $(AM_CPPFLAGS) $(CLIENT_CFLAGS)
SYSTEM_LINK = tests/support/libsystem.la tests/support/libsupport.la $(CLIENT_LIBS) $(CHECK_LIBS)

# Mesa as a decoder. It needs protocol/libprotocol.la after it.
check_LTLIBRARIES += tests/support/libgpu.la
tests_support_libgpu_la_SOURCES = tests/support/gpu.h
tests_support_libgpu_la_CPPFLAGS = $(AM_CPPFLAGS) $(GPU_CFLAGS)
GPU_LINK = tests/support/libgpu.la $(GPU_LIBS)

# On Windows these are asked of tests/wine/unit, which runs the test from Linux.
if OS_WINDOWS
tests_support_libsupport_la_SOURCES += \
	tests/wine/windows/glob.h tests/wine/windows/harness.c tests/wine/windows/host.c \
	tests/wine/windows/host.h tests/wine/windows/posix.c tests/wine/windows/posix.h
tests_support_libsystem_la_SOURCES += tests/wine/windows/run.c
tests_support_libgpu_la_SOURCES += tests/wine/windows/gpu.c
else
tests_support_libsupport_la_SOURCES += tests/support/harness.c
tests_support_libsystem_la_SOURCES += \
	tests/support/daemon.c tests/support/expect.c tests/support/pages.c
tests_support_libgpu_la_SOURCES += tests/support/gpu.c
endif

# Writes Aseprite files. It needs zlib after it.
check_LTLIBRARIES += tests/support/libaseprite.la
tests_support_libaseprite_la_SOURCES = tests/support/aseprite.c tests/support/aseprite.h
tests_support_libaseprite_la_CPPFLAGS = $(AM_CPPFLAGS) $(CLIENT_CFLAGS)

# Writes Photoshop files. It needs zlib after it.
check_LTLIBRARIES += tests/support/libpsd.la
tests_support_libpsd_la_SOURCES = tests/support/psd.c tests/support/psd.h
tests_support_libpsd_la_CPPFLAGS = $(AM_CPPFLAGS) $(CLIENT_CFLAGS)
