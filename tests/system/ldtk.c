/* LDtk's projects, which are rescaled exactly or not at all. */
#include <stdlib.h>

#include "tests/support/aseprite.h"
#include "tests/system/clean_build.h"
#include "tests/system/map_texts.h"

/* Tiles of 16 with padding 2 and spacing 4, of which the third column is cut short. */
#define TILESET                                                                                    \
    "{'uid':1, 'relPath':'tiles.png', '__cWid':3, 'pxWid':<50|26>, 'pxHei':<20|10>, "              \
    "'tileGridSize':<16|8>, 'spacing':<4|2>, 'padding':<2|1>}"
#define ICONS "{'uid':2, 'relPath':null, 'embedAtlas':'LdtkIcons', 'tileGridSize':16}"
#define RECT "{'tilesetUid':1, 'x':<22|11>, 'y':<2|1>, 'w':<16|8>, 'h':<16|8>}"
#define EDITORS_RECT "{'id':'V_String', 'params':['<22,2,16,16|11,1,8,8>']}"
#define DEFS                                                                                       \
    "'defs':{'tilesets':[" TILESET "," ICONS                                                       \
    "], 'layers':[{'gridSize':<16|8>, 'pxOffsetX':<-4|-2>,"                                        \
    "'guideGridWid':<33|17>, 'autoRuleGroups':[{'icon':" RECT ", 'rules':[{'size':3, "             \
    "'xOffset':2, 'tileXOffset':<2|1>}]}]}], 'entities':[{'width':<16|8>, 'maxWidth':null, "       \
    "'nineSliceBorders':[<2|1>,<4|2>,<6|3>,<8|4>], 'tileRect':" RECT ", 'uiTileRect':{"            \
    "'tilesetUid':2, 'x':16, 'y':0, 'w':16, 'h':16}, 'fieldDefs':[{'__type':'Tile', "              \
    "'tilesetUid':1, 'defaultOverride':" EDITORS_RECT "}]}], 'enums':[{'iconTilesetUid':1, "       \
    "'values':[{'__tileSrcRect':[<2|1>,<2|1>,<16|8>,<16|8>]}]}]}"
#define PLACE                                                                                      \
    "'worldX':<-256|-128>, 'pxWid':<64|32>, 'bgRelPath':'sky.png', '__bgPos':{'topLeftPx':"        \
    "[<3|2>,0], 'scale':[<2|1.8>,2], 'cropRect':[0,<1|0.5>,<9|5>,<6|3>]}"
#define LAYERS(x)                                                                                  \
    "'layerInstances':[{'__gridSize':<16|8>, '__cWid':4, '__tilesetDefUid':1, "                    \
    "'__tilesetRelPath':'tiles.png', 'intGridCsv':[2,2,2,2,2,2], 'autoLayerTiles':[{'px':"         \
    "[<16|8>,0], 'src':[<42|21>,<2|1>], 't':2, 'd':[4,2], 'a':0.10}], "                            \
    "'entityInstances':[{'px':[" x                                                                 \
    ",0], '__grid':[2,0], '__worldX':<-224|-112>, 'height':<16|8>, 'fieldInstances':[{'__type':"   \
    "'Array<Tile>', '__value':[null," RECT "], 'realEditorValues':[null," EDITORS_RECT "]},"       \
    "{'__type':'Int', '__value':16}, {'__type':'FilePath', '__value':'faces/elf.png'}]}]}]"
#define LEVEL(x) "{" PLACE ", " LAYERS(x) "}"
#define PROJECT(levels)                                                                            \
    "{'jsonVersion':'1.5.3', 'toc':[{'instancesData':[{'widPx':<16|8>}]}], " DEFS ",\n" levels "}"

static const char level[] = LEVEL("<32|16>");
static const char split_project[] =
    PROJECT("'worlds':[{'worldLayout':'GridVania', 'worldGridWidth':<256|128>, 'levels':[{" PLACE
            ", 'externalRelPath':'w/a.ldtkl'}, {'worldX':-1, 'worldY':-1}]}]");

static const uint8_t colours[3][4] = { { 200, 0, 0, 255 }, { 0, 200, 0, 255 }, { 0, 0, 200, 255 } };

