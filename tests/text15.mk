check_PROGRAMS += tests/system/client_pictures tests/system/client_text
TESTS += tests/system/client_pictures tests/system/client_text
tests_system_client_pictures_LDADD = $(GAME_LINK) -lm
tests_system_client_text_LDADD = $(GAME_LINK) -lm
