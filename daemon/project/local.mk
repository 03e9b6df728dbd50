daemon_libdaemon_a_SOURCES += \
	daemon/project/config.c daemon/project/config.h \
	daemon/project/document.c daemon/project/document.h \
	daemon/project/names.c daemon/project/names.h \
	daemon/project/problem.c daemon/project/problem.h \
	daemon/project/project.c daemon/project/project.h
