client_libatlasd_la_SOURCES += \
	client/net/diff.c client/net/diff.h \
	client/net/diff_files.c client/net/diff_files.h \
	client/net/diff_frames.c client/net/diff_frames.h \
	client/net/diff_state.h \
	client/net/downloads.c client/net/downloads.h \
	client/net/drafts.c client/net/drafts.h \
	client/net/hold_back.c client/net/hold_back.h \
	client/net/picture_files.c client/net/picture_files.h \
	client/net/replies.c client/net/replies.h \
	client/net/reporter.c client/net/reporter.h \
	client/net/session.c client/net/session.h \
	client/net/session_state.h \
	client/net/skeleton.c client/net/skeleton.h \
	client/net/sync.c client/net/sync.h \
	client/net/wanted.c client/net/wanted.h
