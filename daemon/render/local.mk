daemon_libdaemon_a_SOURCES += \
	daemon/render/maps.c \
	daemon/render/maps.h \
	daemon/render/mesh.h \
	daemon/render/meshes.c daemon/render/meshes.h \
	daemon/render/refit.c \
	daemon/render/rendition.c daemon/render/rendition.h
