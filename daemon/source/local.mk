daemon_libdaemon_a_SOURCES += \
	daemon/source/aseprite.c daemon/source/aseprite.h daemon/source/aseprite_paint.c \
	daemon/source/aseprite_blend.c daemon/source/aseprite_blend.h daemon/source/aseprite_read.c \
	daemon/source/aseprite_digest.c daemon/source/aseprite_marks.c daemon/source/aseprite_reader.h \
	daemon/source/bitmap.c \
	daemon/source/aseprite_notes.c daemon/source/aseprite_notes.h \
	daemon/source/sheet_aseprite.c daemon/source/utf16.c daemon/source/utf16.h \
	daemon/source/font.c daemon/source/font_sizes.c \
	daemon/source/font_binary.c daemon/source/font_file.h daemon/source/font_text.c \
	daemon/source/font_page.c daemon/source/font_page.h \
	daemon/source/ninepatch.c daemon/source/plist.c daemon/source/road.c \
	daemon/source/product.c daemon/source/product.h \
	daemon/source/plist.h daemon/source/pvr.c daemon/source/pvr.h \
	daemon/source/settings.c \
	daemon/source/sheet_cut.c daemon/source/sheet_json.c daemon/source/sheet_plist.c \
	daemon/source/sprite_sheet.c daemon/source/sprite_sheet.h \
	daemon/source/source.c daemon/source/source.h \
	daemon/source/svg.c daemon/source/svg_drawing.c daemon/source/svg_drawing.h \
	daemon/source/webp.c \
	daemon/source/tiled.c daemon/source/tiled_map.c daemon/source/tiled_tileset.c \
	daemon/source/tiled_grid.c daemon/source/tiled_grid.h daemon/source/tiled_world.c \
	daemon/source/tiled_numbers.c daemon/source/tiled_numbers.h daemon/source/tiled_rescale.h \
	daemon/source/tiled_sheet.c daemon/source/tiled_sheet.h \
	daemon/source/xml.c daemon/source/xml.h
