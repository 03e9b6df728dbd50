/* atlasd import: projects are imported, and then built by the command that it gives. */
#include "tests/support/expect.h"

#define KEY(name, type, value) "<key>" name "</key><" type ">" value "</" type ">"
#define ON(name) "<key>" name "</key><true/>"
#define PATH(path) "<filename>" path "</filename>"
#define SIZE(name, side) KEY(name, "QSize", KEY("width", "int", side) KEY("height", "int", side))
#define ALL_SPRITES(members) KEY("globalSpriteSettings", "struct", members)
#define SPRITES(entries) KEY("individualSpriteSettings", "map", entries)
#define PIVOT(path, point) KEY(path, "struct", KEY("pivotPoint", "point_f", point))
#define FILES(paths) KEY("fileList", "array", paths)
#define IGNORING(entries) KEY("ignoreFileList", "array", entries)
#define VARIANT(scale, members) "<struct>" KEY("scale", "double", scale) members "</struct>"

static void save_project(const char *path, const char *settings)
{
    write_text(path, text_of("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n<data version=\"1.0\">"
                             "<struct type=\"Settings\">%s</struct></data>",
                             settings));
}

static void save_art(const char *paths)
{
    char *rest = text_of("%s", paths);
    for (const char *path; (path = strsep(&rest, "|"));)
        save_sprite(path, strlen(path), 40, 30);
}

/* Gives what the import said. */
static const char *import_and_build(const char *folder, const char *projects)
{
    struct outcome import =
        run(text_of("cd %s && atlasd import %s >atlasd.json", folder, projects));
    ck_assert_msg(import.status == 0, "%s", import.err);
    const char *command = strstr(import.err, "atlasd build");
    ck_assert_ptr_nonnull(command);
    must_run(text_of("cd %s && %s", folder, command));
    must_run(text_of("cd %s && atlasd build --profile full --out native", folder));
    return import.err;
}

static const char *names_in(json_t *manifest, const char *atlas)
{
    json_t *alone = json_pack("{s{sO}}", "atlases", atlas, json_at(manifest, "atlases", atlas));
    const char *names = frame_names(alone);
    json_decref(alone);
    return names;
}

#define assert_field(manifest, atlas, name, key, expected)                                         \
    assert_json(json_at(manifest_frame(manifest, atlas, name), key), expected)

START_TEST(a_project_keeps_its_names_pivots_and_slices)
{
    save_project(
        "packs/menu.tps",
        KEY("dataFormat", "string", "phaser") ALL_SPRITES(
            KEY("defaultPivotPoint", "point_f", "0.5,1") ON("writePivotPoints"))
            SPRITES("<key>../art/ui/a[1].png</key>" PIVOT("../art/ui/sub/b#=.png", "2,2.5e-01")
                        PIVOT("../art/loose/gone.png", "0,0")
                            KEY("../art/loose/panel.png", "struct",
                                ON("scale9Enabled") KEY("scale9Borders", "rect", "4,5,30,10")))
                KEY("fileLists", "map",
                    KEY("default", "struct",
                        KEY("files", "array", PATH("../art/ui") PATH("../art/loose/panel.png"))))
                    IGNORING("<string>*/ui/old/*</string><string>*_wip.png</string>" PATH(
                        "../art/ui/no.png")));
    save_art("art/ui/a[1].png|art/ui/a1.png|art/ui/a1@2x.png|art/ui/sub/b#=.png|art/ui/old/c.png|"
             "art/ui/sub/d_wip.png|art/ui/no.png|art/loose/panel.png|art/loose/gone.png");
    write_text("art/ui/notes.txt", "private");
    assert_contains(import_and_build(".", "packs/menu.tps"), "--profile full --format phaser");
    json_t *manifest = built_manifest("native/full/native");
    ck_assert_str_eq(frame_names(manifest), "a1.png a1@2x.png a[1].png panel.png sub/b#=.png");
    ck_assert_uint_eq(json_object_size(json_at(manifest, "files")), 0);
    assert_field(manifest, "menu", "a1.png", "pivot", "[0.5,1]");
    assert_field(manifest, "menu", "a[1].png", "pivot", "[2,0.25]");
    assert_field(manifest, "menu", "sub/b#=.png", "pivot", "[2,0.25]");
    assert_field(manifest, "menu", "panel.png", "slice", "[4,5,6,15]");
}
END_TEST

