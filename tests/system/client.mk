check_PROGRAMS += tests/system/client_files tests/system/client_outages
TESTS += tests/system/client_files tests/system/client_outages
tests_system_client_files_LDADD = $(GAME_LINK)
tests_system_client_outages_SOURCES = tests/system/client_outages.c $(EDITS) \
	tests/system/client_link.c tests/system/client_link.h
tests_system_client_outages_LDADD = $(GAME_LINK)
