/* Which editors' files are taken in, and the frames and animations that `layers` makes of them. */
#include "tests/support/aseprite.h"
#include "tests/support/expect.h"
#include "tests/support/psd.h"

enum { SIDE = 32, PART = 12 };

static void save(const char *path, struct ase_file file)
{
    write_file(path, (struct blob){ keep(file.data), file.size });
}

/* Gives the cel on the whole canvas. */
static struct picture add_part(struct ase_file *file, int layer, int x, int seed)
{
    struct picture part = picture_draw(seed, PART, PART, 1), canvas = picture_blank(SIDE, SIDE);
    ase_cel(file, (struct ase_cel){ layer, x, x, .width = PART, PART, part.pixels });
    picture_paste(canvas, part, x, x);
    return canvas;
}

struct hero {
    struct picture body, face, eyes; /* Of the last frame. */
};

static struct hero save_hero(int frames, int eyes_seed)
{
    struct ase_file file = ase_begin(SIDE, SIDE, 32, ASE_LAYER_OPACITY);
    ase_frame(&file, 10);
    ase_layer(&file, (struct ase_layer){ .name = "Body" });
    ase_layer(&file, (struct ase_layer){ .name = "Head", .is_group = true });
    ase_layer(&file, (struct ase_layer){ .name = "Face", .level = 1 });
    ase_layer(&file, (struct ase_layer){ .name = "Eyes", .level = 1 });
    ase_layer(&file, (struct ase_layer){ .name = "Sketch", .is_hidden = true });
    if (frames > 2)
        ase_tags(&file, &(struct ase_tag){ "walk", 1, 2, 0 }, 1);
    struct hero hero = { 0 };
    for (int i = 0; i < frames; i++) {
        if (i)
            ase_frame(&file, 10 + i);
        hero.body = add_part(&file, 0, 8, 10 + i);
        hero.face = add_part(&file, 2, 0, 20 + i);
        hero.eyes = add_part(&file, 3, 16, eyes_seed + i);
    }
    save("art/hero.aseprite", file);
    return hero;
}

static json_t *animations_in(json_t *manifest)
{
    return json_at(manifest, "atlases", "main", "animations");
}

