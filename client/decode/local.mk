client_libatlasd_la_SOURCES += \
	client/decode/avif.c \
	client/decode/containers.c client/decode/containers.h \
	client/decode/jpeg.c \
	client/decode/pictures.h \
	client/decode/png.c \
	client/decode/pool.c client/decode/pool.h \
	client/decode/raw.c client/decode/raw.h \
	client/decode/shape.c client/decode/shape.h \
	client/decode/texels.c client/decode/texels.h \
	client/decode/webp.c \
	client/decode/workers.c client/decode/workers.h
