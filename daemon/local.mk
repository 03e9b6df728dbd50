# Everything but the commands, so that unit tests link the very code that the daemon runs.
noinst_LIBRARIES = daemon/libdaemon.a
daemon_libdaemon_a_SOURCES =
DAEMON_LINK = daemon/libdaemon.a protocol/libprotocol.la $(DAEMON_LIBS) -lm

include daemon/base/local.mk
include daemon/image/local.mk
include daemon/project/local.mk
include daemon/source/local.mk
include daemon/watch/local.mk
include daemon/atlas/local.mk
include daemon/store/local.mk
include daemon/build/local.mk
include daemon/export/local.mk
include daemon/http/local.mk

bin_PROGRAMS += daemon/atlasd
daemon_atlasd_LDADD = $(DAEMON_LINK) $(SYSTEMD_LIBS)
daemon_atlasd_SOURCES = \
	daemon/command/background.c daemon/command/background.h \
	daemon/command/build.c \
	daemon/command/command.h \
	daemon/command/last_build.c daemon/command/last_build.h \
	daemon/command/main.c \
	daemon/command/reload.c daemon/command/reload.h \
	daemon/command/serve.c \
	daemon/command/settings.c \
	daemon/command/signals.c daemon/command/signals.h \
	daemon/command/verify.c
