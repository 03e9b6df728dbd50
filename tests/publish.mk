check_PROGRAMS += tests/unit/change tests/unit/channel
TESTS += tests/unit/change tests/unit/channel
tests_unit_change_LDADD = $(UNIT_LINK)
tests_unit_channel_LDADD = $(UNIT_LINK)
