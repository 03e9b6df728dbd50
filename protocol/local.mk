noinst_LTLIBRARIES += protocol/libprotocol.la
protocol_libprotocol_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
protocol_libprotocol_la_SOURCES = \
	protocol/wire.c protocol/wire.h
