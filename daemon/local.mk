# Everything but the commands, so that unit tests link the very code that the daemon runs.
noinst_LIBRARIES = daemon/libdaemon.a
daemon_libdaemon_a_SOURCES =
DAEMON_LINK = daemon/libdaemon.a daemon/libos.a protocol/libprotocol.la $(DAEMON_LIBS) -lm

include daemon/os/local.mk
include daemon/base/local.mk
include daemon/image/local.mk
include daemon/codec/local.mk
include daemon/texture/local.mk
include daemon/lossy/local.mk
include daemon/project/local.mk
include daemon/source/local.mk
include daemon/import/local.mk
include daemon/watch/local.mk
include daemon/atlas/local.mk
include daemon/store/local.mk
include daemon/intake/local.mk
include daemon/plan/local.mk
include daemon/render/local.mk
include daemon/model/local.mk
include daemon/arrange/local.mk
include daemon/publish/local.mk
include daemon/cost/local.mk
include daemon/engine/local.mk
include daemon/export/local.mk
include daemon/http/local.mk

bin_PROGRAMS += daemon/atlasd
daemon_atlasd_LDADD = $(DAEMON_LINK) $(SYSTEMD_LIBS) $(RESOURCES)
EXTRA_daemon_atlasd_DEPENDENCIES = $(RESOURCES)
include daemon/command/local.mk