START_TEST(projects_that_share_art_each_get_it_in_their_own_way)
{
    save_project("game/a/sheet.tps", ON("prependSmartFolderName") ON("trimSpriteNames")
                                         SPRITES(PIVOT("../../shared/icons/x.png", "0,1"))
                                             FILES(PATH("../../shared/icons") PATH("own"))
                                                 IGNORING(PATH("../../shared/icons/y.png")));
    save_project("game/b/sheet.tps", FILES(PATH("..\\..\\Shared\\")));
    save_project("game/none.tps", FILES(PATH("../shared/icons/y.png")));
    save_art("shared/icons/x.png|shared/icons/y.png|game/a/own/z.png|game/stray.png");
    assert_contains(import_and_build("game", "*/*.tps none.tps"), "its atlas is \"a-sheet\"");
    json_t *manifest = built_manifest("game/native/full/native");
    ck_assert_uint_eq(json_object_size(json_at(manifest, "atlases")), 3);
    ck_assert_str_eq(names_in(manifest, "a-sheet"), "icons/x own/z");
    ck_assert_str_eq(names_in(manifest, "b-sheet"), "icons/x.png icons/y.png");
    ck_assert_str_eq(names_in(manifest, "none"), "y.png");
    assert_field(manifest, "a-sheet", "icons/x", "pivot", "[0,1]");
    assert_field(manifest, "b-sheet", "icons/x.png", "pivot", "absent");
}
END_TEST

START_TEST(far_folders_with_the_same_paths_stay_apart)
{
    save_project("game/near.tps", FILES(PATH("ui")));
    save_project("game/far.tps", FILES(PATH("../other/ui")) ON("prependSmartFolderName"));
    save_project("game/stale.tps", FILES(PATH("../../../../../../../../../../gone/a.png")));
    save_art("game/ui/a.png|other/ui/a.png|other/ui/b.png");
    assert_contains(import_and_build("game", "*.tps"), "gone/a.png is left out");
    json_t *manifest = built_manifest("game/native/full/native");
    ck_assert_str_eq(names_in(manifest, "near"), "a.png");
    ck_assert_str_eq(names_in(manifest, "far"), "ui/a.png ui/b.png");
}
END_TEST

START_TEST(normal_maps_are_planes_in_every_atlas_that_shares_them)
{
    const char *settings = ON("packNormalMaps") KEY("normalMapSuffix", "string", "_normal")
        ON("trimSpriteNames") FILES(PATH("art"));
    save_project("one.tps", settings);
    save_project("two.tps", settings);
    save_art("art/rock.png|art/rock_normal.png");
    import_and_build(".", "*.tps");
    json_t *manifest = built_manifest("native/full/native");
    ck_assert_str_eq(names_in(manifest, "one"), "rock");
    ck_assert_ptr_nonnull(json_at(manifest_page_of(manifest, "one", "rock"), "maps", "_normal"));
    ck_assert_ptr_nonnull(json_at(manifest_page_of(manifest, "two", "rock"), "maps", "_normal"));
}
END_TEST

static const char *const old_places[] = {
    KEY("fileName", "string", "D:/Work/Game/packs/old.tps"),
    "",
};

START_TEST(paths_from_another_machine_are_found)
{
    save_project("packs/old.tps",
                 text_of("%s" ALL_SPRITES(KEY("pivotPoint", "enum", "BottomLeft"))
                             ON("prependSmartFolderName") FILES(PATH("D:\\Work\\Game\\art\\hero")),
                         old_places[_i]));
    save_art("art/hero/run.png");
    import_and_build(".", "packs/old.tps");
    assert_field(built_manifest("native/full/native"), "old", "hero/run.png", "pivot", "[0,1]");
}
END_TEST

START_TEST(a_neighbour_in_a_shared_folder_is_not_taken_for_the_art)
{
    save_project("shared/mine/old.tps", FILES(PATH("D:/Game/art")));
    save_art("shared/mine/art/mine.png|shared/Game/art/theirs.png");
    must_run("chmod 1777 shared");
    import_and_build("shared/mine", "old.tps");
    ck_assert_str_eq(names_in(built_manifest("shared/mine/native/full/native"), "old"), "mine.png");
}
END_TEST

