include tests/support/local.mk
# First, since it takes longest.
include tests/engines/local.mk
include tests/unit/local.mk
include tests/system/local.mk
include tests/system/output.mk
include tests/system/intake.mk
include tests/system/sources.mk
include tests/system/pixels.mk
include tests/system/formats.mk
include tests/system/client.mk
include tests/system/links.mk
include tests/manual/local.mk
include tests/shipping/local.mk
include tests/fuzz/local.mk
include tests/bench/local.mk
