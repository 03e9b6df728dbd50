include tests/support/local.mk
SYSTEM_LINK += $(CURL_LIBS)
# First, since it takes longest.
include tests/engines/local.mk
include tests/unit/local.mk
include tests/system/local.mk
include tests/snippets/local.mk
include tests/editors/local.mk
include tests/wine/local.mk
include tests/manual/local.mk
include tests/shipping/local.mk
include tests/fuzz/local.mk
include tests/bench/local.mk
tests_bench_bench_LDADD += $(CURL_LIBS)

TESTS += tests/layers.sh
EXTRA_DIST += tests/layers.sh tests/same_output.sh tests/same_folders.py
