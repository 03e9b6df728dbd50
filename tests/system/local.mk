check_PROGRAMS += tests/system/atlases
TESTS += tests/system/atlases
tests_system_atlases_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/build
TESTS += tests/system/build
tests_system_build_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/confinement tests/system/limits
TESTS += tests/system/confinement tests/system/limits
tests_system_confinement_LDADD = tests/support/libaseprite.la $(SYSTEM_LINK)
tests_system_limits_LDADD = tests/support/libaseprite.la $(SYSTEM_LINK) $(DAEMON_LIBS)
check_PROGRAMS += tests/system/budgets
TESTS += tests/system/budgets
tests_system_budgets_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/memory
TESTS += tests/system/memory
tests_system_memory_LDADD = tests/support/libaseprite.la $(SYSTEM_LINK)

check_PROGRAMS += tests/system/report
TESTS += tests/system/report
tests_system_report_LDADD = $(SYSTEM_LINK) -lm

check_PROGRAMS += tests/system/mixed_team
TESTS += tests/system/mixed_team
tests_system_mixed_team_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/damage
TESTS += tests/system/damage
tests_system_damage_LDADD = $(SYSTEM_LINK) $(DAEMON_LINK)

check_PROGRAMS += tests/system/full_disk
TESTS += tests/system/full_disk
tests_system_full_disk_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/corpus
TESTS += tests/system/corpus
tests_system_corpus_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/service
TESTS += tests/system/service
tests_system_service_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/open
TESTS += tests/system/open
tests_system_open_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/errors
TESTS += tests/system/errors
tests_system_errors_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/examples
TESTS += tests/system/examples
tests_system_examples_SOURCES = tests/system/examples.c tests/system/readme_engine.h
tests_system_examples_LDADD = $(SYSTEM_LINK)
if DEMO_ART
EXTRA_tests_system_examples_DEPENDENCIES = etc/demo/draw-art
endif
# For the README's code, which has to link with this build's library.
AM_TESTS_ENVIRONMENT += export CC='$(CC)' CFLAGS='$(CFLAGS)';

check_PROGRAMS += tests/system/fonts
TESTS += tests/system/fonts
tests_system_fonts_LDADD = $(SYSTEM_LINK) -lm

check_PROGRAMS += tests/system/formats_web
TESTS += tests/system/formats_web
FORMAT_READERS = tests/system/formats_readers.c tests/system/formats_readers.h
tests_system_formats_web_SOURCES = tests/system/formats_web.c $(FORMAT_READERS)
tests_system_formats_web_LDADD = $(SYSTEM_LINK) $(DAEMON_LIBS)

check_PROGRAMS += tests/system/formats_cocos
TESTS += tests/system/formats_cocos
tests_system_formats_cocos_LDADD = $(SYSTEM_LINK) $(DAEMON_LIBS)

check_PROGRAMS += tests/system/http
TESTS += tests/system/http
tests_system_http_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/files tests/system/profiles tests/system/rules tests/system/variants
TESTS += tests/system/files tests/system/profiles tests/system/rules tests/system/variants
EXTRA_DIST += tests/system/measures.h
tests_system_files_LDADD = $(SYSTEM_LINK)
tests_system_profiles_LDADD = $(SYSTEM_LINK)
tests_system_rules_LDADD = $(SYSTEM_LINK)
tests_system_variants_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/containers
TESTS += tests/system/containers
tests_system_containers_LDADD = $(SYSTEM_LINK) -lm

check_PROGRAMS += tests/system/by_atlas tests/system/import
TESTS += tests/system/by_atlas tests/system/import
tests_system_by_atlas_LDADD = $(SYSTEM_LINK)
tests_system_import_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/kinds
TESTS += tests/system/kinds
tests_system_kinds_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/picture_formats
TESTS += tests/system/picture_formats
tests_system_picture_formats_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/vector
TESTS += tests/system/vector
tests_system_vector_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/saving
TESTS += tests/system/saving
tests_system_saving_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/sheets
TESTS += tests/system/sheets
tests_system_sheets_SOURCES = tests/system/sheets.c $(FORMAT_READERS) \
	tests/system/sheets_cutter.c tests/system/sheets_cutter.h
tests_system_sheets_LDADD = $(tests_system_formats_web_LDADD) -lm

check_PROGRAMS += tests/system/store
TESTS += tests/system/store
tests_system_store_LDADD = $(SYSTEM_LINK)

