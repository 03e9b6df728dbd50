/* The README's integration, and the examples on a virtual screen that ImageMagick photographs. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/expect.h"

struct program {
    pid_t pid;
    FILE *output;
};

static struct program start(const char *command)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    const char *script = text_of("exec env %s", command);
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(ends[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        _exit(127);
    }
    ck_assert_int_gt(pid, 0);
    close(ends[1]);
    return (struct program){ pid, fdopen(ends[0], "re") };
}

static const char *next_line(struct program program)
{
    char line[256];
    ck_assert_msg(fgets(line, sizeof line, program.output), "the program ended early");
    return text_of("%.*s", (int)strcspn(line, "\n"), line);
}

static void assert_ends_well(struct program program)
{
    int status;
    ck_assert_int_eq(waitpid(program.pid, &status, 0), program.pid);
    ck_assert_int_eq(status, 0);
    fclose(program.output);
}

static void stop(struct program program)
{
    ck_assert_int_eq(kill(program.pid, SIGTERM), 0);
    assert_ends_well(program);
}

/* ---- The README ---- */

static const struct {
    const char *readme, *compiler;
} integrations[] = {
    { "README.md", "$CC -std=c11" },
    { "README.md", "c++ -x c++ -std=c++20 -fno-exceptions" },
    { "tests/releases/0.1.0/README.md", "$CC -std=c11" },
};

static void extract_integration(const char *page, const char *path)
{
    const char *readme = read_file(text_of("%s/%s", getenv("ATLASD_SOURCE_DIR"), page)).data;
    const char *text = strstr(readme, "```c\n");
    ck_assert_ptr_nonnull(text);
    text += strlen("```c\n");
    const char *end = strstr(text, "```");
    ck_assert_ptr_nonnull(end);
    write_file(path, (struct blob){ (char *)text, end - text });
}

START_TEST(readme_integration_draws_and_reloads_in_c_and_cpp)
{
    extract_integration(integrations[_i].readme, "game.c");
    ck_assert_str_eq(must_run("wc -l <game.c"), "20\n");
    must_run("cp \"$ATLASD_SOURCE_DIR/tests/system/readme_engine.h\" engine.h");
    must_run(
        text_of("%s $CFLAGS -Wall -Wpedantic -Werror -I\"$ATLASD_SOURCE_DIR/client\" -c game.c",
                integrations[_i].compiler));
    must_run("\"$ATLASD_BUILD_DIR/libtool\" --mode=link --tag=CC $CC $CFLAGS -no-install -o game "
             "game.o \"$ATLASD_BUILD_DIR/client/libatlasd.la\"");
    must_run("mkdir -p art/hero && convert -size 9x9 xc:red art/hero/run_1.png && "
             "convert -size 9x9 'xc:#123456' art/hero/run_2.png");
    struct daemon *atlasd = daemon_start("art");

    struct program game = start(text_of("ATLASD_URL=%s ./game", atlasd->url));
    ck_assert_str_eq(next_line(game), "#123456");
    must_run("convert -size 9x9 'xc:#abcdef' art/hero/run_2.png");
    ck_assert_str_eq(next_line(game), "#abcdef");
    assert_ends_well(game);
    daemon_stop(atlasd);
}
END_TEST

/* ---- The examples ---- */

enum { WIDTH = 960, HEIGHT = 540 };
/* Where the scene has the sign. */
enum { SIGN_X = 488, SIGN_Y = 402, SIGN_WIDTH = 64, SIGN_HEIGHT = 80 };

static const char *const examples[] = { "sdl2", "gles2" };

static struct daemon *atlasd;
static struct program screen, game;
static const char *profile = "full";
static int patches; /* That the game has reported. */
static const char *last_patch = "";

static void start_game(const char *example, const char *source)
{
    /* Mesa keeps memory to the end, and is unloaded before a leak report could name it. */
    game = start(text_of("SDL_VIDEODRIVER=x11 LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=llvmpipe "
                         "XDG_CACHE_HOME=\"$PWD/cache\" LSAN_OPTIONS=detect_leaks=0 "
                         "\"$ATLASD_BUILD_DIR/client/examples/%s\" --still %s",
                         example, source));
}

static void open_scene(const char *example)
{
    must_run("\"$ATLASD_BUILD_DIR/etc/demo/draw-art\" art");
    atlasd = daemon_start("art");
    setenv("ATLASD_PROFILE", profile, 1);
    screen = start(
        text_of("Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 %dx%dx24", WIDTH, HEIGHT));
    setenv("DISPLAY", text_of(":%s", next_line(screen)), 1);
    start_game(example, atlasd->url);
}

