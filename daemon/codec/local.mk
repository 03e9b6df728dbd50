daemon_libdaemon_a_SOURCES += \
	daemon/codec/apng.c \
	daemon/codec/avif.c daemon/codec/avif.h \
	daemon/codec/bands.c daemon/codec/bands.h \
	daemon/codec/bmp.c \
	daemon/codec/canvas.c daemon/codec/canvas.h \
	daemon/codec/codec.h \
	daemon/codec/decode.c daemon/codec/decode.h \
	daemon/codec/encode.h \
	daemon/codec/encode_gif.c \
	daemon/codec/encode_jpeg.c \
	daemon/codec/encode_png.c \
	daemon/codec/encode_raw.c \
	daemon/codec/gif.c daemon/codec/gif.h \
	daemon/codec/jpeg.c \
	daemon/codec/jpeg_segments.c daemon/codec/jpeg_segments.h \
	daemon/codec/jpeg_trap.c daemon/codec/jpeg_trap.h \
	daemon/codec/optimize.c daemon/codec/optimize.h \
	daemon/codec/packer.c daemon/codec/packer.h \
	daemon/codec/png.c \
	daemon/codec/png_any.c \
	daemon/codec/png_chunks.c daemon/codec/png_chunks.h \
	daemon/codec/png_fast.c \
	daemon/codec/png_file.c daemon/codec/png_file.h \
	daemon/codec/png_rows.h \
	daemon/codec/png_samples.c daemon/codec/png_samples.h \
	daemon/codec/qoi.c \
	daemon/codec/stb.c daemon/codec/stb.h \
	daemon/codec/tga.c \
	daemon/codec/webp.c daemon/codec/webp.h