static void save_pictures(void)
{
    struct picture tiles = picture_blank(50, 20);
    for (int y = 2; y < 18; y++)
        for (int x = 2; x < 50; x++)
            if ((x - 2) % 20 < 16)
                memcpy(pixel_at(tiles, x, y), colours[(x - 2) / 20], 4);
    write_file("art/tiles.png", png_of(tiles));
    save_sprite("art/sky.png", 1, 9, 8);
    save_sprite("art/faces/elf.png", 2, 8, 8);
}

static struct daemon *start_split(void)
{
    save_pictures();
    save_map_text("w.ldtk", split_project);
    save_map_text("w/a.ldtkl", level);
    return daemon_start("art");
}

static double draw_of(json_t *manifest, const char *name)
{
    json_t *draw = json_object_get(json_at(manifest, "files", name), "draw");
    return draw ? json_number_value(json_is_array(draw) ? json_array_get(draw, 0) : draw) : 1;
}

START_TEST(every_pixel_value_is_rescaled_and_nothing_else)
{
    static const char project[] = PROJECT("'levels':[" LEVEL("<32|16>") "]");
    struct daemon *atlasd = start_split();
    save_map_text("whole.ldtk", project);
    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_no_errors(manifest);
    assert_at_half(atlasd, "whole.ldtk", AS_SERVED, project);
    assert_at_half(atlasd, "w.ldtk", AS_SERVED, split_project);
    assert_at_half(atlasd, "w/a.ldtkl", AS_SERVED, level);
    ck_assert_str_eq(frame_names(manifest), "faces/elf.png");
    ck_assert_int_eq(picture_decode(at_half(atlasd, "sky.png")).width, 5);

    struct picture tiles = picture_decode(at_half(atlasd, "tiles.png"));
    ck_assert_int_eq(tiles.width, 26);
    for (int i = 0; i < tiles.width * tiles.height; i++)
        ck_assert_mem_eq(pixel_at(tiles, i % 26, i / 26), colours[i % 26 / 10], 4);
}

START_TEST(one_odd_value_keeps_all_that_is_linked_at_its_size)
{
    static const char set[] = "{'image':'sky.png', 'tilewidth':<4|2>, 'tileheight':<4|2>}";
    struct daemon *atlasd = start_split();
    ck_assert_ptr_nonnull(json_at(daemon_manifest(atlasd, "half"), "files", "faces/elf.png"));
    save_map_text("w/a.ldtkl", LEVEL("33"));
    save_map_text("other.tsj", set);
    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_no_errors(manifest);
    static const char *const names[] = { "w.ldtk", "w/a.ldtkl", "tiles.png", "other.tsj" };
    for (int i = 0; i < COUNT_OF(names); i++) {
        ck_assert_int_eq(at_half(atlasd, names[i]).size,
                         read_file(text_of("art/%s", names[i])).size);
        ck_assert_double_eq(draw_of(manifest, names[i]), 0.5);
    }

    must_run("rm art/other.tsj");
    save_map_text("w/a.ldtkl", level);
    ck_assert_double_eq(draw_of(daemon_manifest(atlasd, "half"), "w/a.ldtkl"), 1);
    ck_assert_double_eq(draw_of(daemon_manifest(atlasd, "full,scale=0.3"), "w.ldtk"), 0.3);
}

#define BARE(version, tilesets, levels)                                                            \
    "{'jsonVersion':'" version "', 'defaultGridSize':16, 'defs':{'tilesets':[" tilesets            \
    "]}, 'levels':[" levels "]}"
static const char *const fixed[] = {
    BARE("0.9.3", TILESET, ""),
    BARE("1.5.3", TILESET ", {'uid':3, 'relPath':'tiles.png', 'tileGridSize':8}", ""),
    BARE("1.5.3", ICONS, "{'layerInstances':[{'__tilesetRelPath':null, 'gridTiles':[{}]}]}"),
};

START_TEST(what_has_no_scaled_form_keeps_its_size)
{
    save_pictures();
    save_map_text("w.ldtk", fixed[_i]);
    struct daemon *atlasd = daemon_start("art");
    ck_assert_double_eq(draw_of(daemon_manifest(atlasd, "half"), "w.ldtk"), 0.5);
    assert_at_half(atlasd, "w.ldtk", AS_SAVED, fixed[_i]);
}

