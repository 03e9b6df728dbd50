/* atlasd build --hash-names: every name leads to a file, and never to other bytes. */
#include <signal.h>
#include <unistd.h>

#include "tests/system/map_texts.h"

#define FULL "full,max=64"
#define HALF "half,max=64"
#define PROFILES "--profile " FULL " --profile " HALF " "
#define BUILD "atlasd build art --hash-names " PROFILES
#define PIXI BUILD "--format pixi --out out"
#define HASH "[0-9a-f]{16}"

#define TILESET(image)                                                                             \
    "<tileset name='tiles.png' tilewidth='8' tileheight='8' tilecount='4' columns='2'>"            \
    "<image source='" image "' width='16' height='16'/></tileset>"
#define MAP(inside)                                                                                \
    "<map orientation='orthogonal' width='1' height='1' tilewidth='8' tileheight='8'>" inside      \
    "</map>"
#define FONT(page)                                                                                 \
    "info face='a' size=8\ncommon lineHeight=8 base=8 scaleW=16 scaleH=16 pages=1\n"               \
    "page id=0 file='" page "'\nchars count=1\n"                                                   \
    "char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8 page=0 chnl=15\n"
#define SPINE_PAGE(page)                                                                           \
    page "\nsize: 16,16\nfilter: Linear,Linear\n" page "\n  xy: 0,0\n  size: 8,8\n"
#define PLIST(inside) "<?xml version='1.0'?><plist version='1.0'><dict>" inside "</dict></plist>"

static const struct {
    const char *name, *text;
} texts[] = {
    { "sfx/boom #1?.ogg", "boom" },
    { "sfx/song.ogg", "la" },
    { "fonts/title.fnt", FONT("tïtle 100%.png") },
    { "fonts/small.fnt",
      "<font><info face='a' size='8'/><common lineHeight='8' base='8' scaleW='16' scaleH='16' "
      "pages='1'/><pages><page id='0' file='a&amp;b.png'/></pages><chars><char id='65' x='0' "
      "y='0' width='8' height='8' xoffset='0' yoffset='0' xadvance='8' page='0'/></chars></font>" },
    { "maps/a/set.tsx", TILESET("tiles.png") },
    { "maps/b/set.tsx", TILESET("tiles.png") },
    { "maps/door.tx", "<template><tileset firstgid='1' source='a/set.tsx'/>"
                      "<object gid='1' width='8' height='8'/></template>" },
    { "maps/one.tmx",
      MAP("<properties><property name='music' type='file' value='../sfx/song.ogg'/></properties>"
          "<tileset firstgid='1' source='a/set.tsx'/><tileset firstgid='5' source='b/set.tsx'/>"
          "<objectgroup><object id='1' template='door.tx' x='0' y='8'/></objectgroup>") },
    { "maps/two.tmj",
      "{'type':'map','orientation':'orthogonal','width':1,'height':1,'tilewidth':8,'tileheight':8,"
      "'layers':[],'tilesets':[{'firstgid':1,'name':'t','tilewidth':8,'tileheight':8,"
      "'image':'b\\/tiles.png','imagewidth':16,'imageheight':16}]}" },
    { "all.world", "{'type':'world','maps':[{'fileName':'maps/one.tmx','x':0,'y':0}]}" },
    { "ldtk/game.ldtk",
      "{'jsonVersion':'1.5.3','defs':{'tilesets':[{'uid':1,'relPath':'art/ground.png',"
      "'tileGridSize':8,'padding':0,'spacing':0,'pxWid':16,'pxHei':16}]},"
      "'levels':[{'uid':0,'externalRelPath':'game/first.ldtkl'}]}" },
    { "ldtk/game/first.ldtkl",
      "{'__header__':{'app':'LDtk'},'identifier':'first','uid':0,'pxWid':8,'pxHei':8,"
      "'layerInstances':[{'__gridSize':8,'__tilesetDefUid':1,'__tilesetRelPath':'art/"
      "ground.png'}]}" },
    { "spine/boy.atlas", SPINE_PAGE("boy.png") "\n" SPINE_PAGE("boy2.png") },
    { "fx/fire.plist", PLIST("<key>textureFileName</key><string>Editor/spark.png</string>") },
    { "fx/resize.data", "glob=sheet.plist:atlas=none\n" },
    { "fx/sheet.plist",
      PLIST("<key>frames</key><dict><key>puff.png</key><dict><key>frame</key><string>{{0,0},{8,8}}"
            "</string><key>offset</key><string>{0,0}</string><key>sourceSize</key><string>{8,8}"
            "</string></dict></dict><key>metadata</key><dict><key>format</key><integer>2</integer>"
            "<key>textureFileName</key><string>smoke.png</string></dict>") },
};

