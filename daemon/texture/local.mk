daemon_libdaemon_a_SOURCES += \
	daemon/texture/astc.h \
	daemon/texture/bc_stb.c \
	daemon/texture/blocks.h \
	daemon/texture/dither.c daemon/texture/dither.h \
	daemon/texture/etc.c \
	daemon/texture/etc_alpha.h \
	daemon/texture/etc_avx2.c \
	daemon/texture/etc_colour.h \
	daemon/texture/etc_kernels.h \
	daemon/texture/etc_lanes.h \
	daemon/texture/etc_neon.c \
	daemon/texture/etc_portable.c \
	daemon/texture/job.h \
	daemon/texture/levels.c daemon/texture/levels.h \
	daemon/texture/mip.c daemon/texture/mip.h \
	daemon/texture/preview.c \
	daemon/texture/pvrtc.c \
	daemon/texture/texture.c daemon/texture/texture.h \
	daemon/texture/unpack.c daemon/texture/unpack.h \
	daemon/texture/unpack_pvrtc.c

if ASTCENC
daemon_libdaemon_a_SOURCES += daemon/texture/astc.cpp
else
daemon_libdaemon_a_SOURCES += daemon/texture/astc_none.c
endif
