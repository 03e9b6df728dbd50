daemon_libdaemon_a_SOURCES += \
	daemon/intake/admission.c daemon/intake/admission.h \
	daemon/intake/art_file.c daemon/intake/art_file.h \
	daemon/intake/ignored.c daemon/intake/ignored.h \
	daemon/intake/inspection.c daemon/intake/inspection.h \
	daemon/intake/intake.c daemon/intake/intake.h \
	daemon/intake/item.c daemon/intake/item.h \
	daemon/intake/keys.c daemon/intake/keys.h \
	daemon/intake/read_ahead.c daemon/intake/read_ahead.h \
	daemon/intake/review.c daemon/intake/review.h \
	daemon/intake/secrets.c daemon/intake/secrets.h \
	daemon/intake/skip.c daemon/intake/skip.h \
	daemon/intake/state.h