check_LTLIBRARIES += tests/system/libgame.la
tests_system_libgame_la_SOURCES = tests/system/client_game.c tests/system/client_game.h \
	tests/system/client_host.c tests/system/client_host.h
GAME_LINK = tests/system/libgame.la client/libatlasd.la $(SYSTEM_LINK)

check_PROGRAMS += tests/system/client tests/system/client_ctl tests/system/client_replies \
	tests/system/random_edits
TESTS += tests/system/client tests/system/client_ctl tests/system/client_replies \
	tests/system/random_edits
tests_system_client_LDADD = $(GAME_LINK)
tests_system_client_ctl_LDADD = $(SYSTEM_LINK)
tests_system_client_replies_SOURCES = tests/system/client_replies.c \
	tests/system/client_script.c tests/system/client_script.h
tests_system_client_replies_LDADD = $(GAME_LINK)
EDITS = tests/system/edits.c tests/system/edits.h
tests_system_random_edits_SOURCES = tests/system/random_edits.c $(EDITS)
tests_system_random_edits_LDADD = $(GAME_LINK)

SOAK_TESTS = tests/system/fault_sweep tests/system/kills tests/system/storm tests/system/crowd
check_PROGRAMS += $(SOAK_TESTS)
TESTS += $(SOAK_TESTS)
SOAK = tests/system/soak.c tests/system/soak.h
CLEAN_BUILD = tests/system/clean_build.c tests/system/clean_build.h
tests_system_kills_SOURCES = tests/system/kills.c $(SOAK) $(CLEAN_BUILD) $(EDITS) \
	tests/system/kills_trap.c tests/system/kills_trap.h
tests_system_kills_LDADD = $(SYSTEM_LINK)
tests_system_storm_SOURCES = tests/system/storm.c $(SOAK) $(CLEAN_BUILD)
tests_system_storm_LDADD = $(SYSTEM_LINK)
tests_system_crowd_SOURCES = tests/system/crowd.c $(SOAK) \
	tests/system/crowd_network.c tests/system/crowd_network.h
tests_system_crowd_LDADD = $(GAME_LINK)

tests_system_fault_sweep_SOURCES = tests/system/fault_sweep.c $(SOAK) \
	tests/system/faults.c tests/system/faults.h
tests_system_fault_sweep_LDADD = $(SYSTEM_LINK) $(DAEMON_LINK)
tests_system_fault_sweep_LDFLAGS = \
	-Wl,--wrap=open,--wrap=openat,--wrap=mkdirat,--wrap=write,--wrap=sendfile \
	-Wl,--wrap=rename,--wrap=renameat \
	-Wl,--wrap=calloc,--wrap=strdup,--wrap=realloc,--wrap=vasprintf

# SOAK_TESTS at full size, one after another, with their figures on the terminal.
.PHONY: soak
soak: all $(SOAK_TESTS)
	@$(AM_TESTS_ENVIRONMENT) status=0; \
	for test in $(SOAK_TESTS); do ATLASD_SOAK=$${ATLASD_SOAK:-1} ./$$test || status=1; done; \
	exit $$status

check_PROGRAMS += tests/system/access tests/system/connections tests/system/proxy
TESTS += tests/system/access tests/system/connections tests/system/proxy
tests_system_access_LDADD = $(GAME_LINK)
tests_system_connections_LDADD = $(SYSTEM_LINK)
tests_system_proxy_LDADD = $(GAME_LINK)

check_PROGRAMS += tests/system/devices
TESTS += tests/system/devices
tests_system_devices_LDADD = $(GAME_LINK)

check_PROGRAMS += tests/system/client_loads
TESTS += tests/system/client_loads
tests_system_client_loads_SOURCES = tests/system/client_loads.c \
	tests/system/client_world.c tests/system/client_world.h
tests_system_client_loads_LDADD = $(GAME_LINK)

check_PROGRAMS += tests/system/client_sprites
TESTS += tests/system/client_sprites
tests_system_client_sprites_SOURCES = tests/system/client_sprites.c \
	tests/system/client_canvas.c tests/system/client_canvas.h
tests_system_client_sprites_LDADD = $(GAME_LINK) -lm

check_PROGRAMS += tests/system/paintings
TESTS += tests/system/paintings
tests_system_paintings_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/editing
TESTS += tests/system/editing
tests_system_editing_LDADD = tests/support/libaseprite.la tests/support/libpsd.la $(GAME_LINK) $(DAEMON_LIBS)

