daemon_libdaemon_a_SOURCES += \
	daemon/image/axis.c daemon/image/axis.h \
	daemon/image/bleed.c daemon/image/bleed.h \
	daemon/image/cicp.c daemon/image/cicp.h \
	daemon/image/colour.c daemon/image/colour.h \
	daemon/image/image.c daemon/image/image.h \
	daemon/image/kernels.c daemon/image/kernels.h \
	daemon/image/kernels_avx2.c \
	daemon/image/kernels_neon.c \
	daemon/image/kernels_vector.h \
	daemon/image/map.c \
	daemon/image/map.h \
	daemon/image/orientation.c daemon/image/orientation.h \
	daemon/image/outline.h daemon/image/outline/outline.c \
	daemon/image/outline/bitmap.c daemon/image/outline/bitmap.h \
	daemon/image/outline/bridges.c daemon/image/outline/bridges.h \
	daemon/image/outline/chords.c daemon/image/outline/chords.h \
	daemon/image/outline/contour.c daemon/image/outline/contour.h \
	daemon/image/outline/fit.c daemon/image/outline/fit.h \
	daemon/image/outline/polygon.c daemon/image/outline/polygon.h \
	daemon/image/outline/tighten.c daemon/image/outline/tighten.h \
	daemon/image/outline/triangulate.c daemon/image/outline/triangulate.h \
	daemon/image/outline/point.h \
	daemon/image/pixel.h \
	daemon/image/redraw.c daemon/image/redraw.h \
	daemon/image/resample.c daemon/image/resample.h \
	daemon/image/sprite.c daemon/image/sprite.h \
	daemon/image/sprite_spec.h \
	daemon/image/srgb.c daemon/image/srgb.h
