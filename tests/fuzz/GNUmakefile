# Builds the fuzzer in the current folder, for `etc/run fuzz`. It stands apart from Automake since
# it needs clang, flags of its own for some files, and only a part of the sources.
TOP := $(patsubst %/tests/fuzz/GNUmakefile,%,$(lastword $(MAKEFILE_LIST)))
CLANG ?= clang
PACKAGES := jansson libpng libjpeg libisal libdeflate libzstd libxxhash libutf8proc libxml-2.0 \
	libplist-2.0 lcms2 minizip liblzf stb zlib libwebp libwebpdemux libavif

in_top = $(patsubst $(TOP)/%,%,$(wildcard $(addprefix $(TOP)/,$1)))
PARSERS := $(call in_top,client/client.c $(patsubst %,client/%/*.c,io decode model net game) \
	protocol/*.c daemon/source/*/*.c $(patsubst %,daemon/%/*.c,project source import plan) \
	daemon/intake/skip.c daemon/intake/keys.c daemon/intake/secrets.c daemon/texture/unpack*.c \
	daemon/export/references.c \
	$(patsubst %,daemon/codec/%.c,decode png* jpeg* webp apng bmp canvas gif qoi tga) \
	$(patsubst %,daemon/image/%.c,cicp colour orientation))
PARSERS := $(filter-out client/io/http.c,$(PARSERS)) # replies.c stands in for it.
# Checked, but not steered by: their loops would cost more than their branches tell.
OTHERS := $(filter-out $(PARSERS) daemon/base/process.c,$(call in_top,tests/fuzz/*.c tests/support/aseprite.c tests/support/psd.c \
	daemon/os/*.c $(patsubst %,daemon/%/*.c,os/unix os/posix base image codec atlas) \
	daemon/export/formats/escape.c daemon/publish/text.c daemon/texture/astc_none.c))
OBJECTS := $(PARSERS:.c=.o) $(OTHERS:.c=.o)

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
FLAGS := -O1 -gline-tables-only -fno-omit-frame-pointer -ffp-contract=off -ffunction-sections \
	-pthread -MMD -D_GNU_SOURCE -DHAVE_WEBP -DHAVE_QOI_H -I$(TOP) -I$(TOP)/daemon \
	-DATLASD_WITH_WEBP -DATLASD_WITH_AVIF \
	$(shell pkg-config --cflags $(PACKAGES)) $(SANITIZERS)
WRAPPED := malloc realloc posix_memalign image_create_blank libdeflate_zlib_decompress \
	atlasd_texels_decode atlasd_thread_start atlasd_thread_join

fuzzer: $(OBJECTS)
	$(CLANG) -o $@ $^ -Wl,--gc-sections -fsanitize=fuzzer $(SANITIZERS) $(WRAPPED:%=-Wl,--wrap=%) \
		$(shell pkg-config --libs $(PACKAGES)) -lgif -lm

$(PARSERS:.c=.o): FLAGS += -fsanitize=fuzzer-no-link

$(PARSERS:.c=.o) $(OTHERS:.c=.o): %.o: $(TOP)/%.c $(TOP)/tests/fuzz/GNUmakefile
	@mkdir -p $(@D)
	$(CLANG) -std=c11 $(FLAGS) -c -o $@ $<

-include $(OBJECTS:.o=.d)
