# With tests/love, which shares their stage.
STAGE = tests/snippets/poses.h tests/snippets/stage.c tests/snippets/stage.h

check_PROGRAMS += tests/love/love tests/snippets/engines
TESTS += tests/love/love tests/snippets/engines
tests_love_love_SOURCES = tests/love/love.c $(STAGE)
tests_love_love_LDADD = $(SYSTEM_LINK)
tests_snippets_engines_SOURCES = tests/snippets/engines.c $(STAGE)
tests_snippets_engines_LDADD = $(SYSTEM_LINK)
EXTRA_DIST += \
	docs/engines.md \
	tests/love/calls.lua \
	tests/love/conf.lua \
	tests/love/declarations.lua \
	tests/love/scene.lua \
	tests/snippets/game.in
