daemon_libdaemon_a_SOURCES += \
	daemon/image/astc.h \
	daemon/image/axis.c daemon/image/axis.h \
	daemon/image/bands.c daemon/image/bands.h \
	daemon/image/bleed.c daemon/image/bleed.h \
	daemon/image/blocks.h daemon/image/texture.c daemon/image/texture.h \
	daemon/image/decode.c daemon/image/decode.h \
	daemon/image/dither.c daemon/image/dither.h \
	daemon/image/encode.h \
	daemon/image/encode_jpeg.c \
	daemon/image/encode_png.c \
	daemon/image/encode_raw.c \
	daemon/image/etc.c daemon/image/etc_avx2.c daemon/image/etc_portable.c \
	daemon/image/etc_alpha.h daemon/image/etc_colour.h \
	daemon/image/etc_kernels.h daemon/image/etc_lanes.h \
	daemon/image/image.c daemon/image/image.h \
	daemon/image/jpeg_file.c daemon/image/jpeg_file.h \
	daemon/image/kernels.c daemon/image/kernels.h \
	daemon/image/kernels_avx2.c \
	daemon/image/levels.c daemon/image/levels.h \
	daemon/image/mip.c daemon/image/mip.h \
	daemon/image/optimize.c daemon/image/optimize.h \
	daemon/image/png_any.c \
	daemon/image/png_chunks.c daemon/image/png_chunks.h \
	daemon/image/png_fast.c \
	daemon/image/png_file.c daemon/image/png_file.h \
	daemon/image/preview.c \
	daemon/image/pvrtc.c \
	daemon/image/resample.c daemon/image/resample.h \
	daemon/image/sprite.c daemon/image/sprite.h \
	daemon/image/srgb.c daemon/image/srgb.h \
	daemon/image/unpack.c daemon/image/unpack.h daemon/image/unpack_pvrtc.c

if ASTCENC
daemon_libdaemon_a_SOURCES += daemon/image/astc.cpp
else
daemon_libdaemon_a_SOURCES += daemon/image/astc_none.c
endif

if COMPILE_STB
daemon_libdaemon_a_SOURCES += daemon/image/bc_stb.c
endif