/* Who names whom. Each picture here is saved too. */
static const struct {
    const char *from, *to;
} links[] = {
    { "fonts/title.fnt", "fonts/tïtle 100%.png" },
    { "fonts/small.fnt", "fonts/a&b.png" },
    { "fonts/binary.fnt", "fonts/p.png" },
    { "maps/a/set.tsx", "maps/a/tiles.png" },
    { "maps/b/set.tsx", "maps/b/tiles.png" },
    { "maps/door.tx", "maps/a/set.tsx" },
    { "maps/one.tmx", "maps/a/set.tsx" },
    { "maps/one.tmx", "maps/b/set.tsx" },
    { "maps/one.tmx", "maps/door.tx" },
    { "maps/one.tmx", "sfx/song.ogg" },
    { "maps/two.tmj", "maps/b/tiles.png" },
    { "all.world", "maps/one.tmx" },
    { "ldtk/game.ldtk", "ldtk/art/ground.png" },
    { "ldtk/game.ldtk", "ldtk/game/first.ldtkl" },
    { "ldtk/game/first.ldtkl", "ldtk/art/ground.png" },
    { "spine/boy.atlas", "spine/boy.png" },
    { "spine/boy.atlas", "spine/boy2.png" },
    { "fx/fire.plist", "fx/spark.png" },
    { "fx/sheet.plist", "fx/smoke.png" },
};

/* Its blocks: what is common, one page and one character. */
static char binary_font[] = "BMF\3"
                            "\2\17\0\0\0\10\0\10\0\20\0\20\0\1\0\0\0\0\0\0"
                            "\3\6\0\0\0p.png\0"
                            "\4\24\0\0\0A\0\0\0\0\0\0\0\10\0\10\0\0\0\0\0\10\0\0\17";

static void save_sprites(void)
{
    for (int i = 0; i < 3; i++)
        save_sprite(text_of("art/hero/run_%d.png", i), i, 48, 48);
    save_sprite("art/föe#1?%/idle.png", 3, 12, 12);
}

static void save_art(void)
{
    save_sprites();
    write_file("art/hero/nothing.png", png_of(picture_blank(4, 4)));
    for (int i = 0; i < COUNT_OF(texts); i++)
        save_map_text(texts[i].name, texts[i].text);
    write_file("art/fonts/binary.fnt", (struct blob){ binary_font, sizeof binary_font - 1 });
    for (int i = 0; i < COUNT_OF(links); i++)
        if (strstr(links[i].to, ".png"))
            save_sprite(text_of("art/%s", links[i].to), 10 + i, 16, 16);
}

/* As a program finds it. */
static json_t *list_of(int profile, const char *format)
{
    json_t *profiles = json_at(parse_json(read_file("out/index.json").data), "profiles");
    json_t *path = json_at(json_array_get(profiles, profile), "names", format);
    ck_assert_ptr_nonnull(path);
    return parse_json(read_file(text_of("out/%s", json_string_value(path))).data);
}

static const char *place_of(json_t *list, const char *name)
{
    const char *place = json_string_value(json_at(list, "files", name));
    ck_assert_msg(place, "no %s in %.1500s", name, json_text(list));
    return text_of("out/%s", place);
}

static bool holds(struct blob file, const char *text)
{
    return memmem(file.data, file.size, text, strlen(text));
}

static void assert_names(json_t *list, const char *from, const char *to)
{
    struct blob file = read_file(place_of(list, from));
    ck_assert_msg(holds(file, strrchr(place_of(list, to), '/') + 1), "%s does not name %s: %.1000s",
                  from, to, file.data);
}

/* Every path with a hash in it, from the file that holds it. */
static void assert_hashed_paths_lead_to_files(void)
{
    const char *lost = must_run(
        "find out -type f ! -name '*index.json' ! -name 'atlasd-names.json' ! -name '.atlasd*' "
        "! -name '*.pkgJson' -exec grep -aoHE '[A-Za-z0-9./_-]*\\." HASH "[A-Za-z0-9._]*' {} + | "
        "while IFS=: read -r file path; do test -f \"${file%/*}/$path\" || echo $file $path; done");
    ck_assert_str_eq(lost, "");
}

