daemon_libdaemon_a_SOURCES += \
	daemon/project/alternates.c daemon/project/alternates.h \
	daemon/project/atlases.c daemon/project/atlases.h \
	daemon/project/budgets.c daemon/project/budgets.h \
	daemon/project/catalog.c daemon/project/catalog.h \
	daemon/project/config.c daemon/project/config.h \
	daemon/project/document.c daemon/project/document.h \
	daemon/project/edit_request.c daemon/project/edit_request.h \
	daemon/project/edits.c daemon/project/edits.h \
	daemon/project/fields.c daemon/project/fields.h \
	daemon/project/groups.c daemon/project/groups.h \
	daemon/project/ignoring.c daemon/project/ignoring.h \
	daemon/project/lines.c daemon/project/lines.h \
	daemon/project/links.c daemon/project/links.h \
	daemon/project/locations.c daemon/project/locations.h \
	daemon/project/maps.c \
	daemon/project/maps.h \
	daemon/project/names.c daemon/project/names.h \
	daemon/project/paths.c daemon/project/paths.h \
	daemon/project/portability.c daemon/project/portability.h \
	daemon/project/problem.c daemon/project/problem.h \
	daemon/project/project.c daemon/project/project.h \
	daemon/project/ranges.c daemon/project/ranges.h \
	daemon/project/rule.c daemon/project/rule.h \
	daemon/project/rule_index.c daemon/project/rule_index.h \
	daemon/project/rulebook.c daemon/project/rulebook.h \
	daemon/project/speeds.c daemon/project/speeds.h \
	daemon/project/treatment.c daemon/project/treatment.h \
	daemon/project/variant.c daemon/project/variant.h
