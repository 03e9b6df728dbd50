daemon_atlasd_SOURCES = \
	daemon/command/pid_file.c daemon/command/pid_file.h \
	daemon/command/build.c \
	daemon/command/command.h \
	daemon/command/config_search.c daemon/command/config_search.h \
	daemon/command/drop.c daemon/command/drop.h \
	daemon/command/import.c \
	daemon/command/last_build.c daemon/command/last_build.h \
	daemon/command/main.c \
	daemon/command/placement.c daemon/command/placement.h \
	daemon/command/reload.c daemon/command/reload.h \
	daemon/command/report.c daemon/command/report.h \
	daemon/command/serve.c \
	daemon/command/settings.c \
	daemon/command/signals.c \
	daemon/command/stores.c daemon/command/stores.h \
	daemon/command/trial.c daemon/command/trial.h \
	daemon/command/verify.c
