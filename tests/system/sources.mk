check_PROGRAMS += tests/system/sheets_json tests/system/worlds
TESTS += tests/system/sheets_json tests/system/worlds
tests_system_sheets_json_LDADD = $(SYSTEM_LINK)
tests_system_worlds_LDADD = $(SYSTEM_LINK)