START_TEST(each_layer_or_top_level_group_is_a_frame_on_the_whole_canvas)
{
    struct hero hero = save_hero(1, 1);
    write_text("art/resize.data", "layers=all");
    struct daemon *atlasd = daemon_start("art");
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "full")),
                     "hero.aseprite#Body hero.aseprite#Head/Eyes hero.aseprite#Head/Face");
    json_t *manifest = daemon_manifest(atlasd, "full");
    ck_assert(picture_looks_equal(served_frame(atlasd, manifest, "main", "hero.aseprite#Head/Eyes"),
                                  hero.eyes));

    write_text("art/resize.data", "layers=top");
    picture_paste(hero.face, picture_crop(hero.eyes, 16, 16, PART, PART), 16, 16);
    assert_served(atlasd, "hero.aseprite#Head", hero.face);
    assert_served(atlasd, "hero.aseprite#Body", hero.body);
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "full")),
                     "hero.aseprite#Body hero.aseprite#Head");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(each_layer_has_its_own_frames_and_animations)
{
    struct hero hero = save_hero(2 + _i, 1);
    write_text("art/resize.data", "layers=top");
    must_run("cp art/hero.aseprite art/twin.aseprite");
    struct daemon *atlasd = daemon_start("art");
    assert_served(atlasd, text_of("hero.aseprite#Body#%d", 1 + _i), hero.body);
    json_t *animations = animations_in(daemon_manifest(atlasd, "full"));
    ck_assert_uint_eq(json_object_size(animations), 4);
    assert_json(json_at(animations, _i ? "twin/Head/walk" : "twin/Head", "frames"),
                text_of("[\"twin.aseprite#Head#%d\",\"twin.aseprite#Head#%d\"]", _i, _i + 1));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(repainting_one_layer_patches_only_its_frame)
{
    save_hero(1, 1);
    write_text("art/resize.data", "layers=all");
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);
    save_hero(1, 2);
    json_t *change = json_at(events_next(events).data, "atlases", "main");
    json_t *patch = json_array_get(json_at(change, "patches"), 0);
    ck_assert_uint_eq(json_array_size(json_at(change, "patches")), 1);
    ck_assert_int_le(number_in(patch, "rect", 2) * number_in(patch, "rect", 3), 16 * 16);
    ck_assert_uint_eq(json_array_size(json_at(change, "reload")), 0);
    events_close(events);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(any_names_give_distinct_frames_and_no_animation)
{
    static const char *const names[] = { "arm.L", "arm.R", "",   " ",       "a/b",     "a#b",
                                         "1",     "2",     "x",  "x",       "e\u0301", "\u00e9",
                                         "\xff",  "a:b",   "頭", "Layer 1", "Layer 2" };
    struct ase_file file = ase_begin(SIDE, SIDE, 32, ASE_LAYER_OPACITY);
    ase_frame(&file, 10);
    for (int i = 0; i < COUNT_OF(names); i++)
        ase_layer(&file, (struct ase_layer){ .name = names[i] });
    for (int i = 1; i < COUNT_OF(names); i++)
        add_part(&file, i, i, i);
    save("art/a2.ase", file);
    write_text("art/resize.data", "layers=all");
    must_run("atlasd build art --profile full --out out "
             "--format native,libgdx,starling,cocos,phaser,pixi,json");
    json_t *manifest = built_manifest("out/full/native");
    ck_assert_str_eq(
        frame_names(manifest),
        "a2.ase#1 a2.ase#2 a2.ase#? a2.ase#Layer a2.ase#Layer 1 a2.ase#Layer 2 "
        "a2.ase#Layer-2 a2.ase#a_b a2.ase#a_b-2 a2.ase#a_b-3 a2.ase#arm.L a2.ase#arm.R "
        "a2.ase#x a2.ase#x-2 a2.ase#é a2.ase#é-2 a2.ase#頭");
    ck_assert_uint_eq(json_object_size(animations_in(manifest)), 0);
    const char *atlas = (const char *)read_file("out/full/libgdx/main.atlas").data;
    assert_contains(atlas, "\na2#arm.R\n");
    assert_contains(atlas, "\na2#Layer 2\n");
}
END_TEST

static void save_psd(const char *path)
{
    struct draft_pixels pixels = { 0, 0, PART, PART, picture_draw(1, PART, PART, 0).pixels };
    struct psd_bytes file =
        psd_write(&(struct psd_draft){ .mode = DRAFT_RGB,
                                       .depth = 8,
                                       .channels = 4,
                                       .flattened = pixels,
                                       .layers = &(struct draft_layer){ u"Head", .pixels = pixels },
                                       .layer_count = 1 });
    write_file(path, (struct blob){ keep(file.data), file.size });
}

/* The rules, and then the frames and the files that they give. */
static const char *const takings[][3] = {
    { "layers=top", "", "" },
    { "as=frame", "hero.psd", "" },
    { "as=file", "", "hero.psd" },
    { "as=both:layers=top", "hero.psd#Head", "hero.psd" },
    { "as=frame:layers=all", "hero.psd#Head", "" },
    { "as=frame:ignore=yes", "", "" },
    { "as=frame", "hero.psd", "" },
    { "", "", "" },
};

START_TEST(a_psd_is_taken_in_for_as_long_as_a_rule_asks_for_its_frames)
{
    save_psd("art/hero.psd");
    must_run("touch -d yesterday art/hero.psd");
    struct daemon *atlasd = daemon_start("art");
    for (int i = 0; i < COUNT_OF(takings); i++) {
        if (_i)
            daemon_stop(atlasd);
        write_text("art/resize.data", takings[i][0]);
        if (_i)
            atlasd = daemon_start("art");
        daemon_sync(atlasd);
        json_t *manifest = daemon_manifest(atlasd, "full");
        assert_no_errors(manifest);
        ck_assert_str_eq(frame_names(manifest), takings[i][1]);
        ck_assert_uint_eq(json_object_size(json_at(manifest, "files")), *takings[i][2] != 0);
    }
    daemon_stop(atlasd);
}
END_TEST

START_TEST(the_rule_that_is_advised_takes_in_that_file_alone)
{
    const char *name = _i ? "Zed #2 [old]/a.PSB" : "a.psd";
    save_psd(text_of("art/%s", name));
    save_psd("art/concept/a.psd");
    struct daemon *atlasd = daemon_start("art");
    daemon_sync(atlasd);
    json_t *skipped = json_array_get(json_at(http_json(atlasd, "/v1/status"), "skipped"), 0);
    const char *rule = strstr(json_string_value(json_at(skipped, "message")), "glob=");
    ck_assert_ptr_nonnull(rule);
    must_run(
        "atlasd build art --profile full --out out 2>&1 | grep 'add the rule glob=.*:as=frame'");
    write_text("art/resize.data", rule);
    daemon_sync(atlasd);
    ck_assert_str_eq(frame_names(daemon_manifest(atlasd, "full")), name);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(backups_and_autosaves_stay_out)
{
    save_psd("art/a.psd");
    must_run("cd art; tee a.psd~ a.kra~ a.kra-autosave.kra .a.kra-autosave.kra ps3F2A.tmp ._a.psd "
             "<a.psd >'Photoshop Temp4711'");
    write_text("art/resize.data", _i ? "glob=*.psd:as=frame\nglob=*.kra:as=both" : "as=frame");
    must_run("atlasd build art --profile full --out out");
    json_t *manifest = built_manifest("out/full/native");
    ck_assert_str_eq(frame_names(manifest), "a.psd");
    ck_assert_uint_eq(json_object_size(json_at(manifest, "files")), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_psd_is_taken_in_for_as_long_as_a_rule_asks_for_its_frames, 0, 2);
    tcase_add_loop_test(tests, the_rule_that_is_advised_takes_in_that_file_alone, 0, 2);
    tcase_add_loop_test(tests, backups_and_autosaves_stay_out, 0, 2);
    tcase_add_test(tests, each_layer_or_top_level_group_is_a_frame_on_the_whole_canvas);
    tcase_add_loop_test(tests, each_layer_has_its_own_frames_and_animations, 0, 2);
    tcase_add_test(tests, repainting_one_layer_patches_only_its_frame);
    tcase_add_test(tests, any_names_give_distinct_frames_and_no_animation);
}
