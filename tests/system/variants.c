/* Which hand-made version of a name each profile gets, and how large it is drawn. */
#include <stdio.h>

#include "tests/system/measures.h"

/* The files are for the name ui/a.png. `winner` counts from 0. */
static const struct lookup {
    const char *profile;
    int winner;
    const char *files[4];
} lookups[] = {
    { "ipadhd",
      2,
      { "art/ui/a.png", "art/ui/resources-ipad/a.png", "art/ui/resources-ipadhd/a.png" } },
    { "ipadhd",
      2,
      { "art/ui/a.png", "art/ui/resources-iphonehd/a.png", "art/ui/resources-ipad/a.png" } },
    { "ipadhd", 1, { "art/ui/a.png", "art/ui/resources-iphonehd/a.png" } },
    { "hd", 0, { "art/ui/a.png", "art/ui/a-ipad.png", "art/ui/a-ipadhd.png" } },
    { "hd", 1, { "art/ui/a.png", "art/ui/a-hd.png", "art/ui/a-ipad.png" } },
    { "hd", 1, { "art/ui/a.png", "art/ui/a-iphone5hd.png" } },
    { "hd", 1, { "art/ui/a.png", "art/ui/a@2x.png", "art/ui/a@3x.png" } },
    { "ipad", 2, { "art/ui/a.png", "art/ui/a-hd.png", "art/ui/a-ipad.png" } },
    { "standard", 0, { "art/ui/a.png", "art/ui/a-hd.png" } },
    { "standard", 0, { "art/ui/a-hd.png", "art/ui/a-ipadhd.png" } },
    { "full,scale=1.5", 1, { "art/ui/a.png", "art/ui/a@2x.png", "art/ui/a@3x.png" } },
    { "full,scale=4", 2, { "art/ui/a.png", "art/ui/a@2x.png", "art/ui/a@3x.png" } },
    { "ipadhd", 2, { "art/ui/a.png", "art/iphone/ui/a.png", "art/ipad/ui/a.png" } },
    { "hd", 0, { "art/ui/a.png", "art/iphone/ui/a.png", "art/ipad/ui/a.png" } },
    { "hd", 0, { "art/ui/a.png", "shared/ui/a-hd.png" } },
    { "hd", 1, { "shared/ui/a.png", "shared/ui/a-hd.png" } },
};

START_TEST(the_lookup_follows_the_engines_order)
{
    const struct lookup *lookup = &lookups[_i];
    must_run("mkdir art shared; touch art/.keep shared/.keep");
    for (int i = 0; lookup->files[i]; i++)
        save_grey(lookup->files[i], 50 * i, 12, 12);
    struct daemon *atlasd = daemon_start("art shared");
    json_t *manifest = daemon_manifest(atlasd, lookup->profile);
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest), "ui/a.png");
    ck_assert_int_eq(served_frame(atlasd, manifest, "ui", "ui/a.png").pixels[0] / 50,
                     lookup->winner);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_word_such_as_phone_is_ordinary_art)
{
    save_grey("art/icon-phone.png", 0, 8, 8);
    save_grey("art/phone/ring.png", 0, 8, 8);
    save_grey("art/tablet/pill.png", 0, 8, 8);
    struct daemon *atlasd = daemon_start("art");
    const char *ordinary = "icon-phone.png phone/ring.png tablet/pill.png";
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "hd")), ordinary);
    save_grey("art/tablet/ring.png", 0, 16, 16);
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "hd")),
                     "icon-phone.png pill.png ring.png");
    must_run("rm art/tablet/ring.png");
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "hd")), ordinary);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(the_config_adds_variants_or_switches_them_off)
{
    save_grey("art/a.png", 0, 8, 8);
    save_grey("art/a-tv.png", 0, 24, 24);
    save_grey("art/a-hd.png", 0, 16, 16);
    write_text("art/atlasd.json", "{\"variants\": {\"tv\": 3}}");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full,scale=3");
    ck_assert_str_eq(frame_names(manifest), "a.png");
    assert_measures(frame_of(manifest, "a.png"), "size", "24 24");
    write_text("art/atlasd.json", "{\"variants\": false}");
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "full,scale=3")),
                     "a-hd.png a-tv.png a.png");
    daemon_stop(atlasd);
}
END_TEST

/* In the profile's pixels. */
static const char *drawn_size(json_t *frame)
{
    double sides[2];
    for (int axis = 0; axis < 2; axis++) {
        json_t *draw = json_array_get(json_at(frame, "draw"), axis);
        sides[axis] = number_in(frame, "size", axis) * (draw ? json_number_value(draw) : 1);
    }
    return text_of("%.1f %.1f", sides[0], sides[1]);
}

static const char *const sizing_rules[] = { "", "resize=no", "resize=.25", "resize=50x40" };

