# Everything but main(), so that unit tests link the very code that the daemon runs.
noinst_LIBRARIES = daemon/libdaemon.a
daemon_libdaemon_a_SOURCES =
DAEMON_LINK = daemon/libdaemon.a protocol/libprotocol.la $(DAEMON_LIBS) -lm

include daemon/base/local.mk
include daemon/image/local.mk
include daemon/watch/local.mk
include daemon/atlas/local.mk
