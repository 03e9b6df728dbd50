daemon_libdaemon_a_SOURCES += \
	daemon/publish/channel.c daemon/publish/channel.h \
	daemon/publish/describe.c daemon/publish/describe.h \
	daemon/publish/explain.c daemon/publish/explain.h \
	daemon/publish/manifest.c daemon/publish/manifest.h \
	daemon/publish/objects.c daemon/publish/objects.h \
	daemon/publish/publish.c daemon/publish/publish.h \
	daemon/publish/text.c daemon/publish/text.h \
	daemon/publish/whole_file.c daemon/publish/whole_file.h
