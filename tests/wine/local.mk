# `etc/run wine` runs these, from Linux.
WINE_TESTS = tests/wine/games tests/wine/saves tests/wine/commands tests/wine/paths
if OS_WINDOWS
check_PROGRAMS += tests/wine/windows/saver
else
check_PROGRAMS += $(WINE_TESTS) tests/wine/unit
endif
EXTRA_DIST += tests/wine/puppet.c tests/wine/bin/atlasd tests/wine/bin/atlasctl

PIPED = tests/wine/piped.c tests/wine/piped.h
SAVER = tests/wine/saver.c tests/wine/saver.h $(PIPED)

tests_wine_games_SOURCES = tests/wine/games.c tests/wine/player.c tests/wine/player.h $(PIPED) \
	$(EDITS) tests/system/client_link.c tests/system/client_link.h
tests_wine_games_LDADD = $(GAME_LINK)
tests_wine_saves_SOURCES = tests/wine/saves.c $(SAVER) $(EDITS) $(CLEAN_BUILD)
tests_wine_saves_LDADD = $(SYSTEM_LINK)
tests_wine_commands_LDADD = $(SYSTEM_LINK)
tests_wine_paths_LDADD = $(SYSTEM_LINK)

tests_wine_unit_SOURCES = tests/wine/unit.c $(PIPED)
tests_wine_unit_LDADD = $(GPU_LINK) protocol/libprotocol.la $(SYSTEM_LINK)
