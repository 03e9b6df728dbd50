daemon_libdaemon_a_SOURCES +=