static const char *const formats[] = { "pixi",  "phaser", "json",    "libgdx",          "starling",
                                       "cocos", "cocos2", "pkgjson", "pkgjson-compact", "mkatlas" };

/* `plain` is the folder of the same profile and format, built without the option. */
static void assert_has_all_of(json_t *list, const char *plain)
{
    char *rest = text_of("%s", must_run(text_of("find %s -type f -printf '%%P\\n'", plain)));
    size_t count = 0;
    for (const char *name; *(name = strsep(&rest, "\n")); count++) {
        struct blob was = read_file(text_of("%s/%s", plain, name));
        struct blob is = read_file(place_of(list, name));
        if (strstr(name, ".png") || strstr(name, ".ogg"))
            ck_assert(was.size == is.size && !memcmp(was.data, is.data, is.size));
        if (strchr(name, '/'))
            continue;
        const char *other;
        json_t *place;
        json_object_foreach (json_at(list, "files"), other, place)
            if (!strchr(other, '/') && !strstr(other, ".plist") && holds(was, other))
                assert_names(list, name, other);
    }
    ck_assert_uint_eq(json_object_size(json_at(list, "files")), count);
}

START_TEST(every_reference_in_every_format_leads_to_its_file)
{
    save_art();
    const char *all = "native,c";
    for (int i = 0; i < COUNT_OF(formats); i++)
        all = text_of("%s,%s", all, formats[i]);
    must_run(text_of(BUILD "--format %s --out out", all));
    must_run(text_of("atlasd build art " PROFILES "--format %s --out plain", all));
    for (int i = 0; i < 2 * COUNT_OF(formats); i++) {
        json_t *list = list_of(i % 2, formats[i / 2]);
        assert_json(json_at(list, "mutable"), "[]");
        assert_has_all_of(list, text_of("plain/%s/%s", i % 2 ? HALF : FULL, formats[i / 2]));
        for (int k = 0; k < COUNT_OF(links); k++)
            assert_names(list, links[k].from, links[k].to);
    }
    assert_hashed_paths_lead_to_files();
    ck_assert_str_eq(must_run("ls out/hashed | grep -vE '^[a-zA-Z0-9._-]+\\." HASH "\\.\\w+$'; "
                              "find out -type f -links +1"),
                     "");
    must_run("diff -r plain/objects out/objects && diff -r plain/" FULL "/c out/" FULL "/c");

    json_t *list = list_of(0, "pixi");
    assert_names(list, "föe#1?%.json", "föe#1?%0.png");
    assert_contains(read_file(place_of(list, "maps/a/set.tsx")).data, "name=\"tiles.png\"");
    assert_contains(read_file(place_of(list, "spine/boy.atlas")).data, "Linear\nboy.png\n");
    const char *font = read_file(place_of(list, "fonts/binary.fnt")).data;
    ck_assert_int_eq(font[25], (int)strlen(font + 29) + 1);
    /* cocos2d-html5 starts from the sheet's name. */
    assert_contains(read_file(place_of(list_of(0, "pkgjson"), "assets.pkgJson")).data,
                    text_of("\"..%s\"", strrchr(place_of(list, "fx/smoke.png"), '/')));
}
END_TEST

START_TEST(what_profiles_and_formats_share_ships_once)
{
    save_art();
    must_run(text_of(BUILD "--format pixi,phaser,json --out out --report report.json %s",
                     _i ? "--suffix" : ""));
    ck_assert_str_eq(must_run("find out -type f -exec md5sum {} + | sort | uniq -Dw32"), "");
    ck_assert_str_eq(must_run("find out -type f -links +1"), "");
    ck_assert_str_eq(place_of(list_of(0, "pixi"), "sfx/song.ogg"),
                     place_of(list_of(1, "phaser"), "sfx/song.ogg"));
    ck_assert_str_ne(place_of(list_of(0, "pixi"), "hero0.png"),
                     place_of(list_of(1, "pixi"), "hero0.png"));
    assert_hashed_paths_lead_to_files();

    json_t *report = parse_json(read_file("report.json").data);
    json_t *downloads =
        json_at(json_array_get(json_at(report, "profiles"), 0), "atlases", "hero", "downloads");
    const char *sheet = place_of(list_of(0, "pixi"), "hero.json");
    ck_assert_int_eq(json_integer_value(json_at(downloads, sheet + strlen("out/"))),
                     read_file(sheet).size);
}
END_TEST

