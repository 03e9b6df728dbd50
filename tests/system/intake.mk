daemon_libdaemon_a_SOURCES += \
	daemon/build/admission.c daemon/build/admission.h \
	daemon/build/ignored.c daemon/build/ignored.h \
	daemon/build/inspection.c daemon/build/inspection.h \
	daemon/build/intake_item.c daemon/build/intake_item.h \
	daemon/source/keys.c daemon/source/keys.h \
	daemon/source/secrets.c daemon/source/secrets.h \
	daemon/source/skip.c daemon/source/skip.h \
	daemon/store/privacy.c daemon/store/privacy.h \
	daemon/watch/writer.c daemon/watch/writer.h

check_PROGRAMS += tests/system/loose tests/system/passed_over
TESTS += tests/system/loose tests/system/passed_over
tests_system_loose_LDADD = $(SYSTEM_LINK)
tests_system_passed_over_LDADD = $(SYSTEM_LINK)