check_PROGRAMS += tests/system/boxes
TESTS += tests/system/boxes
tests_system_boxes_LDADD = tests/support/libaseprite.la $(GAME_LINK)

check_PROGRAMS += tests/system/client_sources
TESTS += tests/system/client_sources
tests_system_client_sources_LDADD = $(GAME_LINK)

check_PROGRAMS += tests/system/upgrade
TESTS += tests/system/upgrade
tests_system_upgrade_SOURCES = tests/system/upgrade.c $(CLEAN_BUILD)
tests_system_upgrade_LDADD = $(GAME_LINK)
EXTRA_DIST += tests/releases

check_PROGRAMS += tests/system/client_lossy
TESTS += tests/system/client_lossy
tests_system_client_lossy_LDADD = $(GAME_LINK) -lm

check_PROGRAMS += tests/system/client_textures
TESTS += tests/system/client_textures
tests_system_client_textures_LDADD = client/libatlasd.la protocol/libprotocol.la $(SYSTEM_LINK)

check_PROGRAMS += tests/system/planes
TESTS += tests/system/planes
tests_system_planes_LDADD = tests/support/libaseprite.la $(GAME_LINK) -lm

check_PROGRAMS += tests/system/maps
TESTS += tests/system/maps
tests_system_maps_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/build_options
TESTS += tests/system/build_options
tests_system_build_options_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/hash_names
TESTS += tests/system/hash_names
tests_system_hash_names_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/line_ends
TESTS += tests/system/line_ends
tests_system_line_ends_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/textures tests/system/textures_edits
TESTS += tests/system/textures tests/system/textures_edits
TEXTURE_PAGES = tests/system/textures_pages.c tests/system/textures_pages.h
tests_system_textures_SOURCES = tests/system/textures.c $(TEXTURE_PAGES)
tests_system_textures_LDADD = $(GPU_LINK) $(SYSTEM_LINK) $(DAEMON_LINK)
tests_system_textures_edits_SOURCES = tests/system/textures_edits.c $(TEXTURE_PAGES)
tests_system_textures_edits_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/meshes tests/system/meshes_drawn
TESTS += tests/system/meshes tests/system/meshes_drawn
MESHES_ART = tests/system/meshes_art.c tests/system/meshes_art.h
tests_system_meshes_SOURCES = tests/system/meshes.c $(MESHES_ART)
tests_system_meshes_LDADD = $(SYSTEM_LINK) -lm
tests_system_meshes_drawn_SOURCES = tests/system/meshes_drawn.c $(MESHES_ART)
tests_system_meshes_drawn_CPPFLAGS = $(AM_CPPFLAGS) $(GPU_CFLAGS)
tests_system_meshes_drawn_LDADD = $(GPU_LINK) protocol/libprotocol.la client/libatlasd.la \
	$(SYSTEM_LINK) -lm
check_PROGRAMS += tests/system/client_meshes
TESTS += tests/system/client_meshes
tests_system_client_meshes_SOURCES = tests/system/client_meshes.c $(MESHES_ART)
tests_system_client_meshes_LDADD = $(GAME_LINK) -lm

check_PROGRAMS += tests/system/working
TESTS += tests/system/working
tests_system_working_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/aseprite
TESTS += tests/system/aseprite
tests_system_aseprite_LDADD = tests/support/libaseprite.la $(SYSTEM_LINK)

check_PROGRAMS += tests/system/psd
TESTS += tests/system/psd
tests_system_psd_LDADD = tests/support/libpsd.la $(SYSTEM_LINK) $(DAEMON_LIBS)

check_PROGRAMS += tests/system/layers
TESTS += tests/system/layers
tests_system_layers_LDADD = tests/support/libaseprite.la tests/support/libpsd.la $(SYSTEM_LINK) $(DAEMON_LIBS)

check_PROGRAMS += tests/system/psd_corpus
TESTS += tests/system/psd_corpus
tests_system_psd_corpus_LDADD = tests/unit/libimage_fixtures.la $(SYSTEM_LINK) $(DAEMON_LINK)
EXTRA_DIST += tests/system/psd_reference.py

