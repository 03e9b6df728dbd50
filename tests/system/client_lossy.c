/* The client on built folders whose pages are png8, WebP or AVIF. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/expect.h"
#include "tests/support/harness.h"
#include "tests/system/client_game.h"
#include "tests/system/client_host.h"

#define SMALL_SCREEN                                                                               \
    {                                                                                              \
        .width = 640, .height = 480                                                                \
    }

static const struct kind {
    const char *container, *extension, *name;
    const char *macro; /* That gives the two files its decoder. */
} png8 = { "png8", ".png", "PNG", NULL }, optional[] = {
    { "webp", ".webp", "WebP", "ATLASD_WITH_WEBP" },
    { "avif", ".avif", "AVIF", "ATLASD_WITH_AVIF" },
};

static bool can_make(const struct kind *kind)
{
    return !strstr(must_run("atlasd --version"), text_of("no %s: ", kind->name));
}

/* The two files are tested as they come, with neither library. */
static bool can_load(const struct kind *kind)
{
    return can_make(kind) && !(kind->macro && getenv("ATLASD_TWO_FILES"));
}

/* A shaded ball with a soft edge, and grain that makes a lossy file the smaller. */
static void save_ball(const char *path, int side)
{
    struct picture ball = picture_draw(1, side, side, 0);
    for (int i = 0; i < side * side; i++) {
        int x = i % side, y = i / side;
        double inside = side / 2.0 - hypot(x - side / 2.0, y - side / 2.0);
        uint8_t *pixel = pixel_at(ball, x, y), grain = pixel[0] % 4;
        memcpy(pixel,
               (uint8_t[]){ 90 + x + grain, 200 - y + grain, 120 + grain,
                            (uint8_t)fmin(255, fmax(0, 128 * inside)) },
               4);
    }
    write_file(path, png_of(ball));
}

static const char *profile_in(const struct kind *kind, const char *overrides)
{
    return text_of("full,container=%s%s", kind->container, overrides);
}

static void build(const char *folder, const char *profile)
{
    save_ball("art/hero/ball.png", 45);
    must_run(text_of("atlasd build art --out %s --profile %s", folder, profile));
}

/* The profile is matched, since a name may be spelt otherwise once built. */
static struct game *open_game(struct atlasd_options options)
{
    options.device = (struct atlasd_device)SMALL_SCREEN;
    struct game *game = game_open_with(options);
    atlasd_load(game->client, "hero");
    return game;
}

static struct picture ball_from(struct atlasd_options options)
{
    struct game *game = open_game(options);
    struct atlasd_sprite *sprite = atlasd_image(game->client, "hero/ball.png");
    game_sync(game);
    struct picture ball = sprite_picture(sprite);
    game_close(game);
    return ball;
}

static const char *trouble_with_assets(void)
{
    struct game *game = open_game((struct atlasd_options){ .url = "assets" });
    while (!game->trouble[0])
        game_step(game);
    const char *trouble = text_of("%s", game->trouble);
    game_close(game);
    return trouble;
}

static double psnr_between(struct picture a, struct picture b, bool is_premultiplied)
{
    double sum = 0, count = 0;
    for (int i = 0; i < 4 * a.width * a.height; i++) {
        bool is_weighted = !is_premultiplied && i % 4 != 3;
        double first = a.pixels[i] * (is_weighted ? a.pixels[i | 3] / 255.0 : 1);
        double second = b.pixels[i] * (is_weighted ? b.pixels[i | 3] / 255.0 : 1);
        sum += (first - second) * (first - second);
        count += a.pixels[i | 3] || b.pixels[i | 3];
    }
    return sum ? 10 * log10(255.0 * 255 * count / sum) : INFINITY;
}

static const struct {
    const struct kind *kind;
    const char *fidelity;
    double least;
} encodings[] = {
    { &png8, "35", 34.5 },
    { &optional[0], "35", 34.5 },
    { &optional[0], "lossless", INFINITY },
    { &optional[1], "35", 34.5 },
};

START_TEST(a_page_loads_from_a_folder_and_a_host_as_close_as_was_asked)
{
    const struct kind *kind = encodings[_i / 2].kind;
    const char *alpha = _i % 2 ? ",premultiply=yes" : "";
    if (!can_load(kind))
        return;
    build("plain", text_of("full%s", alpha));
    build("assets", profile_in(kind, text_of(",fidelity=%s%s", encodings[_i / 2].fidelity, alpha)));
    must_run(text_of("ls assets/objects/*%s", kind->extension));
    struct picture ball = ball_from((struct atlasd_options){ .url = "assets" });
    struct picture source = ball_from((struct atlasd_options){ .url = "plain" });
    ck_assert(psnr_between(ball, source, _i % 2) >= encodings[_i / 2].least);

    const char *url;
    pid_t host = host_start(&url);
    ck_assert(picture_equal(ball_from((struct atlasd_options){ .url = url }), ball));
    host_stop(host);
}
END_TEST

