daemon_libdaemon_a_SOURCES += \
	daemon/render/rendition.c daemon/render/rendition.h
