daemon_libdaemon_a_SOURCES += daemon/source/mentions.c daemon/source/mentions.h
daemon_libdaemon_a_SOURCES += daemon/project/links.c daemon/project/links.h daemon/project/paths.c \
	daemon/project/paths.h daemon/build/copies.c daemon/build/copies.h daemon/build/overview.c daemon/build/overview.h daemon/source/regions.c
check_PROGRAMS += tests/system/mentions
TESTS += tests/system/mentions
tests_system_mentions_LDADD = $(SYSTEM_LINK)
check_PROGRAMS += tests/system/overview
TESTS += tests/system/overview
tests_system_overview_LDADD = $(SYSTEM_LINK)
