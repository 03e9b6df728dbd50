daemon_libdaemon_a_SOURCES += \
	daemon/export/advice.c daemon/export/advice.h \
	daemon/export/billing.c daemon/export/billing.h \
	daemon/export/choices.c daemon/export/choices.h \
	daemon/export/export.c daemon/export/export.h \
	daemon/export/fence.c daemon/export/fence.h \
	daemon/export/folder.c daemon/export/folder.h daemon/export/folder_options.h \
	daemon/export/folder_state.c daemon/export/folder_state.h \
	daemon/export/format.c daemon/export/format.h \
	daemon/export/line_ends.c daemon/export/line_ends.h \
	daemon/export/listing.c daemon/export/listing.h \
	daemon/export/loader.c daemon/export/loader.h \
	daemon/export/native.c daemon/export/native.h \
	daemon/export/output.c daemon/export/output.h \
	daemon/export/parcel.c daemon/export/parcel.h \
	daemon/export/references.c daemon/export/references.h \
	daemon/export/shipment.c daemon/export/shipment.h \
	daemon/export/spellings.c daemon/export/spellings.h \
	daemon/export/stale.c daemon/export/stale.h \
	daemon/export/twin.c daemon/export/twin.h \
	daemon/export/formats/c_header.c \
	daemon/export/formats/cocos.c \
	daemon/export/formats/cocos_sheet.c daemon/export/formats/cocos_sheet.h \
	daemon/export/formats/escape.c daemon/export/formats/escape.h \
	daemon/export/formats/hash_sheets.c daemon/export/formats/hash_sheets.h \
	daemon/export/formats/json.c \
	daemon/export/formats/labels.c daemon/export/formats/labels.h \
	daemon/export/formats/libgdx.c \
	daemon/export/formats/mkatlas.c \
	daemon/export/formats/phaser.c \
	daemon/export/formats/pixi.c \
	daemon/export/formats/pkgjson.c \
	daemon/export/formats/polygon.c daemon/export/formats/polygon.h \
	daemon/export/formats/starling.c \
	daemon/export/formats/web_json.c daemon/export/formats/web_json.h \
	daemon/export/hashed/graph.c daemon/export/hashed/graph.h \
	daemon/export/hashed/hashed.c daemon/export/hashed/hashed.h \
	daemon/export/hashed/names.c daemon/export/hashed/names.h \
	daemon/export/hashed/pages.c daemon/export/hashed/pages.h \
	daemon/export/hashed/survey.c daemon/export/hashed/survey.h
