daemon_libdaemon_a_SOURCES += \
	daemon/image/cicp.c daemon/image/cicp.h \
	daemon/image/colour.c daemon/image/colour.h \
	daemon/image/jpeg_segments.c daemon/image/jpeg_segments.h \
	daemon/image/orientation.c daemon/image/orientation.h \
	daemon/source/bitmap.h

check_PROGRAMS += tests/system/metadata
TESTS += tests/system/metadata
tests_system_metadata_SOURCES = tests/system/metadata.c \
	tests/system/metadata_tags.c tests/system/metadata_tags.h
tests_system_metadata_LDADD = tests/support/libaseprite.la tests/unit/libimage_fixtures.la $(SYSTEM_LINK) $(DAEMON_LINK)
