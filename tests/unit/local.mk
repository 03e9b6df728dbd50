UNIT_LINK = tests/support/libsupport.la $(DAEMON_LINK) $(CHECK_LIBS)

check_PROGRAMS += tests/unit/map
TESTS += tests/unit/map
tests_unit_map_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/watch
TESTS += tests/unit/watch
tests_unit_watch_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)
tests_unit_watch_LDFLAGS = -Wl,--wrap=inotify_add_watch,--wrap=fstatfs