check_PROGRAMS += tests/system/config_search tests/system/placement tests/system/random_places
TESTS += tests/system/config_search tests/system/placement tests/system/random_places
tests_system_config_search_LDADD = $(SYSTEM_LINK)
tests_system_placement_LDADD = $(SYSTEM_LINK)
tests_system_random_places_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/loose tests/system/passed_over
TESTS += tests/system/loose tests/system/passed_over
tests_system_loose_LDADD = $(SYSTEM_LINK)
tests_system_passed_over_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/sheets_json tests/system/worlds
TESTS += tests/system/sheets_json tests/system/worlds
tests_system_sheets_json_LDADD = $(SYSTEM_LINK)
tests_system_worlds_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/maps_json tests/system/ldtk
TESTS += tests/system/maps_json tests/system/ldtk
tests_system_maps_json_SOURCES = tests/system/maps_json.c tests/system/map_texts.h
tests_system_ldtk_SOURCES = tests/system/ldtk.c tests/system/map_texts.h $(CLEAN_BUILD)
tests_system_maps_json_LDADD = tests/support/libaseprite.la $(SYSTEM_LINK)
tests_system_ldtk_LDADD = tests/support/libaseprite.la $(SYSTEM_LINK)

check_PROGRAMS += tests/system/metadata
TESTS += tests/system/metadata
tests_system_metadata_SOURCES = tests/system/metadata.c \
	tests/system/metadata_tags.c tests/system/metadata_tags.h
tests_system_metadata_LDADD = tests/support/libaseprite.la tests/unit/libimage_fixtures.la $(SYSTEM_LINK) $(DAEMON_LINK)

check_PROGRAMS += tests/system/formats_files tests/system/formats_sizes
TESTS += tests/system/formats_files tests/system/formats_sizes
tests_system_formats_files_SOURCES = tests/system/formats_files.c $(FORMAT_READERS)
tests_system_formats_files_LDADD = $(SYSTEM_LINK) $(DAEMON_LIBS)
tests_system_formats_sizes_SOURCES = tests/system/formats_sizes.c $(FORMAT_READERS)
tests_system_formats_sizes_LDADD = $(SYSTEM_LINK) $(DAEMON_LIBS)

check_PROGRAMS += tests/system/client_files tests/system/client_outages
TESTS += tests/system/client_files tests/system/client_outages
tests_system_client_files_LDADD = $(GAME_LINK)
tests_system_client_outages_SOURCES = tests/system/client_outages.c $(EDITS) \
	tests/system/client_link.c tests/system/client_link.h
tests_system_client_outages_LDADD = $(GAME_LINK)

check_PROGRAMS += tests/system/animations
TESTS += tests/system/animations
tests_system_animations_LDADD = $(SYSTEM_LINK)
check_PROGRAMS += tests/system/spine
TESTS += tests/system/spine
tests_system_spine_LDADD = $(SYSTEM_LINK)
check_PROGRAMS += tests/system/mentions
TESTS += tests/system/mentions
tests_system_mentions_LDADD = $(SYSTEM_LINK)
check_PROGRAMS += tests/system/overview
TESTS += tests/system/overview
tests_system_overview_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/slow_files
TESTS += tests/system/slow_files
tests_system_slow_files_SOURCES = tests/system/slow_files.c \
	tests/system/slow_art.c tests/system/slow_art.h
tests_system_slow_files_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/formats_lazy
TESTS += tests/system/formats_lazy
tests_system_formats_lazy_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/drafts
TESTS += tests/system/drafts
tests_system_drafts_SOURCES = tests/system/drafts.c tests/system/slow_art.c tests/system/slow_art.h
tests_system_drafts_LDADD = $(GAME_LINK)

check_PROGRAMS += tests/system/withheld
TESTS += tests/system/withheld
tests_system_withheld_LDADD = $(SYSTEM_LINK)

check_PROGRAMS += tests/system/client_pictures tests/system/client_text
TESTS += tests/system/client_pictures tests/system/client_text
tests_system_client_pictures_LDADD = $(GAME_LINK) -lm
tests_system_client_text_LDADD = $(GAME_LINK) -lm

# These reach inside libatlasd, so they link it statically.
tests_system_client_outages_SOURCES += $(CLIENT_CLOCK)
tests_system_client_outages_LDFLAGS = -static
check_PROGRAMS += tests/system/client_sockets
TESTS += tests/system/client_sockets
tests_system_client_sockets_LDFLAGS = -static -Wl,--wrap=getaddrinfo
tests_system_client_sockets_LDADD = client/libatlasd.la $(SYSTEM_LINK)
