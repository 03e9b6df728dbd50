check_PROGRAMS += tests/system/slow_files
TESTS += tests/system/slow_files
tests_system_slow_files_LDADD = $(SYSTEM_LINK)
