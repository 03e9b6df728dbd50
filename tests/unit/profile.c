/* Profile strings and device matching, as a shipped game runs them: with no daemon. */
#include "protocol/match.h"
#include "tests/support/expect.h"

static const struct profile_space no_config, drawn_for_1080 = { .art_screen = { 1920, 1080 } },
                                             drawn_large = { .art_density = 4 };

static struct profile parse(const struct profile_space *space, const char *text)
{
    struct profile profile;
    char why[512];
    ck_assert_msg(atlasd_profile_parse(space, text, &profile, why, sizeof why), "%s", why);
    return profile;
}

static const struct {
    const struct profile_space *space;
    const char *text, *expected; /* Screen, scale, page side and limit. */
} meanings[] = {
    { &no_config, "full", "1920x1080 1 2048 0" },
    { &no_config, "half", "960x540 0.5 2048 0" },
    { &no_config, "quarter", "480x270 0.25 2048 0" },
    { &no_config, "full,scale=.5", "960x540 0.5 2048 0" },
    { &no_config, "1170x2532", "1170x2532 1 2048 0" },
    { &no_config, "android", "480x800 1 1024 1024" },
    { &no_config, "iphone,max=4096", "640x960 1 4096 4096" },
    { &no_config, "standard", "320x480 1 2048 0" },
    { &no_config, "hd", "640x960 2 2048 0" },
    { &no_config, "hd,scale=3", "640x960 3 2048 0" },
    { &no_config, "ipad,limit=512", "768x1024 2 512 512" },
    { &no_config, "ipadhd,max=4096,limit=8192", "1536x2048 4 4096 8192" },
    { &drawn_large, "standard", "320x480 0.25 2048 0" },
    { &drawn_large, "ipadhd", "1536x2048 1 2048 0" },
    { &drawn_for_1080, "android", "480x800 0.5 1024 1024" },
    { &drawn_for_1080, "1x1", "1x1 0.25 2048 0" },
    { &drawn_for_1080, "405x900", "405x900 0.375 2048 0" },
    { &drawn_for_1080, "406x900", "406x900 0.5 2048 0" },
    { &drawn_for_1080, "1170x2532", "1170x2532 1.5 2048 0" },
    { &drawn_for_1080, "2532x1170", "2532x1170 1.5 2048 0" },
    { &drawn_for_1080, "9000x9000", "9000x9000 4 2048 0" },
};

START_TEST(a_profile_gives_screen_scale_and_page_size)
{
    struct profile p = parse(meanings[_i].space, meanings[_i].text);
    ck_assert_str_eq(text_of("%dx%d %g %d %d", p.screen[0], p.screen[1], p.scale, p.max, p.limit),
                     meanings[_i].expected);
}
END_TEST

START_TEST(overrides_replace_the_defaults_and_the_base)
{
    struct profile p = parse(&no_config, "android");
    ck_assert(p.trim && p.pot && p.square && !p.rotate && !p.premultiply && p.padding == 2);
    ck_assert(p.compressed == TEXTURE_ETC1 && p.texture == TEXTURE_RGBA8);
    p = parse(&no_config, "android,trim=no,pot=no,square=no,rotate=yes,premultiply=yes,padding=8,"
                          "compressed=etc2,texture=bc3,container=ktx");
    ck_assert(!p.trim && !p.pot && !p.square && p.rotate && p.premultiply && p.padding == 8);
    ck_assert(p.compressed == TEXTURE_ETC2 && p.texture == TEXTURE_BC3);
    ck_assert_str_eq(atlasd_containers[p.container].name, "ktx");
}
END_TEST

static const char *const refusals[][2] = {
    { "", "full, half, quarter" },
    { "retina", "ipadhd" },
    { "0x10", "from 1 to 16384" },
    { "10x", "WxH" },
    { "10.5x10", "whole number" },
    { "hd,sacle=2", "scale, compressed" },
    { "hd,scale=0", "above 0" },
    { "hd,scale=nan", "above 0" },
    { "hd,scale", "above 0" },
    { "hd,max=8", "from 16" },
    { "iphone,premultiply=yes", "halos" },
    { "hd,padding=3", "even" },
    { "hd,trim=maybe", "no, yes" },
    { "hd,texture=dxt", "pvrtc4" },
    { "hd,container=zip", "pvr.ccz" },
};

START_TEST(a_refusal_says_what_is_valid)
{
    struct profile profile;
    char why[512];
    ck_assert(!atlasd_profile_parse(&no_config, refusals[_i][0], &profile, why, sizeof why));
    assert_contains(why, refusals[_i][1]);
}
END_TEST

START_TEST(a_density_cannot_pass_the_limit_on_scale)
{
    const struct profile_space drawn_small = { .art_density = 0.125 };
    ck_assert(parse(&drawn_small, "hd").scale == 16);
    ck_assert(parse(&drawn_small, "ipadhd,scale=2").scale == 2);
    struct profile profile;
    char why[512];
    ck_assert(!atlasd_profile_parse(&drawn_small, "ipadhd,max=512", &profile, why, sizeof why));
    assert_contains(why, "ipadhd over art_density is a scale of 32");
}
END_TEST

static const struct {
    int max_texture;
    const char *textures, *expected;
} devices[] = {
    { 0, "", "750x1334" },
    { 1024, "rgba8,etc", "750x1334,max=1024" },
    { 4096, "etc1, etc2", "750x1334,max=4096,compressed=etc2" },
    { 32768, "pvrtc4,new,astc4x4", "750x1334,max=4096,limit=16384,compressed=astc4x4" },
};

START_TEST(a_device_gets_its_page_size_and_best_format)
{
    if (skips_texture(devices[_i].expected))
        return;
    char text[PROFILE_TEXT_SIZE];
    atlasd_match_profile(&(struct device){ { 750, 1334 },
                                           devices[_i].max_texture,
                                           atlasd_match_textures(devices[_i].textures) },
                         text);
    ck_assert_str_eq(parse(&no_config, text).name, devices[_i].expected);
}
END_TEST

START_TEST(offline_a_device_gets_the_least_that_is_enough_and_loads)
{
    const struct built_profile built[] = { { { 1920, 1080 }, 1, 4096, 0 },
                                           { { 960, 540 }, 0.5, 2048, 0 },
                                           { { 960, 540 }, 0.5, 2048, 1U << TEXTURE_ETC2 } };
    const struct {
        struct device device;
        int expected;
    } cases[] = {
        { { { 540, 960 }, 0, 0 }, 1 },      { { { 800, 480 }, 0, 1U << TEXTURE_ETC2 }, 2 },
        { { { 541, 960 }, 0, 0 }, 0 },      { { { 4000, 3000 }, 0, 0 }, 0 },
        { { { 1920, 1080 }, 2048, 0 }, 1 }, { { { 1920, 1080 }, 1024, 0 }, -1 },
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        ck_assert_int_eq(atlasd_match_built(&cases[i].device, built, COUNT_OF(built)),
                         cases[i].expected);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_profile_gives_screen_scale_and_page_size, 0, COUNT_OF(meanings));
    tcase_add_test(tests, overrides_replace_the_defaults_and_the_base);
    tcase_add_loop_test(tests, a_refusal_says_what_is_valid, 0, COUNT_OF(refusals));
    tcase_add_test(tests, a_density_cannot_pass_the_limit_on_scale);
    tcase_add_loop_test(tests, a_device_gets_its_page_size_and_best_format, 0, COUNT_OF(devices));
    tcase_add_test(tests, offline_a_device_gets_the_least_that_is_enough_and_loads);
}