static const char *renamed(json_t *before, json_t *after)
{
    const char *names = "", *name;
    json_t *place;
    json_object_foreach (json_at(before, "files"), name, place) {
        bool is_same = json_equal(place, json_at(after, "files", name));
        names = is_same ? names : text_of("%s %s", names, name);
        ck_assert_int_eq(access(place_of(before, name), F_OK) == 0, is_same);
    }
    return names;
}

START_TEST(a_change_renames_only_what_leads_to_it)
{
    save_art();
    must_run(PIXI);
    json_t *first = list_of(0, "pixi");
    save_sprite("art/maps/a/tiles.png", 99, 16, 16);
    ck_assert_int_eq(run(PIXI " --check").status, 1);
    must_run(PIXI);
    json_t *second = list_of(0, "pixi");
    ck_assert_str_eq(renamed(first, second),
                     " all.world maps/a/set.tsx maps/a/tiles.png maps/door.tx maps/one.tmx");
    save_sprite("art/hero/run_2.png", 99, 48, 48);
    must_run(PIXI);
    ck_assert_str_eq(renamed(second, list_of(0, "pixi")), " hero.2.json hero.json hero2.png");
    must_run(PIXI " --check --store other && " BUILD "--format pixi --out fresh --store third");
    must_run("diff -r out fresh");

    must_run("atlasd build art " PROFILES "--format pixi --out out");
    ck_assert_str_eq(must_run("find out -name hashed -o -name atlasd-names.json"), "");
}
END_TEST

START_TEST(a_name_never_yields_other_bytes)
{
    struct picture sprite = picture_blank(64, 64);
    for (int n = 0; n < 16; n++)
        picture_paste(sprite, picture_draw(1, 16, 16, 2), n % 4 * 16, n / 4 * 16);
    write_file("art/hero/idle.png", png_of(sprite));
    must_run(PIXI " && cp -r out plain && " PIXI " --optimize");
    assert_contains(run("diff -r plain/hashed out/hashed").out, "Only in out/hashed: hero0.");
    assert_lacks(run("diff -r plain/hashed out/hashed").out, "differ");
    must_run(PIXI " --optimize --check --store other");
}
END_TEST

START_TEST(files_in_a_circle_are_renamed_together)
{
    save_sprites();
    save_map_text("a.tmx", MAP("<properties><property name='next' type='file' value='b.tmx'/>"
                               "<property name='same' type='file' value='a.tmx'/></properties>"));
    save_map_text(
        "b.tmx", MAP("<properties><property name='next' type='file' value='a.tmx'/></properties>"));
    must_run(BUILD "--format json --out out");
    json_t *before = list_of(0, "json");
    assert_names(before, "a.tmx", "a.tmx");
    assert_names(before, "b.tmx", "a.tmx");
    assert_names(before, "hero.2.json", "hero.json");
    assert_hashed_paths_lead_to_files();
    must_run("sed -i s/next/last/ art/b.tmx && " BUILD "--format json --out out");
    ck_assert_str_eq(renamed(before, list_of(0, "json")), " a.tmx b.tmx");
}
END_TEST

START_TEST(what_is_named_where_atlasd_cannot_rewrite_keeps_its_name)
{
    save_art();
    save_sprite("art/ship/hull.png", 5, 8, 8);
    write_text("art/ship/ship.bin", "vertices");
    save_map_text("ship/ship.gltf",
                  "{'images':[{'uri':'hull.png'}],'buffers':[{'uri':'ship.bin'}]}");
    write_text("art/menu.lua", "load('fonts/title.fnt') load('hero.json')");
    save_map_text("grid/all.world", "{'type':'world','patterns':[{'regexp':'(\\\\d+)_(\\\\d+).tmx',"
                                    "'multiplierX':8,'multiplierY':8}]}");
    save_map_text("grid/0_0.tmx", MAP("<tileset firstgid='1' source='../maps/a/set.tsx'/>"));
    assert_contains(must_run(PIXI), "not hashed, 5 ");
    json_t *half = list_of(1, "pixi");
    assert_json(json_at(half, "mutable"),
                "[\"" HALF "/pixi/fonts/title.fnt\",\"" HALF "/pixi/grid/0_0.tmx\",\"" HALF
                "/pixi/hero.json\","
                "\"" FULL "/pixi/ship/hull.png\",\"" FULL "/pixi/ship/ship.bin\"]");
    assert_contains(place_of(half, "ship/ship.gltf"), "out/" FULL "/pixi/ship/ship.");
    assert_contains(place_of(half, "menu.lua"), "out/" HALF "/pixi/menu.");
    assert_contains(place_of(half, "grid/all.world"), "out/" HALF "/pixi/grid/all.");
    assert_names(half, "fonts/title.fnt", "fonts/tïtle 100%.png");
    assert_names(half, "hero.json", "hero0.png");
    assert_hashed_paths_lead_to_files();
}
END_TEST

