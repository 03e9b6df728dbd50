# These reach inside libatlasd, so they link it statically.
CLIENT_CLOCK = tests/system/client_clock.c tests/system/client_clock.h
tests_system_client_outages_SOURCES += $(CLIENT_CLOCK)
tests_system_client_outages_LDFLAGS = -static

CLIENT_SOURCE = tests/unit/client_source.c tests/unit/client_source.h $(CLIENT_CLOCK)
CLIENT_SOURCE_FLAGS = -static \
	-Wl,--wrap=atlasd_http_open,--wrap=atlasd_thread_start,--wrap=atlasd_thread_join
check_PROGRAMS += tests/unit/client_model tests/unit/client_sizes
TESTS += tests/unit/client_model tests/unit/client_sizes
tests_unit_client_model_SOURCES = tests/unit/client_model.c $(CLIENT_SOURCE)
tests_unit_client_model_LDFLAGS = $(CLIENT_SOURCE_FLAGS)
tests_unit_client_model_LDADD = client/libatlasd.la $(SYSTEM_LINK)
tests_unit_client_sizes_SOURCES = tests/unit/client_sizes.c $(CLIENT_SOURCE)
tests_unit_client_sizes_LDFLAGS = $(CLIENT_SOURCE_FLAGS)
tests_unit_client_sizes_LDADD = client/libatlasd.la $(SYSTEM_LINK)