static void close_scene(void)
{
    stop(game);
    stop(screen);
    daemon_stop(atlasd);
}

static struct picture screenshot_of(json_t *manifest)
{
    const char *wanted = text_of("showing %s", revision_of(manifest));
    for (const char *line; strcmp(line = next_line(game), wanted) != 0;) {
        ck_assert_msg(!strstr(line, "trouble: "), "%s", line);
        if (strstr(line, "patched ")) {
            last_patch = line;
            patches++;
        }
    }
    must_run("import -silent -window root PNG32:screen.png");
    return picture_decode(read_file("screen.png"));
}

/* Once the game shows all that has been saved, which must be something new. */
static struct picture screenshot(void)
{
    return screenshot_of(daemon_manifest(atlasd, profile));
}

static int count_colour(struct picture picture, int red, int green, int blue)
{
    const uint8_t colour[] = { red, green, blue };
    int count = 0;
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            count += memcmp(pixel_at(picture, x, y), colour, sizeof colour) == 0;
    return count;
}

START_TEST(a_save_changes_that_sprite_on_screen_and_nothing_else)
{
    open_scene(examples[_i]);
    struct picture expected = screenshot();

    /* Only the opaque pixels, so that each lands on the screen as it is. */
    struct picture sign = picture_decode(read_file("art/world/sign.png"));
    int repainted = 0;
    for (int y = 0; y < SIGN_HEIGHT; y++) {
        for (int x = 0; x < SIGN_WIDTH; x++) {
            if (pixel_at(sign, x, y)[3] != 255)
                continue;
            const uint8_t colour[] = { 4 * x, 3 * y, 255 };
            memcpy(pixel_at(sign, x, y), colour, sizeof colour);
            memcpy(pixel_at(expected, SIGN_X + x, SIGN_Y + y), colour, sizeof colour);
            repainted++;
        }
    }
    ck_assert_int_gt(repainted, 1000);
    write_file("art/world/sign.png", png_of(sign));

    ck_assert(picture_equal(screenshot(), expected));
    if (strcmp(examples[_i], "gles2") == 0)
        ck_assert_int_eq(patches, 1);
    close_scene();
}
END_TEST

START_TEST(a_broken_file_is_written_over_the_last_good_art_until_it_is_mended)
{
    enum { BAND = 104 };
    open_scene("sdl2");
    struct picture good = screenshot();
    struct blob sign = read_file("art/world/sign.png");

    write_file("art/world/sign.png", (struct blob){ sign.data, sign.size / 2 });
    struct picture broken = screenshot();
    ck_assert(picture_equal(picture_crop(broken, 0, 0, WIDTH, HEIGHT - BAND),
                            picture_crop(good, 0, 0, WIDTH, HEIGHT - BAND)));
    struct picture band = picture_crop(broken, 0, HEIGHT - BAND, WIDTH, BAND);
    ck_assert_int_gt(count_colour(band, 0xb0, 0x20, 0x3c), 200); /* The lettering. */

    write_file("art/world/sign.png", sign);
    ck_assert(picture_equal(screenshot(), good));
    close_scene();
}
END_TEST

/* Makes all of a picture one opaque colour, and gives the screen that shows it. */
static struct picture flood(const char *path, int red, int green, int blue)
{
    struct picture picture = picture_decode(read_file(path));
    for (int i = 0; i < picture.width * picture.height; i++)
        memcpy(&picture.pixels[(size_t)4 * i], (uint8_t[]){ red, green, blue, 255 }, 4);
    write_file(path, png_of(picture));
    return screenshot();
}