START_TEST(a_sound_that_each_profiles_map_names_ships_once)
{
    write_text("art/song.ogg", "la");
    save_sprite("art/tiles.png", 1, 16, 16);
    save_map_text("set.tsx", TILESET("tiles.png"));
    save_map_text("one.tmx",
                  MAP("<properties><property name='music' value='song.ogg'/></properties>"
                      "<tileset firstgid='1' source='set.tsx'/>"));
    must_run(PIXI);
    ck_assert_str_eq(must_run("find out -name '*.ogg'"), "out/" FULL "/pixi/song.ogg\n");
    ck_assert_str_ne(place_of(list_of(0, "pixi"), "one.tmx"),
                     place_of(list_of(1, "pixi"), "one.tmx"));
    assert_contains(place_of(list_of(1, "pixi"), "one.tmx"), "out/" FULL "/pixi/one.");
    assert_hashed_paths_lead_to_files();
}
END_TEST

START_TEST(planes_are_found_from_the_name_of_their_page)
{
    save_sprite("art/hero/idle.png", 1, 16, 16);
    save_sprite("art/hero/idle_n.png", 2, 16, 16);
    write_text("art/resize.data", "glob=hero/*:maps=_n\n");
    must_run("atlasd build art --hash-names --profile full --format phaser --out out");
    json_t *list = list_of(0, "phaser");
    assert_names(list, "hero.json", "hero0_n.png");
    const char *page = place_of(list, "hero0.png");
    ck_assert_str_eq(place_of(list, "hero0_n.png"),
                     text_of("%.*s_n.png", (int)strlen(page) - 4, page));

    must_run("rm art/resize.data && "
             "atlasd build art --hash-names --profile full,texture=etc1 --format cocos --out out");
    list = list_of(0, "cocos");
    assert_names(list, "hero0.plist", "hero0.pkm");
    read_file(text_of("%s@alpha", place_of(list, "hero0.pkm")));
}
END_TEST

START_TEST(pages_that_are_searched_for_are_named_as_they_ship)
{
    save_sprite("art/hero/idle.png", 1, 16, 16);
    const char *build = "atlasd build art --hash-names --profile full,container=auto "
                        "--format pixi --out out";
    must_run(text_of("%s && %s --check --store other", build, build));
    assert_hashed_paths_lead_to_files();
    must_run("grep -E 'hero0\\." HASH "' out/hashed/hero.*.json");
}
END_TEST

START_TEST(watch_follows_a_save_and_clears_the_old_names)
{
    save_sprites();
    pid_t watcher = run_in_background("exec " PIXI " --watch >log");
    must_run(AWAIT("grep -q changed log"));
    save_sprite("new.png", 99, 48, 48);
    must_run("cp -r art next && cp new.png next/hero/run_2.png && mv new.png art/hero/run_2.png");
    must_run("atlasd build next --hash-names " PROFILES "--format pixi --out fresh");
    must_run(AWAIT("diff -r out fresh >/dev/null 2>&1"));
    kill(watcher, SIGTERM);
    ck_assert_int_eq(exit_status_of(watcher), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_reference_in_every_format_leads_to_its_file);
    tcase_add_loop_test(tests, what_profiles_and_formats_share_ships_once, 0, 2);
    tcase_add_test(tests, a_change_renames_only_what_leads_to_it);
    tcase_add_test(tests, a_name_never_yields_other_bytes);
    tcase_add_test(tests, files_in_a_circle_are_renamed_together);
    tcase_add_test(tests, what_is_named_where_atlasd_cannot_rewrite_keeps_its_name);
    tcase_add_test(tests, a_sound_that_each_profiles_map_names_ships_once);
    tcase_add_test(tests, planes_are_found_from_the_name_of_their_page);
    tcase_add_test(tests, pages_that_are_searched_for_are_named_as_they_ship);
    tcase_add_test(tests, watch_follows_a_save_and_clears_the_old_names);
}
