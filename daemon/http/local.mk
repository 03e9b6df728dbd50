daemon_libdaemon_a_SOURCES += \
	daemon/http/access.c daemon/http/access.h \
	daemon/http/cache.c daemon/http/cache.h \
	daemon/http/connections.c daemon/http/connections.h \
	daemon/http/content_type.c daemon/http/content_type.h \
	daemon/http/context.h \
	daemon/http/costs.c daemon/http/costs.h \
	daemon/http/digests.c daemon/http/digests.h \
	daemon/http/dispatch.c daemon/http/dispatch.h \
	daemon/http/drafts.c daemon/http/drafts.h \
	daemon/http/edits.c daemon/http/edits.h \
	daemon/http/feed.c daemon/http/feed.h \
	daemon/http/formats.c daemon/http/formats.h \
	daemon/http/invitation.c daemon/http/invitation.h \
	daemon/http/library.h \
	daemon/http/lag.c daemon/http/lag.h \
	daemon/http/listener.c daemon/http/listener.h \
	daemon/http/manifests.c daemon/http/manifests.h \
	daemon/http/metrics.c daemon/http/metrics.h \
	daemon/http/qr.c daemon/http/qr.h \
	daemon/http/refusal.c daemon/http/refusal.h \
	daemon/http/reply.c daemon/http/reply.h \
	daemon/http/request.c daemon/http/request.h \
	daemon/http/response.c daemon/http/response.h \
	daemon/http/routes.c daemon/http/routes.h \
	daemon/http/server.c daemon/http/server.h \
	daemon/http/shipped.c daemon/http/shipped.h \
	daemon/http/status.c daemon/http/status.h \
	daemon/http/streams.c daemon/http/streams.h \
	daemon/http/ticket.c daemon/http/ticket.h \
	daemon/http/token.c daemon/http/token.h \
	daemon/http/trial.c daemon/http/trial.h \
	daemon/http/web.c daemon/http/web.h \
	protocol/token.h

# A file that is listed here is built into the daemon, and served at /NAME.
WEB_FILES = \
	$(BROWSER_MODULE) \
	daemon/http/web/address.js \
	daemon/http/web/base.css \
	daemon/http/web/camera.js \
	daemon/http/web/compare.js \
	daemon/http/web/connect.js \
	daemon/http/web/costs.js \
	daemon/http/web/copy.js \
	daemon/http/web/devices.js \
	daemon/http/web/differences.js \
	daemon/http/web/dom.js \
	daemon/http/web/drafts.js \
	daemon/http/web/editor/draft.js \
	daemon/http/web/editor/editor.css \
	daemon/http/web/editor/edits.js \
	daemon/http/web/editor/fields.js \
	daemon/http/web/editor/handle.js \
	daemon/http/web/editor/panel.js \
	daemon/http/web/editor/saving.js \
	daemon/http/web/editor/snap.js \
	daemon/http/web/editor/stage.js \
	daemon/http/web/editor/stretch.js \
	daemon/http/web/editor/subject.js \
	daemon/http/web/fate.js \
	daemon/http/web/feed.js \
	daemon/http/web/files.js \
	daemon/http/web/gestures.js \
	daemon/http/web/icon.svg \
	daemon/http/web/index.html \
	daemon/http/web/inspector.js \
	daemon/http/web/journal.js \
	daemon/http/web/layout.css \
	daemon/http/web/link.js \
	daemon/http/web/list.js \
	daemon/http/web/live.js \
	daemon/http/web/main.js \
	daemon/http/web/marks.js \
	daemon/http/web/mesh.js \
	daemon/http/web/panels.css \
	daemon/http/web/phone.js \
	daemon/http/web/player.js \
	daemon/http/web/picker.js \
	daemon/http/web/problems.js \
	daemon/http/web/reachable.js \
	daemon/http/web/requests.js \
	daemon/http/web/search.js \
	daemon/http/web/shell.js \
	daemon/http/web/shipped.js \
	daemon/http/web/sprite.js \
	daemon/http/web/store.js \
	daemon/http/web/token.css \
	daemon/http/web/table.js \
	daemon/http/web/tables.css \
	daemon/http/web/token.js \
	daemon/http/web/units.js \
	daemon/http/web/viewer.js \
	daemon/http/web/welcome.js

nodist_daemon_libdaemon_a_SOURCES = daemon/http/web_files.c
EXTRA_DIST += daemon/http/embed.sh $(WEB_FILES)
CLEANFILES += daemon/http/web_files.c

daemon/http/web_files.c: daemon/http/embed.sh daemon/http/local.mk client/web/local.mk $(WEB_FILES)
	$(AM_V_GEN)$(MKDIR_P) daemon/http && \
	$(SHELL) $(srcdir)/daemon/http/embed.sh $(srcdir) \
		$(WEB_FILES) >$@.tmp && mv $@.tmp $@