START_TEST(saving_the_tileset_the_map_or_the_font_shows)
{
    profile = _i ? "half" : "full";
    open_scene("sdl2");
    ck_assert_int_eq(count_colour(screenshot(), 1, 2, 250), 0);
    int tiles = count_colour(flood("art/level/tiles.png", 1, 2, 250), 1, 2, 250);
    ck_assert_int_gt(tiles, 40000);
    must_run("sed -i 's/^0,0,0,0,1/5,5,5,0,1/' art/level/meadow.tmx");
    struct picture before = screenshot();
    ck_assert_int_gt(count_colour(before, 1, 2, 250), tiles + 2000);

    /* All but the text stays as it is. */
    must_run("sed -i 's/xadvance=10/xadvance=20/' art/font/pen.fnt");
    struct picture spaced = screenshot();
    ck_assert(!picture_equal(spaced, before));
    ck_assert(picture_equal(picture_crop(spaced, 0, 130, WIDTH, HEIGHT - 130),
                            picture_crop(before, 0, 130, WIDTH, HEIGHT - 130)));
    /* The text's tint leaves black as it is, and the blue keeps the page from being a mask. */
    ck_assert_int_eq(count_colour(spaced, 0, 0, 0), 0);
    ck_assert_int_gt(count_colour(flood("art/font/pen.png", 0, 0, 1), 0, 0, 0), 5000);
    close_scene();
}
END_TEST

START_TEST(a_built_folder_shows_the_same_scene_as_the_daemon)
{
    open_scene("gles2");
    struct picture live = screenshot();
    stop(game);
    must_run("atlasd build art --profile full --out assets");
    start_game("gles2", "assets");
    ck_assert(picture_equal(screenshot_of(built_manifest("assets/full/native")), live));
    close_scene();
}
END_TEST

static int count_unlike(struct picture a, struct picture b)
{
    enum { TOLERANCE = 48 };
    int count = 0;
    for (int i = 0; i < 4 * a.width * a.height; i++)
        count += abs(a.pixels[i] - b.pixels[i]) > TOLERANCE;
    return count;
}

static const struct {
    const char *profile; /* Empty to go by what the GPU has. */
    const char *format;
} compressions[] = {
    { "", "astc4x4" },
    { "full,compressed=etc1", "etc1" },
    { "full,compressed=etc2,mipmaps=2", "etc2" },
    { "full,compressed=bc3", "bc3" },
    { "full,compressed=rgba4444", "rgba4444" },
};

static void assert_starts_loading(void)
{
    const char *line = next_line(game);
    assert_contains(line, "loaded ");
}

START_TEST(compressed_art_is_drawn_and_patched)
{
    if (skips_texture(compressions[_i].format))
        return;
    open_scene("gles2");
    struct picture plain = screenshot();
    stop(game);
    must_run("sed -i '/world/s/ }/, \"compression\": \"yes\" }/' art/atlasd.json");
    daemon_sync(atlasd);
    setenv("ATLASD_PROFILE", compressions[_i].profile, 1);
    start_game("gles2", atlasd->url);
    assert_starts_loading();
    profile = must_run(text_of(
        "atlasctl --url %s status | awk '/^profile.*compressed=/ { printf $2 }'", atlasd->url));
    struct picture compressed = screenshot();
    ck_assert_int_lt(count_unlike(compressed, plain), WIDTH * HEIGHT / 100);

    must_run(
        "convert art/world/sign.png -channel RGB -negate PNG32:sign.png && mv sign.png art/world");
    struct picture patched = screenshot();
    ck_assert_int_eq(patches, 1);
    assert_contains(last_patch, compressions[_i].format);
    ck_assert_int_gt(count_unlike(patched, compressed), 1000);
    stop(game);
    start_game("gles2", atlasd->url);
    ck_assert(picture_equal(screenshot(), patched));
    close_scene();
}
END_TEST

static bool is_built(const char *program)
{
    bool built = access(text_of("%s/%s", getenv("ATLASD_BUILD_DIR"), program), X_OK) == 0;
    if (!built)
        printf("SKIP: the tests that need %s, which is not built\n", program);
    fflush(stdout);
    return built;
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, readme_integration_draws_and_reloads_in_c_and_cpp, 0,
                        COUNT_OF(integrations));
    if (!is_built("etc/demo/draw-art"))
        return;
    if (is_built("client/examples/sdl2")) {
        tcase_add_loop_test(tests, a_save_changes_that_sprite_on_screen_and_nothing_else, 0, 1);
        tcase_add_test(tests, a_broken_file_is_written_over_the_last_good_art_until_it_is_mended);
        tcase_add_loop_test(tests, saving_the_tileset_the_map_or_the_font_shows, 0, 2);
    }
    if (is_built("client/examples/gles2")) {
        tcase_add_loop_test(tests, a_save_changes_that_sprite_on_screen_and_nothing_else, 1, 2);
        tcase_add_test(tests, a_built_folder_shows_the_same_scene_as_the_daemon);
        tcase_add_loop_test(tests, compressed_art_is_drawn_and_patched, 0, COUNT_OF(compressions));
    }
}
