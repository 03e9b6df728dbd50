daemon_libdaemon_a_SOURCES += \
	daemon/atlas/cells.h \
	daemon/atlas/compose.c daemon/atlas/compose.h \
	daemon/atlas/groups.c daemon/atlas/groups.h \
	daemon/atlas/layout.c daemon/atlas/layout.h \
	daemon/atlas/pack.c daemon/atlas/pack.h \
	daemon/atlas/place.h \
	daemon/atlas/search.c daemon/atlas/search.h \
	daemon/atlas/shelves.c daemon/atlas/shelves.h \
	daemon/atlas/slot.c daemon/atlas/slot.h \
	daemon/atlas/space.c daemon/atlas/space.h \
	daemon/atlas/stock.c daemon/atlas/stock.h \
	daemon/atlas/stream.c
