daemon_libdaemon_a_SOURCES += \
	daemon/source/bitmap.c \
	daemon/source/product.c daemon/source/product.h \
	daemon/source/settings.c \
	daemon/source/source.c daemon/source/source.h \
	daemon/source/xml.c daemon/source/xml.h
