# Each example is built where its libraries are found. They include <atlasd.h>, as a game does.
EXAMPLE_CPPFLAGS = -I$(srcdir)/client $(SDL2_CFLAGS)
EXAMPLE_SCENE = client/examples/scene.c client/examples/scene.h

if SDL2_EXAMPLE
noinst_PROGRAMS += client/examples/sdl2
client_examples_sdl2_SOURCES = client/examples/sdl2.c $(EXAMPLE_SCENE)
client_examples_sdl2_CPPFLAGS = $(EXAMPLE_CPPFLAGS)
client_examples_sdl2_LDFLAGS = -no-install
client_examples_sdl2_LDADD = client/libatlasd.la $(SDL2_LIBS) -lm
endif

if GLES2_EXAMPLE
noinst_PROGRAMS += client/examples/gles2
client_examples_gles2_SOURCES = client/examples/gles2.c $(EXAMPLE_SCENE)
client_examples_gles2_CPPFLAGS = $(EXAMPLE_CPPFLAGS) $(GLES2_CFLAGS)
client_examples_gles2_LDFLAGS = -no-install
client_examples_gles2_LDADD = client/libatlasd.la $(SDL2_LIBS) $(GLES2_LIBS) -lm
endif
