include tests/support/local.mk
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
include tests/manual/local.mk
include tests/shipping/local.mk
include tests/fuzz/local.mk
include tests/bench/local.mk