START_TEST(an_override_comes_and_goes_live_at_the_same_drawn_size)
{
    save_grey("art/a.png", 0, 30, 20);
    write_text("art/resize.data", sizing_rules[_i]);
    struct daemon *atlasd = daemon_start("art");
    json_t *before = frame_of(daemon_manifest(atlasd, "hd"), "a.png");

    save_grey("art/a-hd.png", 200, 64, 38);
    json_t *manifest = daemon_manifest(atlasd, "hd");
    ck_assert_int_eq(served_frame(atlasd, manifest, "main", "a.png").pixels[0], 200);
    assert_measures(frame_of(manifest, "a.png"), "units", measures_of(before, "units"));
    ck_assert_str_eq(drawn_size(frame_of(manifest, "a.png")), drawn_size(before));

    must_run("rm art/a-hd.png");
    manifest = daemon_manifest(atlasd, "hd");
    ck_assert_int_eq(served_frame(atlasd, manifest, "main", "a.png").pixels[0], 0);
    assert_measures(frame_of(manifest, "a.png"), "draw", measures_of(before, "draw"));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_variant_sheet_has_the_same_cells_at_the_same_size)
{
    save_grey("art/t.png", 0, 60, 15);
    struct picture sheet = picture_grey(0, 128, 32);
    picture_paste(sheet, picture_grey(200, 32, 32), 96, 0);
    write_file("art/t-ipad.png", png_of(sheet));
    write_text("art/resize.data", "grid=15x15");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "ipad");
    ck_assert_str_eq(frame_names(manifest), "t.png#0 t.png#1 t.png#2 t.png#3");
    assert_measures(frame_of(manifest, "t.png#3"), "units", "15 15");
    ck_assert_str_eq(drawn_size(frame_of(manifest, "t.png#3")), "30.0 30.0");
    ck_assert(picture_equal(served_frame(atlasd, manifest, "main", "t.png#3"),
                            picture_grey(200, 32, 32)));
    daemon_stop(atlasd);
}
END_TEST

static const struct real_case {
    const char *root, *profile, *name, *source, *drawn;
} real_cases[] = {
    { "objc/suffixed", "standard", "b1.png", "b1.png", "79.0 46.0" },
    { "objc/suffixed", "hd", "b1.png", "b1-hd.png", "158.0 92.0" },
    { "objc/suffixed", "ipad", "b1.png", "b1-ipad.png", "158.0 92.0" },
    { "objc/suffixed", "ipadhd", "blocks.png", "blocks-hd.png", "256.0 256.0" },
    { "objc/resolutions", "hd", "Tests/slider-handle.png",
      "Tests/resources-phonehd/slider-handle.png", "48.0 48.0" },
    { "objc/resolutions", "ipadhd", "Tiles/07.png", "Tiles/resources-tablethd/07.png",
      "280.0 280.0" },
    { "x/resolutions", "standard", "CloseNormal.png", "iphone/CloseNormal.png", "40.0 40.0" },
    { "x/resolutions", "ipadhd", "CloseNormal.png", "ipadhd/CloseNormal.png", "160.0 160.0" },
};

START_TEST(a_real_cocos2d_tree_gives_each_device_its_own_pixels)
{
    const struct real_case *real = &real_cases[_i];
    const char *root = text_of("%s/%s", corpus_path("cocos"), real->root);
    must_run(text_of("atlasd build '%s' --profile %s --out out", root, real->profile));
    const char *folder = text_of("out/%s/native", real->profile);
    json_t *manifest = built_manifest(folder);
    const char *names = frame_names(manifest);
    ck_assert_msg(!strstr(names, "-hd") && !strstr(names, "ipad") && !strstr(names, "resources-"),
                  "%s", names);
    ck_assert_str_eq(drawn_size(frame_of(manifest, real->name)), real->drawn);
    ck_assert(picture_looks_equal(built_frame(folder, manifest, atlas_of(real->name), real->name),
                                  picture_decode(read_file(text_of("%s/%s", root, real->source)))));
}
END_TEST

#define PICK(seed, array) (array)[random_below(seed, COUNT_OF(array))]

