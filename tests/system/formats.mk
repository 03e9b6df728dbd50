check_PROGRAMS += tests/system/formats_files tests/system/formats_sizes
TESTS += tests/system/formats_files tests/system/formats_sizes
tests_system_formats_files_SOURCES = tests/system/formats_files.c $(FORMAT_READERS)
tests_system_formats_files_LDADD = $(SYSTEM_LINK) $(DAEMON_LIBS)
tests_system_formats_sizes_SOURCES = tests/system/formats_sizes.c $(FORMAT_READERS)
tests_system_formats_sizes_LDADD = $(SYSTEM_LINK) $(DAEMON_LIBS)
