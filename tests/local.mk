include tests/support/local.mk
SYSTEM_LINK += $(CURL_LIBS)
# First, since it takes longest.
include tests/engines/local.mk
include tests/unit/local.mk
include tests/system/local.mk
include tests/os.mk
include tests/formats.mk
include tests/publish.mk
include tests/http.mk
include tests/client.mk
include tests/engine.mk
include tests/bundle15.mk
include tests/sockets15.mk
include tests/text15.mk
include tests/love15.mk
include tests/manual/local.mk
include tests/shipping/local.mk
include tests/fuzz/local.mk
include tests/bench/local.mk
tests_bench_bench_LDADD += $(CURL_LIBS)
