daemon_libdaemon_a_SOURCES += \
	daemon/engine/drafts.c daemon/engine/drafts.h \
	daemon/engine/engine.c daemon/engine/engine.h \
	daemon/engine/live_profiles.c daemon/engine/live_profiles.h \
	daemon/engine/options.h \
	daemon/engine/planner.c daemon/engine/planner.h \
	daemon/engine/round.c daemon/engine/round.h \
	daemon/engine/saver.c daemon/engine/saver.h \
	daemon/engine/schedule.c daemon/engine/schedule.h \
	daemon/engine/scrubber.c daemon/engine/scrubber.h \
	daemon/engine/store_upkeep.c daemon/engine/store_upkeep.h \
	daemon/engine/summary.c daemon/engine/summary.h \
	daemon/engine/target.c daemon/engine/target.h \
	daemon/engine/task.c daemon/engine/task.h \
	daemon/engine/watches.c daemon/engine/watches.h
