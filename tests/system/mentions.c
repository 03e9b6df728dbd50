/* A picture that a shipped file names ships under that path, at the source's size. */
#include <stdio.h>

#include "tests/support/expect.h"

#define TILESET                                                                                    \
    "<tileset name=\"t\" tilewidth=\"16\" tileheight=\"16\" tilecount=\"2\" columns=\"2\">"        \
    "<image source=\"tiles.png\" width=\"32\" height=\"16\"/></tileset>\n"

static const char *file_names(json_t *manifest)
{
    const char *names = "";
    const char *name;
    json_t *file;
    json_object_foreach (json_at(manifest, "files"), name, file)
        names = text_of("%s%s%s", names, *names ? " " : "", name);
    return names;
}

static struct blob served_file(struct daemon *atlasd, json_t *manifest, const char *name)
{
    const char *url = json_string_value(json_at(manifest, "files", name, "url"));
    ck_assert_msg(url, "no file %s among: %s", name, file_names(manifest));
    return http_body(atlasd, url);
}

static void assert_copy(struct daemon *atlasd, json_t *manifest, const char *name, const char *path)
{
    struct blob served = served_file(atlasd, manifest, name), source = read_file(path);
    ck_assert_msg(served.size == source.size && memcmp(served.data, source.data, source.size) == 0,
                  "%s is not %s", name, path);
}

static const struct {
    const char *file, *text, *picture, *ships_as;
} namings[] = {
    { "rig/owl.atlas", "\r\nowl.png\r\nsize: 64,64\r\n", "rig/owl.png", NULL },
    { "rig/owl.atlas", "\xef\xbb\xbfowl two.png\n", "rig/owl two.png", NULL },
    { "maps/m.tmj", "{\"image\":\"..\\/sets\\/t.png\"}", "sets/t.png", NULL },
    { "maps/m.ldtk", "{\"relPath\": \"h\\u00f6hle.png\"}", "maps/höhle.png", NULL },
    { "maps/m.json", "{\"image\":\"sets\\\\t.png\"}", "maps/sets/t.png", NULL },
    { "s/sheet.xml", "<TextureAtlas imagePath='a&amp;b.png'/>", "s/a&b.png", NULL },
    { "css/ui.css", "a { background: url(../ui/my%20button.png?v=2) }", "ui/my button.png", NULL },
    { "scripts/main.lua", "load('cat/Run (1).png')", "cat/Run (1).png", NULL },
    { "scenes/a.tscn", "path=\"res://art/ui/logo.png\"", "ui/logo.png", NULL },
    { "models/crate.mtl", "map_Kd -s 1 1 1 wood.png", "models/wood.png", NULL },
    { "lists/all.csv", "1,gone.png,ui/b.png,2", "ui/b.png", NULL },
    { "mods/a/units/elf.cfg", "image=gfx/elf.png", "mods/a/gfx/elf.png", NULL },
    { "units/orc.cfg", "image=\"orcs/grunt.png~RC(red)\"", "images/orcs/grunt.png", NULL },
    { "rig/owl.atlas", "owl.png\n", "rig/Owl.PNG", "rig/owl.png" },
    { "web/page.html", "<img srcset=\"logo@2x.png 2x\">", "web/logo@2x.png", NULL },
    { "ui.css", "@import url(https://example.com/css?family=A);body{background:url(bg.png)}",
      "bg.png", NULL },
    { "list.csv", "1,https://example.com,hero.png", "hero.png", NULL },
    { "story.txt", "背景：「森.png」", "森.png", NULL },
    { "main.py", "load('don\\'t.png')", "don't.png", NULL },
    { "old.ini", "icon=caf\xe9.png", "café.png", NULL },
    { "no-extension", "sky.png", "sky.png", NULL },
};

START_TEST(a_named_picture_ships_under_that_path_and_as_a_frame)
{
    const char *picture = text_of("art/%s", namings[_i].picture);
    const char *name = namings[_i].ships_as ? namings[_i].ships_as : namings[_i].picture;
    write_text(text_of("art/%s", namings[_i].file), namings[_i].text);
    save_sprite(picture, 1, 20, 12);
    save_sprite(text_of("art/elsewhere/deep/%s", namings[_i].picture), 2, 20, 12);
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_no_errors(manifest);
    assert_copy(atlasd, manifest, name, picture);
    ck_assert_int_eq(json_object_size(json_at(manifest, "files")),
                     strstr(picture, "images/") ? 3 : 2);
    ck_assert_int_eq(json_object_size(json_at(manifest, "atlases")), 2);

    must_run("atlasd build art --profile half --format pixi --out out");
    must_run(text_of("cmp \"%s\" \"out/half/pixi/%s\"", picture, name));
}
END_TEST

