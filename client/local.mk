lib_LTLIBRARIES += client/libatlasd.la
include_HEADERS = client/atlasd.h
pkgconfig_DATA = client/atlasd.pc
EXTRA_DIST += client/CMakeLists.txt
# CMakeLists.txt and etc/release/client/generate.js read these lists too.
client_libatlasd_la_SOURCES = client/client.c
include client/io/local.mk
include client/decode/local.mk
include client/model/local.mk
include client/net/local.mk
include client/game/local.mk
include client/web/local.mk
# Not AM_CPPFLAGS: the client must do without the daemon's headers and without GNU extensions.
CLIENT_CPPFLAGS = -D_POSIX_C_SOURCE=200809L -D_DARWIN_C_SOURCE -I$(srcdir) $(CLIENT_CFLAGS)
client_libatlasd_la_CPPFLAGS = $(CLIENT_CPPFLAGS) -DATLASD_BUILDING $(CURL_CFLAGS)
client_libatlasd_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
client_libatlasd_la_LDFLAGS = -no-undefined -version-info 1:0:0
client_libatlasd_la_LIBADD = client/libio.la protocol/libprotocol.la $(CLIENT_LIBS)

# Apart, since atlasctl uses it too, and a shared libatlasd does not export it.
noinst_LTLIBRARIES += client/libio.la
client_libio_la_CPPFLAGS = $(client_libatlasd_la_CPPFLAGS)
client_libio_la_CFLAGS = $(client_libatlasd_la_CFLAGS)

if NETWORK
bin_PROGRAMS += client/atlasctl
endif
client_atlasctl_SOURCES = \
	client/ctl/ask.c \
	client/ctl/atlasctl.h \
	client/ctl/explain.c \
	client/ctl/get.c \
	client/ctl/ls.c \
	client/ctl/ls_atlases.c \
	client/ctl/main.c \
	client/ctl/mirror.c client/ctl/mirror.h \
	client/ctl/print.c \
	client/ctl/probe.c \
	client/ctl/pull.c \
	client/ctl/status.c \
	client/ctl/stop.c \
	client/ctl/system.h \
	client/ctl/token.c \
	client/ctl/watch.c
if OS_WINDOWS
client_atlasctl_SOURCES += client/ctl/processes_windows.c client/ctl/system_windows.c
else
client_atlasctl_SOURCES += client/ctl/processes_posix.c client/ctl/system_posix.c
endif
client_atlasctl_CPPFLAGS = $(CLIENT_CPPFLAGS)
# A real program in the build tree, which starts at once, rather than libtool's wrapper script.
client_atlasctl_LDFLAGS = -static
client_atlasctl_LDADD = client/libatlasd.la client/libio.la protocol/libprotocol.la $(CLIENT_LIBS) \
	$(RESOURCES)
EXTRA_client_atlasctl_DEPENDENCIES = $(RESOURCES)
EXTRA_DIST += docs/client.md
