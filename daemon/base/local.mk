daemon_libdaemon_a_SOURCES += \
	daemon/base/abandon.c daemon/base/abandon.h \
	daemon/base/buffer.c daemon/base/buffer.h \
	daemon/base/clock.c daemon/base/clock.h \
	daemon/base/decimal.c daemon/base/decimal.h \
	daemon/base/digest.c daemon/base/digest.h \
	daemon/base/error.c daemon/base/error.h \
	daemon/base/features.c daemon/base/features.h \
	daemon/base/file.c daemon/base/file.h \
	daemon/base/geometry.h \
	daemon/base/glob.c daemon/base/glob.h \
	daemon/base/histogram.h \
	daemon/base/log.c daemon/base/log.h \
	daemon/base/map.c daemon/base/map.h \
	daemon/base/memory.c daemon/base/memory.h \
	daemon/base/path.c daemon/base/path.h \
	daemon/base/pool.c daemon/base/pool.h \
	daemon/base/process.c daemon/base/process.h \
	daemon/base/text.h \
	daemon/base/wait.c daemon/base/wait.h \
	daemon/base/workers.c daemon/base/workers.h
