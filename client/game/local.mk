client_libatlasd_la_SOURCES += \
	client/game/animations.c client/game/animations.h \
	client/game/apply.c client/game/apply.h \
	client/game/batch.c \
	client/game/cache.c client/game/cache.h \
	client/game/characters.c client/game/characters.h \
	client/game/files.c client/game/files.h \
	client/game/fonts.c client/game/fonts.h \
	client/game/game.c client/game/game.h \
	client/game/loads.c client/game/loads.h \
	client/game/placeholder.c client/game/placeholder.h \
	client/game/quads.c client/game/quads.h \
	client/game/sprites.c client/game/sprites.h \
	client/game/typeset.c \
	client/game/upload.c client/game/upload.h
