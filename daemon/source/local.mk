daemon_libdaemon_a_SOURCES += \
	daemon/source/bitmap.c \
	daemon/source/font.c daemon/source/font_sizes.c \
	daemon/source/font_binary.c daemon/source/font_file.h daemon/source/font_text.c \
	daemon/source/font_page.c daemon/source/font_page.h \
	daemon/source/product.c daemon/source/product.h \
	daemon/source/settings.c \
	daemon/source/source.c daemon/source/source.h \
	daemon/source/xml.c daemon/source/xml.h
