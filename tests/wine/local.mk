# `etc/run wine` runs this one.
check_PROGRAMS += tests/wine/games
tests_wine_games_SOURCES = tests/wine/games.c tests/wine/player.c tests/wine/player.h $(EDITS) \
	tests/system/client_link.c tests/system/client_link.h
tests_wine_games_LDADD = $(GAME_LINK)
EXTRA_DIST += tests/wine/puppet.c
