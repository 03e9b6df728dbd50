# These reach inside libatlasd, so they link it statically.
check_PROGRAMS += tests/unit/client_http tests/system/client_sockets
TESTS += tests/unit/client_http tests/system/client_sockets
tests_unit_client_http_LDFLAGS = -static
tests_unit_client_http_LDADD = client/libatlasd.la $(SYSTEM_LINK)
tests_system_client_sockets_LDFLAGS = -static -Wl,--wrap=getaddrinfo
tests_system_client_sockets_LDADD = client/libatlasd.la $(SYSTEM_LINK)

# `etc/run wine` runs this one.
check_PROGRAMS += tests/wine/games
tests_wine_games_SOURCES = tests/wine/games.c tests/wine/player.c tests/wine/player.h $(EDITS) \
	tests/system/client_link.c tests/system/client_link.h
tests_wine_games_LDADD = $(GAME_LINK)
EXTRA_DIST += tests/wine/puppet.c
EXTRA_DIST += tests/fuzz/http.c
