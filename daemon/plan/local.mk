daemon_libdaemon_a_SOURCES += \
	daemon/plan/asset.h \
	daemon/plan/copies.c daemon/plan/copies.h \
	daemon/plan/fit.c daemon/plan/fit.h \
	daemon/plan/linked.c daemon/plan/linked.h \
	daemon/plan/maps.c \
	daemon/plan/maps.h \
	daemon/plan/marks.c daemon/plan/marks.h \
	daemon/plan/plan.c daemon/plan/plan.h \
	daemon/plan/recipe.c daemon/plan/recipe.h \
	daemon/plan/skins.c daemon/plan/skins.h \
	daemon/plan/texturing.c daemon/plan/texturing.h
