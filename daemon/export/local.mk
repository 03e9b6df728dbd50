daemon_libdaemon_a_SOURCES += \
	daemon/export/folder.c daemon/export/folder.h \
	daemon/export/native.c daemon/export/native.h
