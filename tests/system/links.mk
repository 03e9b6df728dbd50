daemon_libdaemon_a_SOURCES += daemon/source/mentions.c daemon/source/mentions.h