START_TEST(an_aseprite_tileset_is_named_as_a_png_in_levels_too)
{
    static const char project[] =
        BARE("1.5.3", "{'uid':1, 'relPath':'t.ase<|.png>', 'tileGridSize':3}",
             "{'externalRelPath':'w/a.ldtkl'}");
    static const char own_level[] = "{'layerInstances':[{'__tilesetRelPath':'t.ase<|.png>'}]}";
    struct picture art = picture_draw(1, 6, 6, 0);
    struct ase_file file = ase_of_frames(6, 6, (const uint8_t *[]){ art.pixels }, 1);
    write_file("art/t.ase", (struct blob){ (char *)file.data, file.size });
    free(file.data);
    save_map_text("w.ldtk", project);
    save_map_text("w/a.ldtkl", own_level);
    struct daemon *atlasd = daemon_start("art");
    ck_assert_int_eq(json_object_size(json_at(daemon_manifest(atlasd, "half"), "files")), 3);
    assert_at_half(atlasd, "w.ldtk", AS_SERVED, project);
    assert_at_half(atlasd, "w/a.ldtkl", AS_SERVED, own_level);
    ck_assert(picture_looks_equal(picture_decode(at_half(atlasd, "t.ase.png")), art));
}

START_TEST(backups_do_not_ship)
{
    struct daemon *atlasd = start_split();
    save_map_text("w/backups/a2d9f0b0-7820-11ed-b6fd-010ddaafa733_2024-05-01_10-20-30/w.ldtk",
                  split_project);
    save_map_text("w/backups/backup_2022-05-01_10-20-30_crash/w/a.ldtkl", level);
    save_map_text("w.backup.ldtk", split_project);
    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_no_errors(manifest);
    assert_lacks(json_text(json_at(manifest, "files")), "backup");
}

START_TEST(a_cut_off_level_is_an_error_and_its_last_version_stays)
{
    struct daemon *atlasd = start_split();
    daemon_manifest(atlasd, "half");
    must_run("truncate -s 40 art/w/a.ldtkl");
    ck_assert_ptr_nonnull(error_for(daemon_manifest(atlasd, "half"), "w/a.ldtkl"));
    assert_at_half(atlasd, "w/a.ldtkl", AS_SERVED, level);
}

/* Each changes a file that is not saved itself, or leaves alone some that are made with it. */
static const char *const saves[] = {
    "sed -i 's/\\[16,0/[48,0/' w/a.ldtkl",
    "sed -i 's/\"spacing\":4/\"spacing\":0/' w.ldtk",
    "sed -i 's/\"padding\":2/\"padding\":0/' w.ldtk",
    "sed -i 's/\"uid\":1/\"uid\":7/' w.ldtk",
    "sed -i s/a.ldtkl/b.ldtkl/ w.ldtk && mv w/a.ldtkl w/b.ldtkl",
    "mv sky.png Sky.png",
    "cp ../repainted.png sky.png",
    "cp faces/elf.png sky.png",
};

START_TEST(a_save_gives_what_a_clean_build_does)
{
    struct daemon *atlasd = start_split();
    save_sprite("repainted.png", 3, 9, 8);
    daemon_manifest(atlasd, "half");
    must_run(text_of("cd art && %s", saves[_i]));
    build_cleanly("--profile half");
    ck_assert_int_ge(assert_serves_the_clean_build(atlasd, "half", saves[_i]), 4);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_pixel_value_is_rescaled_and_nothing_else);
    tcase_add_test(tests, one_odd_value_keeps_all_that_is_linked_at_its_size);
    tcase_add_loop_test(tests, what_has_no_scaled_form_keeps_its_size, 0, COUNT_OF(fixed));
    tcase_add_test(tests, an_aseprite_tileset_is_named_as_a_png_in_levels_too);
    tcase_add_test(tests, backups_do_not_ship);
    tcase_add_test(tests, a_cut_off_level_is_an_error_and_its_last_version_stays);
    tcase_add_loop_test(tests, a_save_gives_what_a_clean_build_does, 0, COUNT_OF(saves));
}
