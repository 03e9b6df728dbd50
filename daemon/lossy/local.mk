daemon_libdaemon_a_SOURCES += \
	daemon/lossy/cells.c daemon/lossy/cells.h \
	daemon/lossy/cluster.c daemon/lossy/cluster.h \
	daemon/lossy/fidelity.c daemon/lossy/fidelity.h \
	daemon/lossy/fit.c daemon/lossy/fit.h \
	daemon/lossy/fringe.c daemon/lossy/fringe.h \
	daemon/lossy/hidden.c daemon/lossy/hidden.h \
	daemon/lossy/ladder.c daemon/lossy/ladder.h \
	daemon/lossy/leak.c daemon/lossy/leak.h \
	daemon/lossy/palette.c daemon/lossy/palette.h \
	daemon/lossy/quantise.c daemon/lossy/quantise.h \
	daemon/lossy/remap.c daemon/lossy/remap.h \
	daemon/lossy/rounding.c daemon/lossy/rounding.h \
	daemon/lossy/sample.c daemon/lossy/sample.h \
	daemon/lossy/search.c daemon/lossy/search.h \
	daemon/lossy/slopes.c daemon/lossy/slopes.h \
	daemon/lossy/trial.c daemon/lossy/trial.h