START_TEST(settings_and_variants_are_carried_over_or_listed)
{
    save_project(
        "fx.tps",
        KEY("dataFormat", "string", "cocos2d") SIZE("maxTextureSize", "64") KEY(
            "autoSDSettings", "array",
            VARIANT("1", "") VARIANT("0.75", SIZE("maxTextureSize", "512")))
            KEY("algorithmSettings", "struct",
                KEY("sizeConstraints", "enum", "POT") ON("forceSquared"))
                KEY("textureFormat", "enum", "pvr3") KEY("outputFormat", "enum", "RGBA4444") KEY(
                    "alphaHandling", "enum", "PremultiplyAlpha") KEY("shapePadding", "uint", "2")
                    KEY("contentProtection", "struct", KEY("key", "string", "5ec2e7"))
                        ALL_SPRITES(KEY("extrude", "uint", "1") KEY("trimMode", "enum", "None")
                                        KEY("scale", "double", "0.5")) FILES(PATH(".")));
    save_art("a.png|bb.png");
    const char *said = import_and_build(".", "fx.tps");
    assert_contains(said, "content protection");
    assert_lacks(said, "5ec2e7");
    assert_contains(said, "not premultiplied");
    must_run("test -f atlasd-out/x0_75/cocos/fx0.pvr");
    assert_json(json_at(parse_json(read_file("atlasd.json").data), "atlases", "fx"),
                "{\"container\":\"pvr\",\"max\":64,\"padding\":4,\"pot\":true,\"premultiply\":true,"
                "\"rotate\":false,\"square\":true,\"texture\":\"rgba4444\",\"trim\":false}");
    json_t *manifest = built_manifest("native/full/native");
    ck_assert_str_eq(frame_names(manifest), "a.png bb.png");
    ck_assert_int_eq(number_in(manifest_frame(manifest, "fx", "a.png"), "rect", 2), 20);
}
END_TEST

START_TEST(the_polygon_trim_mode_becomes_a_mesh)
{
    save_project("fx.tps", ALL_SPRITES(KEY("trimMode", "enum", "Polygon")) FILES(PATH(".")));
    save_art("a.png");
    assert_contains(import_and_build(".", "fx.tps"), "packed as rectangles");
    assert_json(json_at(parse_json(read_file("atlasd.json").data), "atlases", "fx", "mesh"), "14");
}
END_TEST

static const struct {
    const char *settings, *container, *fidelity, *page;
} smaller[] = {
    { KEY("textureFormat", "enum", "png8") KEY("outputFormat", "enum", "RGBA4444"), "\"png8\"",
      "40", "fx0.png" },
    { KEY("textureFormat", "enum", "webp") KEY("webpQualityLevel", "uint", "101"), "\"webp\"",
      "absent", "fx0.webp" },
    { KEY("textureFormat", "enum", "webp") KEY("webpQualityLevel", "uint", "80"), "\"webp\"", "40",
      "fx0.webp" },
};

START_TEST(indexed_png_and_webp_pages_are_carried_over)
{
    if (strstr(smaller[_i].page, "webp") && strstr(must_run("atlasd --version"), "no WebP")) {
        puts("SKIP: importing WebP pages, since atlasd was built without libwebp");
        return;
    }
    save_project("fx.tps", text_of("%s" FILES(PATH("art")), smaller[_i].settings));
    save_art("art/a.png");
    import_and_build(".", "fx.tps");
    json_t *entry = json_at(parse_json(read_file("atlasd.json").data), "atlases", "fx");
    assert_json(json_at(entry, "container"), smaller[_i].container);
    assert_json(json_at(entry, "fidelity"), smaller[_i].fidelity);
    must_run(text_of("test -f atlasd-out/full/json/%s", smaller[_i].page));
}
END_TEST

START_TEST(every_damaged_project_is_named_and_no_config_is_printed)
{
    save_project("good.tps", FILES(PATH("art")));
    save_project("number.tps", KEY("shapePadding", "uint", "nan or so"));
    write_text("cut.tps", "<data><struct type=\"Settings\"><key>");
    write_text("other.tps", "<plist/>");
    struct outcome outcome = run("atlasd import good.tps number.tps cut.tps other.tps gone.tps");
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_str_eq(outcome.out, "");
    assert_contains(outcome.err, "number.tps:2: ");
    assert_contains(outcome.err, "cut.tps:1: not valid XML");
    assert_contains(outcome.err, "other.tps: is not a TexturePacker project");
    assert_contains(outcome.err, "gone.tps: ");
    ck_assert_int_eq(run("atlasd import").status, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_project_keeps_its_names_pivots_and_slices);
    tcase_add_test(tests, projects_that_share_art_each_get_it_in_their_own_way);
    tcase_add_test(tests, far_folders_with_the_same_paths_stay_apart);
    tcase_add_test(tests, normal_maps_are_planes_in_every_atlas_that_shares_them);
    tcase_add_loop_test(tests, paths_from_another_machine_are_found, 0, COUNT_OF(old_places));
    tcase_add_test(tests, a_neighbour_in_a_shared_folder_is_not_taken_for_the_art);
    tcase_add_test(tests, settings_and_variants_are_carried_over_or_listed);
    tcase_add_test(tests, the_polygon_trim_mode_becomes_a_mesh);
    tcase_add_loop_test(tests, indexed_png_and_webp_pages_are_carried_over, 0, COUNT_OF(smaller));
    tcase_add_test(tests, every_damaged_project_is_named_and_no_config_is_printed);
}
