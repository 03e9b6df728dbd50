# Builds the fuzzer in the current folder, for `etc/run fuzz`. It stands apart from Automake since
# it needs clang, flags of its own for some files, and only a part of the sources.
TOP := $(patsubst %/tests/fuzz/GNUmakefile,%,$(lastword $(MAKEFILE_LIST)))
CLANG ?= clang
PACKAGES := jansson libpng libjpeg libisal libdeflate libzstd libxxhash libutf8proc libxml-2.0 \
	libplist-2.0 lcms2 stb zlib

in_top = $(patsubst $(TOP)/%,%,$(wildcard $(addprefix $(TOP)/,$1)))
PARSERS := $(filter-out client/ask.c client/batch.c client/http.c, \
	$(call in_top,client/*.c protocol/*.c daemon/project/*.c daemon/source/*.c \
		daemon/plan/fit.c daemon/plan/plan.c \
		daemon/image/png_*.c daemon/image/unpack*.c daemon/image/*decode.c daemon/image/jpeg_*.c \
		daemon/image/cicp.c daemon/image/colour.c daemon/image/orientation.c))
# Checked, but not steered by: their loops would cost more than their branches tell.
OTHERS := $(call in_top,tests/fuzz/*.c tests/support/aseprite.c \
	$(patsubst %,daemon/build/%.c,copies linked rendition texturing) \
	$(patsubst %,daemon/base/%.c,buffer decimal digest error file log map memory path pool wait) \
	$(patsubst %,daemon/image/%.c,astc_none axis bands bleed encode_jpeg encode_png image kernels* \
		resample sprite srgb))
OBJECTS := $(PARSERS:.c=.o) $(OTHERS:.c=.o)

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
FLAGS := -O1 -gline-tables-only -fno-omit-frame-pointer -ffp-contract=off -ffunction-sections \
	-pthread -MMD -D_GNU_SOURCE -I$(TOP) -I$(TOP)/daemon \
	$(shell pkg-config --cflags $(PACKAGES)) $(SANITIZERS)
WRAPPED := malloc realloc posix_memalign image_create_blank libdeflate_zlib_decompress \
	atlasd_texels_decode

fuzzer: $(OBJECTS)
	$(CLANG) -o $@ $^ -Wl,--gc-sections -fsanitize=fuzzer $(SANITIZERS) $(WRAPPED:%=-Wl,--wrap=%) \
		$(shell pkg-config --libs $(PACKAGES)) -lm

$(PARSERS:.c=.o): FLAGS += -fsanitize=fuzzer-no-link
client/crew.o: FLAGS += -Dpthread_create=fuzz_thread_refuse
client/session.o: FLAGS += -Dpthread_create=fuzz_thread_create -Dpthread_join=fuzz_thread_join

$(PARSERS:.c=.o) $(OTHERS:.c=.o): %.o: $(TOP)/%.c $(TOP)/tests/fuzz/GNUmakefile
	@mkdir -p $(@D)
	$(CLANG) -std=c11 $(FLAGS) -c -o $@ $<

-include $(OBJECTS:.o=.d)
