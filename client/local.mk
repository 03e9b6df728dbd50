lib_LTLIBRARIES += client/libatlasd.la
include_HEADERS = client/atlasd.h
pkgconfig_DATA = client/atlasd.pc
EXTRA_DIST += client/CMakeLists.txt
# CMakeLists.txt reads this list too.
client_libatlasd_la_SOURCES = \
	client/client.c \
	client/io/ask.c \
	client/io/built.c client/io/built.h \
	client/io/cache_folder.c client/io/cache_folder.h \
	client/io/clock.c client/io/clock.h \
	client/io/disk_cache.c client/io/disk_cache.h \
	client/io/events.c client/io/events.h \
	client/io/folder.c client/io/folder.h \
	client/io/http.c client/io/http.h \
	client/io/json.h \
	client/io/loopback.h \
	client/io/relay.c client/io/relay.h \
	client/io/routes.c client/io/routes.h \
	client/io/sized.h \
	client/io/source.c client/io/source.h \
	client/io/stall.c client/io/stall.h \
	client/io/system.c client/io/system.h \
	client/io/text.c client/io/text.h \
	client/io/thread.c client/io/thread.h \
	client/io/transport.c client/io/transport.h \
	client/decode/containers.c client/decode/containers.h \
	client/decode/pictures.c client/decode/pictures.h \
	client/decode/pool.c client/decode/pool.h \
	client/decode/raw.c client/decode/raw.h \
	client/decode/shape.c client/decode/shape.h \
	client/decode/texels.c client/decode/texels.h \
	client/decode/workers.c client/decode/workers.h \
	client/model/handles.c client/model/handles.h \
	client/model/mailbox.c client/model/mailbox.h \
	client/model/revision.c client/model/revision.h \
	client/model/update.c client/model/update.h \
	client/net/diff.c client/net/diff.h \
	client/net/diff_files.c client/net/diff_files.h \
	client/net/diff_frames.c client/net/diff_frames.h \
	client/net/diff_state.h \
	client/net/downloads.c client/net/downloads.h \
	client/net/hold_back.c client/net/hold_back.h \
	client/net/replies.c client/net/replies.h \
	client/net/reporter.c client/net/reporter.h \
	client/net/session.c client/net/session.h \
	client/net/session_state.h \
	client/net/sync.c client/net/sync.h \
	client/net/wanted.c client/net/wanted.h \
	client/game/animations.c client/game/animations.h \
	client/game/apply.c client/game/apply.h \
	client/game/batch.c \
	client/game/cache.c client/game/cache.h \
	client/game/files.c client/game/files.h \
	client/game/game.c client/game/game.h \
	client/game/loads.c client/game/loads.h \
	client/game/placeholder.c client/game/placeholder.h \
	client/game/quads.c client/game/quads.h \
	client/game/sprites.c client/game/sprites.h \
	client/game/upload.c client/game/upload.h
# Not AM_CPPFLAGS: the client must do without the daemon's headers and without GNU extensions.
CLIENT_CPPFLAGS = -D_POSIX_C_SOURCE=200809L -I$(srcdir) $(CLIENT_CFLAGS)
client_libatlasd_la_CPPFLAGS = $(CLIENT_CPPFLAGS) -DATLASD_BUILDING
client_libatlasd_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
client_libatlasd_la_LDFLAGS = -no-undefined -version-info 1:0:0
client_libatlasd_la_LIBADD = protocol/libprotocol.la $(CLIENT_LIBS)

if NETWORK
bin_PROGRAMS += client/atlasctl
endif
client_atlasctl_SOURCES = \
	client/ctl/ask.c \
	client/ctl/atlasctl.h \
	client/ctl/explain.c \
	client/ctl/files.h \
	client/ctl/get.c \
	client/ctl/ls.c \
	client/ctl/main.c \
	client/ctl/mirror.c client/ctl/mirror.h \
	client/ctl/port.c \
	client/ctl/print.c \
	client/ctl/probe.c \
	client/ctl/pull.c \
	client/ctl/status.c \
	client/ctl/stop.c \
	client/ctl/token.c \
	client/ctl/watch.c
# A shared libatlasd does not export these helpers.
client_atlasctl_SOURCES += client/io/clock.c client/io/system.c client/io/text.c
client_atlasctl_CPPFLAGS = $(CLIENT_CPPFLAGS)
# A real program in the build tree, which starts at once, rather than libtool's wrapper script.
client_atlasctl_LDFLAGS = -static
client_atlasctl_LDADD = client/libatlasd.la protocol/libprotocol.la $(CLIENT_LIBS)
EXTRA_DIST += docs/client.md
