ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE $(LIBC_CPPFLAGS) -I$(srcdir) -I$(srcdir)/daemon $(DAEMON_CFLAGS) $(CHECK_CFLAGS) $(CURL_CFLAGS)
# Contracted floating point would make pixels depend on the CPU.
AM_CFLAGS = -std=c11 $(SYSTEM_CFLAGS) -ffp-contract=off $(WARNINGS)
AM_CXXFLAGS = -std=c++14 $(SYSTEM_CFLAGS) -fno-exceptions -Wall -Wextra $(WERROR)

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
TESTS =
CLEANFILES =
EXTRA_DIST = LICENSE README.md CHANGELOG.md docs

EXTRA_DIST += etc/windows/programs.manifest etc/windows/programs.rc
if OS_WINDOWS
# The first thread gets the stack that os/thread.h gives the others.
AM_LDFLAGS = -Wl,--stack,8388608
LIBC_CPPFLAGS = -D_POSIX_THREAD_SAFE_FUNCTIONS -include $(srcdir)/daemon/os/windows/libc.h
RESOURCES = etc/windows/programs.o
CLEANFILES += $(RESOURCES)
etc/windows/programs.o: etc/windows/programs.rc etc/windows/programs.manifest
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(WINDRES) -I $(srcdir)/etc/windows $(srcdir)/$(@:.o=.rc) $@
endif

include protocol/local.mk
include client/local.mk
include etc/install.mk
if BUILD_DAEMON
include daemon/local.mk
include client/examples/local.mk
include client/love/local.mk
include etc/local.mk
include tests/local.mk
AM_TESTS_ENVIRONMENT += export ATLASD_HAS_ASTC='$(have_astcenc)' ATLASD_OS='$(with_os)';
endif