static void edit_at_random(uint64_t *seed)
{
    static const char *const folders[] = {
        "art", "art/ui", "art/ui", "art/ui/resources-ipad", "art/ipad", "art/iphone", "shared/ui"
    };
    static const char *const files[] = { "A_x.png",  "B_x.png",  "A_x-hd.png",
                                         "run1.png", "run2.png", "run2@2x.png" };
    static const char *const globs[] = { "*.png", "run*", "?_x.png", "ui/*" };
    static const char *const settings[] = { "atl=game",     "atlas={dir}", "atlas=none",
                                            "resize=.02",   "resize=20x9", "resize=no",
                                            "alternates=x", "ignore=yes",  "grid=8x8",
                                            "scale=.5",     "trim=no",     "pivot=0,1",
                                            "wrap=repeat",  "data=yes",    "name=file",
                                            "filter=pixel", "fps=5",       "realrect=1,5,5,1" };
    static const char *const configs[] = {
        "{}", "{\"art_density\": 4}", "{\"variants\": false}",
        "{\"rules\": [{\"glob\": \"run*\", \"atlas\": \"r\"}]}"
    };
    const char *folder = PICK(seed, folders);
    const char *path = text_of("%s/%s", folder, PICK(seed, files));
    int kind = random_below(seed, 10);
    if (kind < 5) {
        int width = 16 + random_below(seed, 30);
        int height = 16 + random_below(seed, 30);
        save_sprite(path, *seed, width, height);
    } else if (kind < 7) {
        remove(kind == 5 ? path : text_of("%s/resize.data", folder));
    } else if (kind < 9) {
        const char *glob = PICK(seed, globs);
        const char *first = PICK(seed, settings);
        write_text(text_of("%s/resize.data", folder),
                   text_of("glob=%s:%s:%s\n", glob, first, PICK(seed, settings)));
    } else {
        write_text("art/atlasd.json", PICK(seed, configs));
    }
}

/* All but where frames lie, which depends on history. */
static json_t *without_layout(json_t *manifest)
{
    const char *key, *name;
    json_t *atlas, *frame;
    json_object_foreach (json_at(manifest, "atlases"), key, atlas) {
        json_object_del(atlas, "pages");
        json_object_foreach (json_at(atlas, "frames"), name, frame) {
            json_object_del(frame, "page");
            json_object_del(frame, "aliases");
            json_array_remove(json_at(frame, "rect"), 0);
            json_array_remove(json_at(frame, "rect"), 0);
        }
    }
    return json_at(manifest, "atlases");
}

START_TEST(after_random_edits_the_live_frames_equal_a_clean_builds)
{
    static const char *const profiles[] = { "ipad", "half", "hd" };
    const char *profile = profiles[_i % COUNT_OF(profiles)];
    const char *folder = text_of("out/%s/native", profile);
    uint64_t seed = _i + 1;
    must_run("mkdir art shared; touch art/.keep shared/.keep");
    struct daemon *atlasd = daemon_start("art shared");
    for (int round = 0; round < 25; round++) {
        for (int i = random_below(&seed, 4); i >= 0; i--)
            edit_at_random(&seed);
        json_t *live = daemon_manifest(atlasd, profile);
        ck_assert_int_le(run(text_of("rm -rf clean out; atlasd build art shared --store clean "
                                     "--profile %s --out out",
                                     profile))
                             .status,
                         1);
        json_t *built = built_manifest(folder);
        assert_same_json(json_at(live, "errors"), json_at(built, "errors"));
        const char *atlas, *name;
        json_t *members, *frame;
        json_object_foreach (json_at(built, "atlases"), atlas, members)
            json_object_foreach (json_at(members, "frames"), name, frame)
                ck_assert_msg(picture_looks_equal(served_frame(atlasd, live, atlas, name),
                                                  built_frame(folder, built, atlas, name)),
                              "round %d: %s differs", round, name);
        json_t *live_frames = without_layout(live), *built_frames = without_layout(built);
        assert_same_json(live_frames, built_frames);
    }
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_name_outlives_either_of_its_two_unicode_spellings)
{
    const char *name = "ui/caf\xc3\xa9.png";
    save_sprite("art/ui/cafe\xcc\x81.png", 1, 8, 8);
    save_sprite("art/ui/caf\xc3\xa9.png", 2, 16, 16);
    struct daemon *atlasd = daemon_start("art");
    assert_measures(frame_of(daemon_manifest(atlasd, "full"), name), "size", "16 16");
    save_sprite("art/ui/cafe\xcc\x81.png", 3, 12, 12);
    assert_measures(frame_of(daemon_manifest(atlasd, "full"), name), "size", "16 16");
    must_run("rm art/ui/caf\xc3\xa9.png");
    assert_measures(frame_of(daemon_manifest(atlasd, "full"), name), "size", "12 12");
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_lookup_follows_the_engines_order, 0, COUNT_OF(lookups));
    tcase_add_test(tests, a_word_such_as_phone_is_ordinary_art);
    tcase_add_test(tests, the_config_adds_variants_or_switches_them_off);
    tcase_add_loop_test(tests, an_override_comes_and_goes_live_at_the_same_drawn_size, 0,
                        COUNT_OF(sizing_rules));
    tcase_add_test(tests, a_variant_sheet_has_the_same_cells_at_the_same_size);
    tcase_add_loop_test(tests, after_random_edits_the_live_frames_equal_a_clean_builds, 0, 3);
    if (corpus_path("cocos"))
        tcase_add_loop_test(tests, a_real_cocos2d_tree_gives_each_device_its_own_pixels, 0,
                            COUNT_OF(real_cases));
    tcase_add_test(tests, a_name_outlives_either_of_its_two_unicode_spellings);
}
