daemon_libdaemon_a_SOURCES += \
	daemon/store/connections.h \
	daemon/store/database.c daemon/store/database.h \
	daemon/store/index.c daemon/store/index.h \
	daemon/store/claim.c daemon/store/claim.h \
	daemon/store/parts.h \
	daemon/store/privacy.c daemon/store/privacy.h \
	daemon/store/rows.c \
	daemon/store/schema.h \
	daemon/store/store.c daemon/store/store.h \
	daemon/store/verify.c daemon/store/verify.h
