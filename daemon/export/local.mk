daemon_libdaemon_a_SOURCES += \
	daemon/export/c_header.c \
	daemon/export/cocos.c \
	daemon/export/cocos_sheet.c daemon/export/cocos_sheet.h \
	daemon/export/escape.c daemon/export/escape.h \
	daemon/export/export.c daemon/export/export.h \
	daemon/export/fence.c daemon/export/fence.h \
	daemon/export/folder.c daemon/export/folder.h \
	daemon/export/format.c daemon/export/format.h \
	daemon/export/labels.c daemon/export/labels.h \
	daemon/export/libgdx.c \
	daemon/export/listing.c daemon/export/listing.h \
	daemon/export/loader.c daemon/export/loader.h \
	daemon/export/mkatlas.c \
	daemon/export/native.c daemon/export/native.h \
	daemon/export/phaser.c \
	daemon/export/pixi.c \
	daemon/export/pkgjson.c \
	daemon/export/shipment.c daemon/export/shipment.h \
	daemon/export/starling.c \
	daemon/export/twin.c daemon/export/twin.h \
	daemon/export/web_files.h \
	daemon/export/web_json.c daemon/export/web_json.h
