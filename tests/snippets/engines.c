/* The code in docs/engines.md, compiled as it stands and run wherever its library is found. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/snippets/stage.h"

static const struct engine {
    const char *heading, *package;
    const char *macro; /* That tells game.in which window to open. */
} engines[] = {
    { "SDL2", "sdl2", "WITH_SDL2" },
    { "SDL3", "sdl3", "WITH_SDL3" },
    { "raylib", "raylib", "WITH_RAYLIB" },
};

START_TEST(a_snippet_draws_the_scene_before_and_after_a_save)
{
    const struct engine *engine = &engines[_i];
    write_text("engine.h", stage_snippet("engines.md", engine->heading, "c"));
    write_text("sprite.h", stage_snippet("engines.md", "Drawing a sprite", "c"));
    must_run(text_of("$CC $CFLAGS -std=c11 -Wall -Wpedantic -Werror -D%s -I. "
                     "-I\"$ATLASD_SOURCE_DIR\" -I\"$ATLASD_SOURCE_DIR/client\" "
                     "$(pkg-config --cflags %s) -o game.o "
                     "-x c -c \"$ATLASD_SOURCE_DIR/tests/snippets/game.in\"",
                     engine->macro, engine->package));
    must_run(text_of("\"$ATLASD_BUILD_DIR/libtool\" --mode=link --tag=CC $CC $CFLAGS -no-install "
                     "-o game game.o \"$ATLASD_BUILD_DIR/client/libatlasd.la\" "
                     "$(pkg-config --libs %s)",
                     engine->package));
    for (int i = 0; i < STAGE_PROFILE_COUNT; i++) {
        must_run("rm -rf art first");
        stage_assert_reloads("./game", stage_profiles[i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    for (int i = 0; i < COUNT_OF(engines); i++) {
        char command[64];
        snprintf(command, sizeof command, "pkg-config --exists %s", engines[i].package);
        if (system(command) == 0) /* NOLINT(cert-env33-c) */
            tcase_add_loop_test(tests, a_snippet_draws_the_scene_before_and_after_a_save, i, i + 1);
        else
            printf("SKIP: the snippet for %s, which pkg-config does not find\n",
                   engines[i].heading);
    }
    fflush(stdout);
}
