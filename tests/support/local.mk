check_LTLIBRARIES += tests/support/libsupport.la
tests_support_libsupport_la_SOURCES = \
	tests/support/harness.c tests/support/harness.h

AM_TESTS_ENVIRONMENT = \
	export ATLASD_SOURCE_DIR='$(abs_srcdir)' ATLASD_BUILD_DIR='$(abs_builddir)';
