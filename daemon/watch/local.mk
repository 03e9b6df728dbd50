daemon_libdaemon_a_SOURCES += \
	daemon/watch/coverage.c daemon/watch/coverage.h \
	daemon/watch/link.c daemon/watch/link.h \
	daemon/watch/scan.c daemon/watch/scan.h \
	daemon/watch/tree.c daemon/watch/tree.h \
	daemon/watch/watch.c daemon/watch/watch.h
