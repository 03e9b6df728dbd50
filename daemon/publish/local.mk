daemon_libdaemon_a_SOURCES += \
	daemon/publish/byte_cache.c daemon/publish/byte_cache.h \
	daemon/publish/channel.c daemon/publish/channel.h \
	daemon/publish/content.c daemon/publish/content.h \
	daemon/publish/describe.c daemon/publish/describe.h \
	daemon/publish/edits.c daemon/publish/edits.h \
	daemon/publish/event.c daemon/publish/event.h \
	daemon/publish/explain.c daemon/publish/explain.h \
	daemon/publish/manifest.c daemon/publish/manifest.h \
	daemon/publish/objects.c daemon/publish/objects.h \
	daemon/publish/publish.c daemon/publish/publish.h \
	daemon/publish/text.c daemon/publish/text.h \
	daemon/publish/verdict.c daemon/publish/verdict.h \
	daemon/publish/whole_file.c daemon/publish/whole_file.h
