daemon_libdaemon_a_SOURCES += \
	daemon/render/maps.c \
	daemon/render/maps.h \
	daemon/render/rendition.c daemon/render/rendition.h
