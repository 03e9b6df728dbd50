client_libatlasd_la_SOURCES += \
	client/model/boxes.h client/model/mesh.h \
	client/model/handles.c client/model/handles.h \
	client/model/mailbox.c client/model/mailbox.h \
	client/model/revision.c client/model/revision.h \
	client/model/update.c client/model/update.h
