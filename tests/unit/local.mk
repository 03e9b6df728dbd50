UNIT_LINK = tests/support/libsupport.la $(DAEMON_LINK) $(CHECK_LIBS)

check_PROGRAMS += tests/unit/map
TESTS += tests/unit/map
tests_unit_map_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/glob
TESTS += tests/unit/glob
tests_unit_glob_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/abandon
TESTS += tests/unit/abandon
tests_unit_abandon_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/rule_index
TESTS += tests/unit/rule_index
tests_unit_rule_index_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/pool
TESTS += tests/unit/pool
tests_unit_pool_LDADD = $(UNIT_LINK)

# They stand in for parts of inotify.
if OS_LINUX
check_PROGRAMS += tests/unit/watch tests/unit/watch_links
TESTS += tests/unit/watch tests/unit/watch_links
WATCHER = tests/support/watcher.c tests/support/watcher.h
tests_unit_watch_links_SOURCES = tests/unit/watch_links.c $(WATCHER)
tests_unit_watch_links_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)
tests_unit_watch_SOURCES = tests/unit/watch.c $(WATCHER)
tests_unit_watch_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)
tests_unit_watch_LDFLAGS = -Wl,--wrap=inotify_add_watch,--wrap=fstatfs
check_PROGRAMS += tests/unit/watch_polling
TESTS += tests/unit/watch_polling
tests_unit_watch_polling_SOURCES = tests/unit/watch_polling.c $(WATCHER)
tests_unit_watch_polling_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)
tests_unit_watch_polling_LDFLAGS = -Wl,--wrap=fs_info_at,--wrap=fs_info_again,--wrap=thread_cpu_time
endif

IMAGE_TESTS = tests/unit/image_encode tests/unit/image_jpeg tests/unit/image_png \
	tests/unit/image_redraw tests/unit/image_resample tests/unit/image_sprite
check_PROGRAMS += $(IMAGE_TESTS)
TESTS += $(IMAGE_TESTS)
check_LTLIBRARIES += tests/unit/libimage_fixtures.la
tests_unit_libimage_fixtures_la_SOURCES = tests/unit/image_fixtures.c tests/unit/image_fixtures.h
IMAGE_LINK = tests/unit/libimage_fixtures.la $(UNIT_LINK)
tests_unit_image_encode_LDADD = $(IMAGE_LINK)
tests_unit_image_jpeg_LDADD = $(IMAGE_LINK)
tests_unit_image_png_LDADD = $(SYSTEM_LINK) $(IMAGE_LINK)
tests_unit_image_redraw_LDADD = $(IMAGE_LINK)
tests_unit_image_resample_LDADD = $(IMAGE_LINK)
tests_unit_image_sprite_LDADD = $(IMAGE_LINK)

check_PROGRAMS += tests/unit/image_outline
TESTS += tests/unit/image_outline
tests_unit_image_outline_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/quantise
TESTS += tests/unit/quantise
tests_unit_quantise_LDADD = $(IMAGE_LINK)

check_PROGRAMS += tests/unit/image_etc
TESTS += tests/unit/image_etc
tests_unit_image_etc_LDADD = $(GPU_LINK) $(IMAGE_LINK)

check_PROGRAMS += tests/unit/image_texture
TESTS += tests/unit/image_texture
tests_unit_image_texture_LDADD = $(GPU_LINK) $(SYSTEM_LINK) $(IMAGE_LINK)

check_PROGRAMS += tests/unit/lossy_search
TESTS += tests/unit/lossy_search
tests_unit_lossy_search_LDADD = $(IMAGE_LINK)

check_PROGRAMS += tests/unit/image_unpack
TESTS += tests/unit/image_unpack
tests_unit_image_unpack_LDADD = $(GPU_LINK) $(IMAGE_LINK)

PLACING = tests/unit/placing.c tests/unit/placing.h

check_PROGRAMS += tests/unit/pack
TESTS += tests/unit/pack
tests_unit_pack_SOURCES = tests/unit/pack.c $(PLACING)
tests_unit_pack_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/layout
TESTS += tests/unit/layout
tests_unit_layout_SOURCES = tests/unit/layout.c $(PLACING)
tests_unit_layout_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/compose
TESTS += tests/unit/compose
tests_unit_compose_SOURCES = tests/unit/compose.c $(PLACING)
tests_unit_compose_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/profile
TESTS += tests/unit/profile
tests_unit_profile_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)

check_PROGRAMS += tests/unit/wire
TESTS += tests/unit/wire
tests_unit_wire_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/xml
TESTS += tests/unit/xml
tests_unit_xml_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/image_pvrtc
TESTS += tests/unit/image_pvrtc
tests_unit_image_pvrtc_LDADD = $(IMAGE_LINK) -lm

check_PROGRAMS += tests/unit/os tests/unit/store_race
TESTS += tests/unit/os tests/unit/store_race
tests_unit_os_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)
tests_unit_store_race_LDADD = $(UNIT_LINK)
tests_unit_store_race_LDFLAGS = -Wl,--wrap=fs_rename

if OS_LINUX
check_PROGRAMS += tests/unit/cgroup
TESTS += tests/unit/cgroup
tests_unit_cgroup_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)
endif

check_PROGRAMS += tests/unit/change tests/unit/channel
TESTS += tests/unit/change tests/unit/channel
tests_unit_change_LDADD = $(UNIT_LINK)
tests_unit_channel_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/feed
TESTS += tests/unit/feed
tests_unit_feed_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/plan tests/unit/arrange
TESTS += tests/unit/plan tests/unit/arrange
PLANNED = tests/unit/planned.c tests/unit/planned.h
tests_unit_plan_SOURCES = tests/unit/plan.c $(PLANNED)
tests_unit_plan_LDADD = $(UNIT_LINK)
tests_unit_arrange_SOURCES = tests/unit/arrange.c $(PLANNED)
tests_unit_arrange_LDADD = $(UNIT_LINK)

check_PROGRAMS += tests/unit/intake
TESTS += tests/unit/intake
tests_unit_intake_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)

check_PROGRAMS += tests/unit/compositor
TESTS += tests/unit/compositor
tests_unit_compositor_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)

check_PROGRAMS += tests/unit/inspection
TESTS += tests/unit/inspection
tests_unit_inspection_LDADD = tests/support/libaseprite.la $(SYSTEM_LINK) $(UNIT_LINK)

# These reach inside libatlasd, so they link it statically.
CLIENT_CLOCK = tests/system/client_clock.c tests/system/client_clock.h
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

check_PROGRAMS += tests/unit/client_http
TESTS += tests/unit/client_http
tests_unit_client_http_LDFLAGS = -static
tests_unit_client_http_LDADD = client/libatlasd.la $(SYSTEM_LINK)

check_PROGRAMS += tests/unit/paths
TESTS += tests/unit/paths
tests_unit_paths_LDADD = $(UNIT_LINK)

if OS_WINDOWS
check_PROGRAMS += tests/unit/windows/fs
TESTS += tests/unit/windows/fs
tests_unit_windows_fs_LDADD = $(SYSTEM_LINK) $(UNIT_LINK)
endif
