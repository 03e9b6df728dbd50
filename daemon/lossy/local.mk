daemon_libdaemon_a_SOURCES += \
	daemon/lossy/fidelity.c daemon/lossy/fidelity.h \
	daemon/lossy/search.c daemon/lossy/search.h
