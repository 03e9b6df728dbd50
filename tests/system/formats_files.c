/* Loose files in every format: a path in a shipped text leads to the picture that goes with it. */
#include "tests/system/formats_readers.h"

#define ALL_FORMATS "pixi,phaser,libgdx,starling,cocos,cocos2,pkgjson,pkgjson-compact,mkatlas"
#define RIG "owl.png\nsize: 30,20\n" /* With no regions, it only names the picture. */

static const char *const formats[] = { "pixi",   "phaser",  "libgdx",          "starling", "cocos",
                                       "cocos2", "pkgjson", "pkgjson-compact", "mkatlas" };

static struct picture owl, sky;

/* The rig's picture is named like an atlas, and the sky has a page of its own. */
static void save_art(void)
{
    owl = save_sprite("art/rig/owl.png", 1, 30, 20);
    write_text("art/rig/owl.atlas", RIG);
    save_sprite("art/owl/feather.png", 2, 8, 8);
    sky = save_sprite("art/sky/sky0.png", 3, 40, 40);
    write_text("art/sky/resize.data", "atlas=none\n");
    write_text("art/levels/one.json", "{\"back\": \"../sky/sky0.png\"}");
}

static void assert_whole(struct folder folder)
{
    ck_assert_str_eq(fetch(folder, "rig/owl.atlas").data, RIG);
    ck_assert(picture_equal(picture_decode(fetch(folder, "rig/owl.png")), owl));
    assert_contains(fetch(folder, "levels/one.json").data, "../sky/sky0.png");
    ck_assert(picture_equal(picture_decode(fetch(folder, "sky/sky0.png")), sky));
}

START_TEST(a_named_picture_is_served_under_its_path)
{
    save_art();
    struct daemon *atlasd = daemon_start("art");
    for (int i = 0; i < COUNT_OF(formats); i++) {
        struct folder folder = { atlasd, text_of("/v1/p/half/%s", formats[i]) };
        assert_whole(folder);
        assert_json(json_at(parse_json(fetch(folder, "").data), "errors"), "[]");
    }
}
END_TEST

static const struct {
    const char *options, *folder;
} builds[] = {
    { "--profile full --profile half", "out/half" },
    { "--profile full --profile half --suffix", "out" },
    { "--profile ipadhd --profile hd --suffix", "out" }, /* Both have a suffix. */
};

START_TEST(a_named_picture_is_built_under_its_path)
{
    save_art();
    must_run(text_of("atlasd build art %s --format " ALL_FORMATS " --out out", builds[_i].options));
    for (int i = 0; i < COUNT_OF(formats); i++)
        assert_whole((struct folder){ NULL, text_of("%s/%s", builds[_i].folder, formats[i]) });
}
END_TEST

START_TEST(a_native_folder_has_a_named_picture_as_a_file_and_as_a_frame)
{
    save_art();
    struct folder folder = built("half", "native");
    json_t *manifest = built_manifest(folder.path);
    const char *url = json_string_value(json_at(manifest, "files", "rig/owl.png", "url"));
    ck_assert(url && picture_equal(picture_decode(fetch(folder, url)), owl));
    ck_assert_int_eq(built_frame(folder.path, manifest, "rig", "rig/owl.png").width, 15);
}
END_TEST

static const struct {
    const char *format, *text, *picture, *complaint;
} clashes[] = {
    { "libgdx", "owl.atlas", "owl.png", "the file owl.atlas and the atlas \"owl\"" },
    { "pixi", "level.txt", "owl0.png", "page 0 of the atlas \"owl\" and the file owl0.png" },
    { "cocos", "level.txt", "Owl0.png", "differs only in case" },
};

START_TEST(a_loose_file_in_the_place_of_a_formats_own_is_an_error)
{
    save_sprite("art/owl/feather.png", 1, 8, 8);
    save_sprite(text_of("art/%s", clashes[_i].picture), 2, 8, 8);
    write_text(text_of("art/%s", clashes[_i].text), text_of("%s\n", clashes[_i].picture));
    struct outcome outcome =
        run(text_of("atlasd build art --profile full --format %s --out out", clashes[_i].format));
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, clashes[_i].complaint);
}
END_TEST

START_TEST(a_twin_names_twins)
{
    save_sprite("art/type/my title.png", 1, 32, 32);
    write_text("art/type/title.fnt",
               "info face=a size=8\ncommon lineHeight=10 base=8 scaleW=32 scaleH=32 pages=1\n"
               "page id=0 file=\"my title.png\"\n"
               "char id=65 x=2 y=2 width=6 height=8 xoffset=0 yoffset=0 xadvance=7 page=0\n");
    save_sprite("art/sets/r&d.png", 2, 16, 8);
    write_text("art/sets/cave.tsx", "<tileset tilewidth=\"8\" tileheight=\"8\">"
                                    "<image source=\"r&amp;d.png\"/></tileset>");
    write_text("art/cave.tmx",
               "<map orientation=\"orthogonal\" width=\"1\" height=\"1\" tilewidth=\"8\" "
               "tileheight=\"8\"><tileset firstgid=\"1\" source=\"sets/cave.tsx\"/></map>");
    must_run("atlasd build art --profile half --profile full --format pixi --suffix --out out");
    struct folder folder = { NULL, "out/pixi" };
    assert_contains(fetch(folder, "type/title.fnt").data, "\"my title.png\"");
    assert_contains(fetch(folder, "type/title@2x.fnt").data, "\"my title@2x.png\"");
    ck_assert_int_eq(picture_decode(fetch(folder, "type/my title@2x.png")).width, 32);
    assert_contains(fetch(folder, "cave@2x.tmx").data, "\"sets/cave@2x.tsx\"");
    assert_contains(fetch(folder, "sets/cave@2x.tsx").data, "\"r&amp;d@2x.png\"");
    ck_assert_int_eq(picture_decode(fetch(folder, "sets/r&d@2x.png")).width, 16);
    ck_assert_int_eq(picture_decode(fetch(folder, "sets/r&d.png")).width, 8);
}
END_TEST

#define FONT_START "BMF\3\2\17\0\0\0\12\0\10\0\20\0\20\0\1\0\0\0\0\0\0"
#define FONT_END "\4\24\0\0\0A\0\0\0\2\0\2\0\6\0\10\0\0\0\0\0\7\0\0\17"

START_TEST(a_binary_fonts_twin_states_the_size_of_its_longer_names)
{
    char font[] = FONT_START "\3\6\0\0\0a.png\0" FONT_END;
    const char twin[] = FONT_START "\3\11\0\0\0a@2x.png\0" FONT_END;
    save_sprite("art/a.png", 1, 16, 16);
    write_file("art/a.fnt", (struct blob){ font, sizeof font - 1 });
    must_run("atlasd build art --profile half --profile full --format cocos --suffix --out out");
    struct blob written = read_file("out/cocos/a@2x.fnt");
    ck_assert_uint_eq(written.size, sizeof twin - 1);
    ck_assert_mem_eq(written.data, twin, written.size);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_named_picture_is_served_under_its_path);
    tcase_add_loop_test(tests, a_named_picture_is_built_under_its_path, 0, COUNT_OF(builds));
    tcase_add_test(tests, a_native_folder_has_a_named_picture_as_a_file_and_as_a_frame);
    tcase_add_loop_test(tests, a_loose_file_in_the_place_of_a_formats_own_is_an_error, 0,
                        COUNT_OF(clashes));
    tcase_add_test(tests, a_twin_names_twins);
    tcase_add_test(tests, a_binary_fonts_twin_states_the_size_of_its_longer_names);
}
