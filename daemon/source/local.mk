daemon_libdaemon_a_SOURCES += \
	daemon/source/animation.c daemon/source/animation.h \
	daemon/source/aseprite/aseprite.c \
	daemon/source/aseprite/boxes.c daemon/source/aseprite/boxes.h \
	daemon/source/aseprite/file.h \
	daemon/source/aseprite/marks.c \
	daemon/source/aseprite/notes.c daemon/source/aseprite/notes.h \
	daemon/source/aseprite/painter.c \
	daemon/source/aseprite/read.c \
	daemon/source/aseprite/reader.h \
	daemon/source/bands.c daemon/source/bands.h \
	daemon/source/bitmap.c daemon/source/bitmap.h \
	daemon/source/font/binary.c \
	daemon/source/font/file.h \
	daemon/source/font/font.c \
	daemon/source/font/metrics.c daemon/source/font/metrics.h \
	daemon/source/font/page.c daemon/source/font/page.h \
	daemon/source/font/sizes.c \
	daemon/source/font/text.c \
	daemon/source/json_kinds.c daemon/source/json_kinds.h \
	daemon/source/json_text.c daemon/source/json_text.h \
	daemon/source/kinds.c \
	daemon/source/krita/devices.c daemon/source/krita/devices.h \
	daemon/source/krita/krita.c \
	daemon/source/krita/modes.c daemon/source/krita/modes.h \
	daemon/source/krita/spaces.c daemon/source/krita/spaces.h \
	daemon/source/krita/tiles.c daemon/source/krita/tiles.h \
	daemon/source/layers/blend.c daemon/source/layers/blend.h \
	daemon/source/layers/blending.h \
	daemon/source/layers/compositor.c daemon/source/layers/compositor.h \
	daemon/source/layers/frames.c daemon/source/layers/frames.h \
	daemon/source/layers/layers.h \
	daemon/source/layers/mix.c daemon/source/layers/mix.h \
	daemon/source/layers/mode.h \
	daemon/source/layers/split.c daemon/source/layers/split.h \
	daemon/source/layers/survey.c daemon/source/layers/survey.h \
	daemon/source/layers/tree.c \
	daemon/source/ldtk/ldtk.c \
	daemon/source/ldtk/lengths.c daemon/source/ldtk/lengths.h \
	daemon/source/mentions.c daemon/source/mentions.h \
	daemon/source/ninepatch.c \
	daemon/source/openraster/openraster.c \
	daemon/source/plist.c daemon/source/plist.h \
	daemon/source/png_bands.c daemon/source/png_bands.h \
	daemon/source/product.c daemon/source/product.h \
	daemon/source/psd/colours.c daemon/source/psd/colours.h \
	daemon/source/psd/cursor.c daemon/source/psd/cursor.h \
	daemon/source/psd/file.c daemon/source/psd/file.h \
	daemon/source/psd/picture.c daemon/source/psd/picture.h \
	daemon/source/psd/psd.c \
	daemon/source/psd/rasters.c daemon/source/psd/rasters.h \
	daemon/source/psd/record.c daemon/source/psd/record.h \
	daemon/source/psd/rows.c daemon/source/psd/rows.h \
	daemon/source/psd/tree.c daemon/source/psd/tree.h \
	daemon/source/road.c \
	daemon/source/settings.c \
	daemon/source/sheet/aseprite.c \
	daemon/source/sheet/cut.c \
	daemon/source/sheet/json.c \
	daemon/source/sheet/plist.c \
	daemon/source/sheet/pvr.c daemon/source/sheet/pvr.h \
	daemon/source/sheet/sheet.c daemon/source/sheet/sheet.h \
	daemon/source/source.c daemon/source/source.h \
	daemon/source/spine/file.c daemon/source/spine/file.h \
	daemon/source/spine/overlaps.c daemon/source/spine/overlaps.h \
	daemon/source/spine/page.c daemon/source/spine/page.h \
	daemon/source/spine/region.c daemon/source/spine/region.h \
	daemon/source/spine/spine.c daemon/source/spine/spine.h \
	daemon/source/svg/child.c daemon/source/svg/child.h \
	daemon/source/svg/drawing.c daemon/source/svg/drawing.h \
	daemon/source/svg/rsvg.c daemon/source/svg/rsvg.h \
	daemon/source/svg/svg.c \
	daemon/source/tiled/document.c daemon/source/tiled/document.h \
	daemon/source/tiled/grid.c daemon/source/tiled/grid.h \
	daemon/source/tiled/json.c daemon/source/tiled/json.h \
	daemon/source/tiled/map.c \
	daemon/source/tiled/numbers.c daemon/source/tiled/numbers.h \
	daemon/source/tiled/rescale.h \
	daemon/source/tiled/tile_image.c daemon/source/tiled/tile_image.h \
	daemon/source/tiled/tiled.c \
	daemon/source/tiled/tileset.c \
	daemon/source/tiled/world.c \
	daemon/source/utf16.c daemon/source/utf16.h \
	daemon/source/xml.c daemon/source/xml.h \
	daemon/source/zip/archive.c daemon/source/zip/archive.h \
	daemon/source/zip/painting.c daemon/source/zip/painting.h
