daemon_libdaemon_a_SOURCES += \
	daemon/http/cache.c daemon/http/cache.h \
	daemon/http/formats.c daemon/http/formats.h \
	daemon/http/listener.c daemon/http/listener.h \
	daemon/http/manifests.c daemon/http/manifests.h \
	daemon/http/reply.c daemon/http/reply.h \
	daemon/http/request.c daemon/http/request.h \
	daemon/http/routes.c daemon/http/routes.h \
	daemon/http/server.c daemon/http/server.h \
	daemon/http/status.c daemon/http/status.h \
	daemon/http/streams.c daemon/http/streams.h
