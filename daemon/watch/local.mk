daemon_libdaemon_a_SOURCES += \
	daemon/watch/coverage.c daemon/watch/coverage.h \
	daemon/watch/hot.c daemon/watch/hot.h \
	daemon/watch/node.c daemon/watch/node.h \
	daemon/watch/poller.c daemon/watch/poller.h \
	daemon/watch/probe.c daemon/watch/probe.h \
	daemon/watch/scan.c daemon/watch/scan.h \
	daemon/watch/scope.c daemon/watch/scope.h \
	daemon/watch/sighting.h \
	daemon/watch/sweep.c daemon/watch/sweep.h \
	daemon/watch/symlink.c daemon/watch/symlink.h \
	daemon/watch/tree.c daemon/watch/tree.h \
	daemon/watch/watch.c daemon/watch/watch.h \
	daemon/watch/writer.c daemon/watch/writer.h