START_TEST(what_only_resembles_a_name_ships_nothing)
{
    write_text("art/notes.txt",
               "mycoin.png coin.png.import coin.pngs https://example.com/coin.png");
    save_sprite("art/coin.png", 1, 8, 8);
    ck_assert_str_eq(file_names(daemon_manifest(daemon_start("art"), "full")), "notes.txt");
}
END_TEST

START_TEST(names_are_found_wherever_they_lie_in_a_long_text)
{
    enum { COUNT = 700 };
    must_run("mkdir -p art");
    FILE *text = fopen("art/level.dat", "w");
    struct blob png = png_of(picture_draw(1, 4, 4, 0));
    for (int i = 0; i < COUNT; i++) {
        write_file(text_of("art/set/tile-%d-of-a-long-row-of-such-tiles-in-this-level.png", i),
                   png);
        fprintf(text, "%*s\"set/tile-%d-of-a-long-row-of-such-tiles-in-this-level.png\"", i, "", i);
    }
    fclose(text);
    if (_i)
        must_run("iconv -t UTF-16 art/level.dat > wide && mv wide art/level.dat");
    json_t *manifest = daemon_manifest(daemon_start("art"), "full");
    ck_assert_int_eq(json_object_size(json_at(manifest, "files")), COUNT + 1);
}
END_TEST

START_TEST(a_rule_settles_it_either_way_and_explain_says_who_asked)
{
    write_text("art/rig/owl.atlas", "owl.png\n");
    save_sprite("art/rig/owl.png", 1, 8, 8);
    save_sprite("art/rig/loose.png", 2, 8, 8);
    save_sprite("art/rig/loose@2x.png", 3, 16, 16);
    struct daemon *atlasd = daemon_start("art");
    daemon_manifest(atlasd, "full");
    json_t *answer = http_json(atlasd, "/v1/p/full/explain/rig/owl.png");
    assert_json(json_at(answer, "named_by"), "[\"rig/owl.atlas\"]");
    assert_json(json_at(answer, "as"), "\"both\"");

    write_text("art/resize.data", "glob=owl.png:as=frame\nglob=loose.png:as=file\n");
    json_t *manifest = daemon_manifest(atlasd, "half");
    ck_assert_str_eq(frame_names(manifest), "rig/owl.png");
    ck_assert_str_eq(file_names(manifest), "rig/loose.png rig/loose@2x.png rig/owl.atlas");
    assert_copy(atlasd, manifest, "rig/loose.png", "art/rig/loose.png");
    assert_copy(atlasd, manifest, "rig/loose@2x.png", "art/rig/loose@2x.png");

    write_text("art/resize.data", "glob=*.atlas:ignore=yes\nglob=loose.png:as=both\n");
    manifest = daemon_manifest(atlasd, "half");
    ck_assert_str_eq(frame_names(manifest), "rig/loose.png rig/owl.png");
    ck_assert_str_eq(file_names(manifest), "rig/loose.png rig/loose@2x.png");
}
END_TEST

START_TEST(each_variant_of_a_text_gets_its_own_picture)
{
    write_text("art/sd/rig/owl.atlas", "owl.png\n");
    write_text("art/hd/rig/owl.atlas", "owl.png\nsize: 2,2\n");
    save_sprite("art/sd/rig/owl.png", 1, 8, 8);
    save_sprite("art/hd/rig/owl.png", 2, 16, 16);
    struct daemon *atlasd = daemon_start("art");
    assert_copy(atlasd, daemon_manifest(atlasd, "full"), "rig/owl.png", "art/sd/rig/owl.png");
    assert_copy(atlasd, daemon_manifest(atlasd, "hd"), "rig/owl.png", "art/hd/rig/owl.png");
}
END_TEST

static const char *const json_maps[] = { "{\"tilesets\": [{\"source\": \"t.tsx\"}]}",
                                         "{\"tilesets\": [{\"image\": \"tiles.png\"}]}" };

