daemon_libdaemon_a_SOURCES += \
	daemon/import/escape.c daemon/import/escape.h \
	daemon/import/import.c daemon/import/import.h \
	daemon/import/layout.c daemon/import/layout.h \
	daemon/import/rules.c daemon/import/rules.h \
	daemon/import/settings.c daemon/import/settings.h \
	daemon/import/sources.c daemon/import/sources.h \
	daemon/import/tps.c daemon/import/tps.h
