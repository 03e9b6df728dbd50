daemon_libdaemon_a_SOURCES += \
	daemon/cost/bill.c daemon/cost/bill.h \
	daemon/cost/budgeting.c daemon/cost/budgeting.h \
	daemon/cost/costs.c daemon/cost/costs.h \
	daemon/cost/gpu.c daemon/cost/gpu.h \
	daemon/cost/sprites.c daemon/cost/sprites.h
