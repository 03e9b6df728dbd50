daemon_libdaemon_a_SOURCES += \
	daemon/export/fence.c daemon/export/fence.h \
	daemon/http/peer.c daemon/http/peer.h
daemon_atlasd_SOURCES += \
	daemon/command/config_search.c daemon/command/config_search.h \
	daemon/command/placement.c daemon/command/placement.h \
	daemon/command/stores.c daemon/command/stores.h

check_PROGRAMS += tests/system/config_search tests/system/placement tests/system/random_places
TESTS += tests/system/config_search tests/system/placement tests/system/random_places
tests_system_config_search_LDADD = $(SYSTEM_LINK)
tests_system_placement_LDADD = $(SYSTEM_LINK)
tests_system_random_places_LDADD = $(SYSTEM_LINK)
