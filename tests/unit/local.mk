UNIT_LINK = tests/support/libsupport.la $(DAEMON_LINK) $(CHECK_LIBS)

check_PROGRAMS += tests/unit/map
TESTS += tests/unit/map
tests_unit_map_LDADD = $(UNIT_LINK)
