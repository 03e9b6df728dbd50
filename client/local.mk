lib_LTLIBRARIES += client/libatlasd.la
include_HEADERS = client/atlasd.h
pkgconfig_DATA = client/atlasd.pc
EXTRA_DIST += client/CMakeLists.txt
# CMakeLists.txt reads this list too.
client_libatlasd_la_SOURCES = \
	client/animations.c \
	client/ask.c \
	client/batch.c \
	client/built.c \
	client/cache.c client/cache.h \
	client/client.c client/client.h \
	client/containers.c client/containers.h \
	client/crew.c client/crew.h \
	client/disk_cache.c \
	client/document.c client/document.h \
	client/downloads.c client/downloads.h \
	client/events.c client/events.h \
	client/files.c client/files.h \
	client/folder.c \
	client/handles.c client/handles.h \
	client/http.c \
	client/layer.c client/layer.h \
	client/layout.c client/layout.h \
	client/loads.c \
	client/loopback.h \
	client/mailbox.c client/mailbox.h \
	client/placeholder.c \
	client/pictures.c client/pictures.h \
	client/plan.c client/plan.h \
	client/plan_frames.c client/planning.h \
	client/plan_files.c \
	client/plan_hold_back.c \
	client/plan_loads.c \
	client/quads.c \
	client/reporter.c client/reporter.h \
	client/revision.c client/revision.h \
	client/routes.c client/routes.h \
	client/session.c client/session.h \
	client/session_replies.c client/session_state.h \
	client/session_sync.c \
	client/spares.c client/spares.h \
	client/sprites.c client/sprites.h \
	client/shelf.c client/shelf.h \
	client/support.c client/support.h \
	client/texels.c client/texels.h \
	client/transport.c client/transport.h \
	client/update.c client/update.h \
	client/upload.c client/upload.h
# Not AM_CPPFLAGS: the client must do without the daemon's headers and without GNU extensions.
CLIENT_CPPFLAGS = -D_POSIX_C_SOURCE=200809L -I$(srcdir) $(CLIENT_CFLAGS)
# _DEFAULT_SOURCE is for madvise, where there is one.
client_libatlasd_la_CPPFLAGS = $(CLIENT_CPPFLAGS) -DATLASD_BUILDING -D_DEFAULT_SOURCE
client_libatlasd_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
client_libatlasd_la_LDFLAGS = -no-undefined -version-info 0:0:0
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
	client/ctl/print.c \
	client/ctl/probe.c \
	client/ctl/pull.c \
	client/ctl/status.c \
	client/ctl/stop.c \
	client/ctl/token.c \
	client/ctl/watch.c
# A shared libatlasd does not export these helpers.
client_atlasctl_SOURCES += client/support.c
client_atlasctl_CPPFLAGS = $(CLIENT_CPPFLAGS)
# A real program in the build tree, which starts at once, rather than libtool's wrapper script.
client_atlasctl_LDFLAGS = -static
client_atlasctl_LDADD = client/libatlasd.la protocol/libprotocol.la $(CLIENT_LIBS)
EXTRA_DIST += docs/client.md
