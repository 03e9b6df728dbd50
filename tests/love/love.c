/* client/love/atlasd.lua in LÖVE itself. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/snippets/stage.h"

static char library[4096];

/* The folder game/, with that file of tests/love as its main.lua. */
static void make_game(const char *script)
{
    must_run(text_of("mkdir game && cd game && from=\"$ATLASD_SOURCE_DIR\" && "
                     "cp \"$from/client/love/atlasd.lua\" \"$from/tests/love/conf.lua\" . && "
                     "cp \"$from/tests/love/%s\" main.lua && cp '%s' libatlasd.so",
                     script, library));
}

START_TEST(the_declarations_agree_with_the_header)
{
    make_game("declarations.lua");
    const char *checks = stage_run("love game");
    assert_contains(checks, "offsetof(struct atlasd_options, update_gpu_texture)");
    write_text("checks.c", checks);
    must_run("$CC -std=c11 -Werror -fsyntax-only -I\"$ATLASD_SOURCE_DIR/client\" checks.c");
}
END_TEST

START_TEST(the_scene_is_drawn_before_and_after_a_save)
{
    make_game("scene.lua");
    ck_assert_str_eq(stage_assert_reloads("love game", stage_profiles[_i]), "");
}
END_TEST

START_TEST(the_calls_do_as_the_manual_says)
{
    make_game("calls.lua");
    must_run("mkdir -p art/hero");
    setenv("ATLASD_URL", daemon_start("art")->url, 1);
    assert_contains(stage_run("love game"), "mistakes_are_errors");
}
END_TEST

START_TEST(the_manuals_game_runs)
{
    make_game("scene.lua");
    write_text("game/main.lua",
               text_of("%s\nlocal draw = love.draw\n"
                       "function love.draw()\n"
                       "    draw()\n"
                       "    if art:isLoading() then return end\n"
                       "    print(love.graphics.getStats().drawcalls, run:getDuration() > 0)\n"
                       "    love.event.quit()\n"
                       "end\n",
                       stage_snippet("love.md", "LÖVE", "lua")));
    save_sprite("art/hero/idle.png", 1, 9, 9);
    save_sprite("art/hero/run_1.png", 2, 9, 9);
    save_sprite("art/hero/run_2.png", 3, 9, 9);
    setenv("ATLASD_URL", daemon_start("art")->url, 1);
    ck_assert_str_eq(stage_run("love game"), "1\ttrue\n");
}
END_TEST

#define ZIP                                                                                        \
    "mkdir -p ship && rm -f ship/game.love && cp game/libatlasd.so ship && "                       \
    "(cd game && zip -qr ../ship/game.love . -x libatlasd.so)"

static const struct {
    const char *pack, *command;
} shipments[] = {
    { "true", "love game" },
    { ZIP, "love ship/game.love" },
    { ZIP " && cat \"$(command -v love)\" ship/game.love >ship/game && chmod +x ship/game",
      "ship/game" },
    { "rm -rf ship && mkdir ship && mv game/assets ship && " ZIP, "love ship/game.love" },
};

START_TEST(a_shipped_game_shows_each_new_build)
{
    make_game("scene.lua");
    stage_write_art();
    must_run("cp art/scene/resize.data next/scene");
    const char *versions[] = { "art", "next" };
    for (int i = 0; i < COUNT_OF(versions); i++) {
        must_run(text_of("atlasd build %s --profile full --out game/assets && %s", versions[i],
                         shipments[_i].pack));
        stage_run(text_of("%s '%s'", shipments[_i].command, STAGE_SHOT("screen.png")));
        stage_assert_shows("screen.png", versions[i], "full");
    }
    bool is_unpacked = _i == 1 || _i == 2;
    ck_assert_str_eq(must_run("find . -path '*/atlasd-unpacked/*.png' | wc -l"),
                     is_unpacked ? "1\n" : "0\n");
}
END_TEST

static const char *why_skipped(void)
{
    const char *chosen = getenv("ATLASD_LIBRARY"), *flags = getenv("CFLAGS");
    if (chosen)
        snprintf(library, sizeof library, "%s", chosen);
    else
        snprintf(library, sizeof library, "%s/client/.libs/libatlasd.so",
                 getenv("ATLASD_BUILD_DIR"));
    if (access(library, R_OK) != 0)
        return "a shared libatlasd";
    if (!chosen && flags && strstr(flags, "-fsanitize"))
        return "a library without sanitizers";
    return system("command -v love >/dev/null") == 0 ? NULL : "love"; /* NOLINT(cert-env33-c) */
}

void add_tests(TCase *tests)
{
    const char *need = why_skipped();
    if (need) {
        printf("SKIP: the tests of the LÖVE module, which need %s\n", need);
        fflush(stdout);
        return;
    }
    /* The games have to find the library, and their art, by themselves. */
    unsetenv("ATLASD_LIBRARY");
    unsetenv("ATLASD_URL");
    unsetenv("ATLASD_PROFILE");
    tcase_add_test(tests, the_declarations_agree_with_the_header);
    tcase_add_loop_test(tests, the_scene_is_drawn_before_and_after_a_save, 0, STAGE_PROFILE_COUNT);
    tcase_add_test(tests, the_calls_do_as_the_manual_says);
    tcase_add_test(tests, the_manuals_game_runs);
    tcase_add_loop_test(tests, a_shipped_game_shows_each_new_build, 0, COUNT_OF(shipments));
}
