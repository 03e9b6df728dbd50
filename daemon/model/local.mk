daemon_libdaemon_a_SOURCES += \
	daemon/model/change.c daemon/model/change.h \
	daemon/model/loose_file.c \
	daemon/model/page.c daemon/model/page.h \
	daemon/model/page_pixels.c \
	daemon/model/patch.c daemon/model/patch.h \
	daemon/model/snapshot.c daemon/model/snapshot.h
