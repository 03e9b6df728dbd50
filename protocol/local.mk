noinst_LTLIBRARIES += protocol/libprotocol.la
protocol_libprotocol_la_CPPFLAGS = $(CLIENT_CPPFLAGS)
protocol_libprotocol_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
protocol_libprotocol_la_SOURCES = \
	protocol/avif.h \
	protocol/built.c protocol/built.h \
	protocol/jpeg.h \
	protocol/match.c protocol/match.h \
	protocol/metrics.h \
	protocol/nearest.c protocol/nearest.h \
	protocol/png_rgba.h \
	protocol/profile.c protocol/profile.h \
	protocol/texture.c protocol/texture.h \
	protocol/wire.c protocol/wire.h
