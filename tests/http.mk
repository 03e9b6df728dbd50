check_PROGRAMS += tests/unit/feed
TESTS += tests/unit/feed
tests_unit_feed_LDADD = $(UNIT_LINK)
