daemon_libdaemon_a_SOURCES += \
	daemon/render/allowance.c daemon/render/allowance.h \
	daemon/render/make.c daemon/render/make.h \
	daemon/render/maps.c \
	daemon/render/maps.h \
	daemon/render/mesh.h \
	daemon/render/meshes.c daemon/render/meshes.h \
	daemon/render/pixels.c daemon/render/pixels.h \
	daemon/render/refit.c \
	daemon/render/state.h \
	daemon/render/rendition.c daemon/render/rendition.h