START_TEST(what_an_unknown_map_shares_with_tileds_keeps_its_size)
{
    write_text("art/maps/t.tsx", TILESET);
    write_text("art/maps/m.tmx",
               "<map orientation=\"orthogonal\" tilewidth=\"16\" tileheight=\"16\">"
               "<tileset firstgid=\"1\" source=\"t.tsx\"/></map>\n");
    save_sprite("art/maps/tiles.png", 1, 32, 16);
    struct daemon *atlasd = daemon_start("art");
    for (int round = 0; round < 2; round++) {
        json_t *manifest = daemon_manifest(atlasd, "half");
        ck_assert_int_eq(picture_decode(served_file(atlasd, manifest, "maps/tiles.png")).width, 16);

        write_text("art/maps/m.tmj", json_maps[_i]);
        manifest = daemon_manifest(atlasd, "half");
        assert_no_errors(manifest);
        assert_copy(atlasd, manifest, "maps/tiles.png", "art/maps/tiles.png");
        assert_copy(atlasd, manifest, "maps/t.tsx", "art/maps/t.tsx");
        assert_copy(atlasd, manifest, "maps/m.tmx", "art/maps/m.tmx");
        must_run("rm art/maps/m.tmj");
    }
}
END_TEST

START_TEST(a_property_may_name_a_namesake_of_a_maps_own_image)
{
    write_text("art/maps/t.tsx",
               "<tileset tilewidth=\"16\" tileheight=\"16\"><properties>"
               "<property name=\"icon\" type=\"file\" value=\"../icons/tiles.png\"/></properties>"
               "<image source=\"tiles.png\"/></tileset>");
    save_sprite("art/maps/tiles.png", 1, 32, 16);
    save_sprite("art/icons/tiles.png", 2, 8, 8);
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_copy(atlasd, manifest, "icons/tiles.png", "art/icons/tiles.png");
    ck_assert_int_eq(picture_decode(served_file(atlasd, manifest, "maps/tiles.png")).width, 16);

    write_text("art/CREDITS.txt", "maps/tiles.png is ours");
    assert_contains(must_run("atlasd build art --profile half --out out"),
                    "maps and fonts that use them): maps/tiles.png (named by CREDITS.txt)");
}
END_TEST

START_TEST(a_name_in_binary_data_may_be_followed_by_any_byte)
{
    static char scene[] = "\x08\0\x0a\x08hero.png2\x01";
    write_file("art/scene.pb", (struct blob){ scene, sizeof scene - 1 });
    save_sprite("art/hero.png", 1, 8, 8);
    ck_assert_str_eq(file_names(daemon_manifest(daemon_start("art"), "full")), "hero.png scene.pb");
}
END_TEST

START_TEST(a_file_that_is_passed_on_takes_along_what_it_links_to)
{
    write_text("art/maps/t.tsx", TILESET);
    save_sprite("art/maps/tiles.png", 1, 32, 16);
    write_text("art/resize.data", "glob=*.tsx:as=file\n");
    write_text("art/web/logo.svg",
               "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"8\" height=\"8\">"
               "<image href=\"photo.png\" width=\"8\" height=\"8\"/></svg>");
    save_sprite("art/web/photo.png", 2, 8, 8);
    struct daemon *atlasd = daemon_start("art");
    ck_assert_str_eq(file_names(daemon_manifest(atlasd, "half")), "maps/t.tsx maps/tiles.png");

    write_text("art/web/index.html", "<img src=logo.svg>");
    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_copy(atlasd, manifest, "maps/tiles.png", "art/maps/tiles.png");
    assert_copy(atlasd, manifest, "web/logo.svg", "art/web/logo.svg");
    assert_copy(atlasd, manifest, "web/photo.png", "art/web/photo.png");
}
END_TEST

START_TEST(a_link_that_differs_in_case_is_found_if_only_one_does)
{
    write_text("art/maps/t.tsx", TILESET);
    struct daemon *atlasd = daemon_start("art");
    ck_assert(error_for(daemon_manifest(atlasd, "full"), "maps/t.tsx"));

    save_sprite("art/maps/Tiles.PNG", 1, 32, 16);
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_no_errors(manifest);
    ck_assert_str_eq(file_names(manifest), "maps/Tiles.PNG maps/t.tsx");
    assert_contains(served_file(atlasd, manifest, "maps/t.tsx").data, "source=\"Tiles.PNG\"");

    save_sprite("art/maps/TILES.png", 2, 32, 16);
    ck_assert(error_for(daemon_manifest(atlasd, "full"), "maps/t.tsx"));
}
END_TEST

START_TEST(a_picture_that_is_spelled_in_two_ways_ships_under_both)
{
    write_text("art/help.po", "Images/rock.png\nimages/rock.png\n");
    save_sprite("art/images/rock.png", 1, 8, 8);
    must_run("atlasd build art --profile full --format pixi --out out && cd out/full/pixi && "
             "cmp Images/rock.png images/rock.png");
}
END_TEST

