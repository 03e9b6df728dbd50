ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) -I$(srcdir)/daemon $(DAEMON_CFLAGS) $(CHECK_CFLAGS) $(CURL_CFLAGS)
# Contracted floating point would make pixels depend on the CPU.
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off $(WARNINGS)
AM_CXXFLAGS = -std=c++14 -pthread -fno-exceptions -Wall -Wextra $(WERROR)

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
