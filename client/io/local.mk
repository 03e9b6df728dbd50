client_libio_la_SOURCES = \
	client/io/ascii.h \
	client/io/ask.c client/io/ask.h \
	client/io/built.c client/io/built.h \
	client/io/cache_folder.c client/io/cache_folder.h \
	client/io/carrier.c client/io/carrier.h \
	client/io/clock.c client/io/clock.h \
	client/io/curl_loader.h \
	client/io/dial.c client/io/dial.h \
	client/io/disk_cache.c client/io/disk_cache.h \
	client/io/events.c client/io/events.h \
	client/io/folder.c client/io/folder.h \
	client/io/host.c client/io/host.h \
	client/io/http.c client/io/http.h \
	client/io/http_parser.c client/io/http_parser.h \
	client/io/https.c \
	client/io/json.h \
	client/io/plain.c \
	client/io/proxy.c client/io/proxy.h \
	client/io/relay.c client/io/relay.h \
	client/io/request_head.c client/io/request_head.h \
	client/io/routes.c client/io/routes.h \
	client/io/sized.h \
	client/io/socket.c client/io/socket.h \
	client/io/source.c client/io/source.h \
	client/io/stall.c client/io/stall.h \
	client/io/support.h \
	client/io/system.c client/io/system.h \
	client/io/system_posix.c \
	client/io/system_windows.c \
	client/io/text.c client/io/text.h \
	client/io/thread.h \
	client/io/thread_none.c \
	client/io/thread_posix.c \
	client/io/thread_windows.c \
	client/io/transport.c client/io/transport.h \
	client/io/url.c client/io/url.h \
	client/io/win32.h
