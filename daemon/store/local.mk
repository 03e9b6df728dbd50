daemon_libdaemon_a_SOURCES += \
	daemon/store/database.c daemon/store/database.h \
	daemon/store/index.c daemon/store/index.h \
	daemon/store/schema.h \
	daemon/store/store.c daemon/store/store.h