START_TEST(a_font_in_a_skin_ships_as_it_is)
{
    const char *font = "info face=\"f\" size=16\n"
                       "common lineHeight=20 base=16 scaleW=32 scaleH=16 pages=1\n"
                       "page id=0 file=\"body.png\"\n"
                       "char id=65 x=0 y=0 width=12 height=16 xoffset=0 yoffset=2 xadvance=14\n";
    write_text("art/skin/body.fnt", font);
    write_text("art/skin/ui.atlas", "\nui.png\nsize: 64,64\nbutton\n  xy: 0, 0\n");
    save_sprite("art/skin/ui.png", 1, 64, 64);
    struct daemon *atlasd = daemon_start("art");
    ck_assert(error_for(daemon_manifest(atlasd, "half"), "skin/body.fnt"));

    write_text("art/skin/ui.atlas", "\r\nui.png\r\nsize: 64,64\r\nbody\r\n  xy: 0, 0\r\n");
    for (int has_page = 0; has_page < 2; has_page++) {
        json_t *manifest = daemon_manifest(atlasd, "half");
        assert_no_errors(manifest);
        assert_copy(atlasd, manifest, "skin/body.fnt", "art/skin/body.fnt");
        assert_json(json_at(manifest, "files", "skin/body.fnt", "draw"), "[0.5,0.5]");
        save_sprite("art/skin/body.png", 2, 32, 16);
    }
}
END_TEST

static void edit_at_random(uint64_t *seed)
{
    static const char *const pictures[] = { "a/x.png",    "a/X.png",     "b/x.png",  "x.png",
                                            "a/x-hd.png", "a/tiles.png", "b/c/y.png" };
    static const char *const texts[] = { "a/one.txt", "a/one-hd.txt", "b/two.lua", "three.json" };
    static const char *const words[] = { "x.png",    "a/x.png", "../b/x.png", "y.png",
                                         "x-hd.png", "a/t.tsx", "tiles.png",  "nothing" };
    const char *picture = text_of("art/%s", pictures[random_below(seed, COUNT_OF(pictures))]);
    const char *text = text_of("art/%s", texts[random_below(seed, COUNT_OF(texts))]);
    const char *word = words[random_below(seed, COUNT_OF(words))];
    int action = random_below(seed, 6);
    if (action < 2)
        save_sprite(picture, random_below(seed, 100), 32, 16);
    else if (action < 4)
        write_text(text,
                   text_of("\"%s\" \"%s\"", word, words[random_below(seed, COUNT_OF(words))]));
    else
        remove(action == 4 ? picture : text);
}

START_TEST(after_any_edits_the_files_are_those_of_a_fresh_daemon)
{
    uint64_t seed = _i;
    write_text("art/a/t.tsx", TILESET);
    save_sprite("art/a/tiles.png", 1, 32, 16);
    struct daemon *atlasd = daemon_start("art");
    for (int round = 0; round < 12; round++) {
        for (int i = 0; i < 5; i++) {
            edit_at_random(&seed);
            if (random_below(&seed, 2))
                daemon_manifest(atlasd, "half");
        }
        /* A tileset without its picture would keep its last good version. */
        save_sprite("art/a/tiles.png", 1, 32, 16);
        struct daemon *fresh = daemon_start(text_of("art --store store%d", round));
        assert_same_json(json_at(daemon_manifest(atlasd, "half"), "files"),
                         json_at(daemon_manifest(fresh, "half"), "files"));
        daemon_stop(fresh);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_named_picture_ships_under_that_path_and_as_a_frame, 0,
                        COUNT_OF(namings));
    tcase_add_test(tests, what_only_resembles_a_name_ships_nothing);
    tcase_add_loop_test(tests, names_are_found_wherever_they_lie_in_a_long_text, 0, 2);
    tcase_add_test(tests, a_rule_settles_it_either_way_and_explain_says_who_asked);
    tcase_add_test(tests, each_variant_of_a_text_gets_its_own_picture);
    tcase_add_loop_test(tests, what_an_unknown_map_shares_with_tileds_keeps_its_size, 0,
                        COUNT_OF(json_maps));
    tcase_add_test(tests, a_property_may_name_a_namesake_of_a_maps_own_image);
    tcase_add_test(tests, a_name_in_binary_data_may_be_followed_by_any_byte);
    tcase_add_test(tests, a_file_that_is_passed_on_takes_along_what_it_links_to);
    tcase_add_test(tests, a_link_that_differs_in_case_is_found_if_only_one_does);
    tcase_add_test(tests, a_picture_that_is_spelled_in_two_ways_ships_under_both);
    tcase_add_test(tests, a_font_in_a_skin_ships_as_it_is);
    tcase_add_loop_test(tests, after_any_edits_the_files_are_those_of_a_fresh_daemon, 0, 3);
}