START_TEST(a_premultiplied_page_never_has_colour_above_its_alpha)
{
    if (!can_load(&optional[_i]))
        return;
    build("assets", profile_in(&optional[_i], ""));
    must_run("sed -i 's/\"premultiplied\":false/\"premultiplied\":true/g' assets/*/native/*.json");
    struct picture ball = ball_from((struct atlasd_options){ .url = "assets" });
    for (int i = 0; i < 4 * ball.width * ball.height; i++)
        ck_assert_int_le(ball.pixels[i], ball.pixels[i | 3]);
}
END_TEST

START_TEST(a_damaged_page_is_an_error_that_names_its_kind)
{
    static const char *const damages[] = { "truncate -s -20 $page", "truncate -s 0 $page",
                                           "cp art/hero/ball.png $page" };
    const struct kind *kind = &optional[_i];
    if (!can_load(kind))
        return;
    const char *profile = profile_in(kind, "");
    build("assets", profile);
    must_run("cp assets/objects/* whole");
    for (int i = 0; i < COUNT_OF(damages); i++) {
        must_run(text_of("page=$(echo assets/objects/*) && cp -f whole $page && %s", damages[i]));
        assert_contains(trouble_with_assets(), text_of("its %s is cut off", kind->name));
    }
    for (int side = 20; side <= 70; side += 50) {
        save_ball("other/hero/ball.png", side);
        must_run(text_of("atlasd build other --out out --profile %s && "
                         "cp -f out/objects/* assets/objects/*",
                         profile));
        assert_contains(trouble_with_assets(), "the page");
    }
}
END_TEST

static bool decode_as_first_byte(void *user, const void *bytes, size_t size, int width, int height,
                                 void *pixels)
{
    (void)user;
    memset(pixels, size ? *(const uint8_t *)bytes : 1, (size_t)4 * width * height);
    return true;
}

static int first_byte_of_page(void)
{
    struct atlasd_options options = { .url = "assets", .decode_picture = decode_as_first_byte };
    return *pixel_at(ball_from(options), 20, 20);
}

START_TEST(the_games_decoder_gets_these_pages_unless_a_png_will_do)
{
    const struct kind *kind = &optional[_i];
    if (!can_make(kind))
        return;
    build("assets", profile_in(kind, ""));
    ck_assert_int_eq(first_byte_of_page(), _i ? 0 : 'R');
    build("assets", text_of("%s --profile full", profile_in(kind, "")));
    ck_assert_int_eq(first_byte_of_page(), 0x89);
}
END_TEST

static const char *profile_matched(void)
{
    struct game *game = open_game((struct atlasd_options){ .url = "assets" });
    game_sync(game);
    struct atlasd_profile profile;
    ck_assert(atlasd_current_profile(game->client, &profile));
    const char *name = text_of("%s", profile.name);
    game_close(game);
    return name;
}

START_TEST(a_profile_with_no_decoder_is_passed_over_or_refused_with_a_way_out)
{
    const struct kind *kind = &optional[_i];
    if (!can_make(kind))
        return;
    const char *profile = profile_in(kind, "");
    const char *rename = text_of("sed -i 's/\"%s\"/\"jxl\"/' assets/index.json", kind->container);
    build("assets", profile);
    if (!can_load(kind))
        assert_contains(trouble_with_assets(), kind->macro);
    must_run(rename);
    assert_contains(trouble_with_assets(), "needs a newer libatlasd");

    must_run("rm -r assets");
    build("assets", text_of("%s --profile full", profile));
    ck_assert_str_eq(profile_matched(), can_load(kind) ? profile : "full");
    must_run(rename);
    ck_assert_str_eq(profile_matched(), "full");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_page_loads_from_a_folder_and_a_host_as_close_as_was_asked, 0,
                        2 * COUNT_OF(encodings));
    tcase_add_loop_test(tests, a_premultiplied_page_never_has_colour_above_its_alpha, 0,
                        COUNT_OF(optional));
    tcase_add_loop_test(tests, a_damaged_page_is_an_error_that_names_its_kind, 0,
                        COUNT_OF(optional));
    tcase_add_loop_test(tests, the_games_decoder_gets_these_pages_unless_a_png_will_do, 0,
                        COUNT_OF(optional));
    tcase_add_loop_test(tests, a_profile_with_no_decoder_is_passed_over_or_refused_with_a_way_out,
                        0, COUNT_OF(optional));
}
