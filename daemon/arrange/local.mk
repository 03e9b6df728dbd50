daemon_libdaemon_a_SOURCES += \
	daemon/arrange/arrangement.c daemon/arrange/arrangement.h \
	daemon/arrange/atlas_builder.c daemon/arrange/atlas_builder.h \
	daemon/arrange/name_table.c daemon/arrange/name_table.h \
	daemon/arrange/ruled.c daemon/arrange/ruled.h \
	daemon/arrange/sequences.c daemon/arrange/sequences.h
