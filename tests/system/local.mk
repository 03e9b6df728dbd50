check_PROGRAMS += tests/system/atlases
TESTS += tests/system/atlases
tests_system_atlases_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/build
TESTS += tests/system/build
tests_system_build_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/corpus
TESTS += tests/system/corpus
tests_system_corpus_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/errors
TESTS += tests/system/errors
tests_system_errors_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/http
TESTS += tests/system/http
tests_system_http_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/saving
TESTS += tests/system/saving
tests_system_saving_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/store
TESTS += tests/system/store
tests_system_store_LDADD = $(SYSTEM_LINK)
