/* Sheets that other packers made, as sources. */
#include <ctype.h>
#include <stdlib.h>

#include "tests/system/formats_readers.h"
#include "tests/system/sheets_cutter.h"

/* Two frames for a 32x16 texture. The second is rotated and trimmed, and has an alias and anchor.
 */
#define PLIST(texture)                                                                             \
    "<plist><dict><key>frames</key><dict><key>a.png</key><dict>"                                   \
    "<key>textureRect</key><string>{{0,0},{16,16}}</string></dict><key>b.png</key><dict>"          \
    "<key>textureRect</key><string>{{16,0},{12,16}}</string><key>textureRotated</key><true/>"      \
    "<key>spriteOffset</key><string>{-3,1}</string>"                                               \
    "<key>spriteSourceSize</key><string>{20,24}</string>"                                          \
    "<key>anchor</key><string>{0.5,0.25}</string>"                                                 \
    "<key>aliases</key><array><string>bee</string></array></dict></dict>"                          \
    "<key>metadata</key><dict><key>textureFileName</key><string>" texture "</string></dict>"       \
    "</dict></plist>"

#define FRAME_A "\"frame\":{\"x\":0,\"y\":0,\"w\":16,\"h\":16},\"duration\":40}"
#define FRAME_B                                                                                    \
    "\"frame\":{\"x\":16,\"y\":0,\"w\":12,\"h\":16},\"rotated\":true,\"trimmed\":true,"            \
    "\"spriteSourceSize\":{\"x\":1,\"y\":3,\"w\":12,\"h\":16},\"sourceSize\":{\"w\":20,\"h\":24}," \
    "\"pivot\":{\"x\":0.5,\"y\":0.75}}"
#define FRAME_LIST "[{\"filename\":\"a.png\"," FRAME_A ",{\"filename\":\"b.png\"," FRAME_B "]"

static const struct {
    const char *path, *text;
} spellings[] = {
    { "art/ui/s.plist", PLIST("t.png") },
    { "art/ui/s.json", "{\"frames\":{\"a.png\":{" FRAME_A ",\"b.png\":{" FRAME_B
                       "},\"meta\":{\"image\":\"t.png\"}}" },
    { "art/ui/s.json", "\xef\xbb\xbf{\"frames\":" FRAME_LIST ",\"meta\":{\"image\":\"t.png\"}}" },
    { "art/ui/s.json", "{\"textures\":[{\"image\":\"t.png\",\"frames\":" FRAME_LIST "}]}" },
};

static struct picture save_texture(const char *path)
{
    struct picture texture = picture_draw(7, 32, 16, 0);
    write_file(path, png_of(texture));
    return texture;
}

static void assert_frames_survive(struct daemon *atlasd, const char *atlas, json_t *plist,
                                  struct picture texture)
{
    json_t *manifest = daemon_manifest(atlasd, "full"), *entry;
    const char *name;
    assert_no_errors(manifest);
    json_object_foreach (json_at(plist, "frames"), name, entry)
        ck_assert_msg(picture_looks_equal(served_frame(atlasd, manifest, atlas, name),
                                          cut_entry(texture, entry)),
                      "%s of %s differs", name, atlas);
}

static void assert_same_file(struct daemon *atlasd, const char *name, const char *path)
{
    struct blob saved = read_file(path);
    struct blob served = http_body(atlasd, text_of("/v1/p/half/files/%s", name));
    ck_assert(served.size == saved.size && memcmp(served.data, saved.data, saved.size) == 0);
}

START_TEST(a_sheet_becomes_an_atlas_of_its_frames)
{
    struct picture texture = save_texture("art/ui/t.png");
    write_text("same.plist", PLIST("t.png"));
    write_text(spellings[_i].path, spellings[_i].text);
    struct daemon *atlasd = daemon_start("art");
    assert_frames_survive(atlasd, "ui-s", plist_as_json("same.plist"), texture);
    json_t *manifest = daemon_manifest(atlasd, "half");
    ck_assert_str_eq(frame_names(manifest), "a.png b.png");
    ck_assert_uint_eq(json_object_size(json_at(manifest, "files")), 0);
    json_t *frame = manifest_frame(manifest, "ui-s", "b.png");
    assert_json(json_at(frame, "size"), "[10,12]");
    assert_json(json_at(frame, "pivot"), "[0.5,0.75]");
    assert_json(json_at(frame, "aliases"), _i == 0 ? "[\"bee\"]" : "absent");

    write_text("art/ui/resize.data", "atl=menu:pivot=0.25,0.5\n");
    frame = manifest_frame(daemon_manifest(atlasd, "half"), "menu", "b.png");
    assert_json(json_at(frame, "pivot"), "[0.25,0.5]");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(named_animations_replace_numbered_ones)
{
    const char *start = "{\"frames\":{\"n1\":{" FRAME_A ",\"n2\":{" FRAME_B "},"
                        "\"meta\":{\"image\":\"t.png\"}";
    save_texture("art/t.png");
    write_text("art/s.json", text_of("%s,\"animations\":{\"n1\":[\"n2\",\"n1\",\"n2\"]}}", start));
    for (int run = 0; run < 2; run++) { /* The second starts from the store. */
        struct daemon *atlasd = daemon_start("art");
        assert_json(json_at(daemon_manifest(atlasd, "full"), "atlases", "s", "animations"),
                    "{\"n1\":{\"durations\":[100,40,100],\"frames\":[\"n2\",\"n1\",\"n2\"]}}");
        if (run == 1) {
            write_text("art/s.json", text_of("%s}", start));
            assert_json(json_at(daemon_manifest(atlasd, "full"), "atlases", "s", "animations"),
                        "{\"n\":{\"durations\":[40,100],\"frames\":[\"n1\",\"n2\"]}}");
        }
        daemon_stop(atlasd);
    }
}
END_TEST

START_TEST(a_changed_texture_patches_only_the_frames_that_changed)
{
    struct picture texture = save_texture("art/t.png");
    write_text("art/s.plist", PLIST("t.png"));
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest;
    struct events *events = follow_full(atlasd, &manifest);
    served_frame(atlasd, manifest, "s", "a.png");
    picture_paste(texture, picture_draw(8, 16, 16, 0), 0, 0);
    write_file("art/t.png", png_of(texture));

    json_t *patches = json_at(events_next(events).data, "atlases", "s", "patches");
    ck_assert_uint_eq(json_array_size(patches), 1);
    json_t *patch = json_array_get(patches, 0), *frame = manifest_frame(manifest, "s", "a.png");
    for (size_t i = 0; i < 4; i++) /* But for the extruded edge. */
        ck_assert_int_le(abs(number_in(patch, "rect", i) - number_in(frame, "rect", i)), 4);
    assert_frames_survive(atlasd, "s", plist_as_json("art/s.plist"), texture);
    events_close(events);
    daemon_stop(atlasd);
}
END_TEST

static const struct {
    const char *command, *words;
} mishaps[] = {
    { "rm art/t.png", "needs \"t.png\", which is missing" },
    { "truncate -s 400 art/s.plist", "ends early" },
    /* A binary list, with a NUL in a frame's name. */
    { "printf 'bplist00\\321\\1\\2Vframes\\321\\3\\4b\\0a\\0\\0ZsourceSize\\10\\13\\22\\25\\32"
      "\\0\\0\\0\\0\\0\\0\\1\\1\\0\\0\\0\\0\\0\\0\\0\\5\\0\\0\\0\\0\\0\\0\\0\\0"
      "\\0\\0\\0\\0\\0\\0\\0\\45' > art/s.plist",
      "damaged" },
    { "sed -i 's/{{16,0}/{{17,0}/' art/s.plist", "\"b.png\" reaches outside its texture" },
    { "sed -i 's/{0.5,0.25}/{nan,0.25}/' art/s.plist", "the \"anchor\" of the frame \"b.png\"" },
    { "sed -i 's/{20,24}/{2e9,24}/' art/s.plist", "over the limit" },
    { "printf 'CCZ!\\0\\0\\0\\2\\0\\0\\0\\0\\177\\0\\0\\0xx' > art/t.pvr.ccz && "
      "sed -i s/t.png/t.pvr.ccz/ art/s.plist",
      "t.pvr.ccz: the compressed PVR is damaged" },
};

START_TEST(a_broken_sheet_says_why_and_keeps_its_frames)
{
    save_texture("art/t.png");
    write_text("art/s.plist", PLIST("t.png"));
    struct daemon *atlasd = daemon_start("art");
    assert_no_errors(daemon_manifest(atlasd, "full"));
    must_run(mishaps[_i].command);
    json_t *manifest = daemon_manifest(atlasd, "full");
    assert_contains(json_string_value(json_at(error_for(manifest, "s.plist"), "message")),
                    mishaps[_i].words);
    manifest_frame(manifest, "s", "b.png");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(an_uncut_sheet_is_served_as_it_is)
{
    const char *texture = _i ? "t-hd.pvr.ccz" : "t-hd.png";
    write_text("art/ui/s-hd.plist", _i ? PLIST("t-hd.pvr.ccz") : PLIST("t-hd.png"));
    if (_i) {
        write_text("art/ui/t-hd.pvr.ccz", "CCZp, which is encrypted");
    } else {
        save_texture("art/ui/t-hd.png");
        write_text("art/ui/resize.data", "atl=none\n");
    }
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "half");
    assert_no_errors(manifest);
    ck_assert_str_eq(frame_names(manifest), "");
    assert_same_file(atlasd, "ui/s.plist", "art/ui/s-hd.plist");
    assert_same_file(atlasd, text_of("ui/%s", texture), text_of("art/ui/%s", texture));
    json_t *package = http_json(atlasd, "/v1/p/half/pkgjson-compact/assets.pkgJson");
    assert_json(json_at(package, "ui/s.plist"),
                text_of("[{\"a.png\":[[0,0,16,16],[16,16],[0,0]],"
                        "\"b.png\":[[16,0,12,16],[20,24],[-3,1],1,[\"bee\"]]},[\"%s\"]]",
                        texture));
    daemon_stop(atlasd);
}
END_TEST

START_TEST(what_is_no_sheet_stays_a_file)
{
    static const char *const files[][2] = {
        { "level.json", "{\"frames\":[{\"frame\":1}],\"meta\":{\"image\":\"t.png\"}}" },
        { "notes.json", "{\"frames\": \"frame\" // not JSON" },
        { "moves.plist",
          "<plist><dict><key>frames</key><dict><key>a</key><dict/></dict></dict></plist>" },
        { "lone.pvr", "PVR\3" },
    };
    for (int i = 0; i < COUNT_OF(files); i++)
        write_text(text_of("art/%s", files[i][0]), files[i][1]);
    must_run("(echo '<plist>'; yes '<array><!-- </array> -->' | head -n 300000) > art/deep.plist");
    struct daemon *atlasd = daemon_start("art");
    assert_no_errors(daemon_manifest(atlasd, "half"));
    for (int i = 0; i < COUNT_OF(files); i++)
        assert_same_file(atlasd, files[i][0], text_of("art/%s", files[i][0]));
    assert_same_file(atlasd, "deep.plist", "art/deep.plist");
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_sheet_may_have_more_frames_than_the_limit_on_depth)
{
    save_texture("art/s.png");
    must_run("(echo '<plist><dict><key>frames</key><dict><!-- by hand -->'; seq -f '<key>%g</key>"
             "<dict><key>textureRect</key><string>{{0,0},{4,4}}</string><key>aliases</key><array/>"
             "</dict>' 900; echo '</dict></dict></plist>') > art/s.plist");
    struct daemon *atlasd = daemon_start("art");
    json_t *frames = json_at(daemon_manifest(atlasd, "full"), "atlases", "s", "frames");
    ck_assert_uint_eq(json_object_size(frames), 900);
    daemon_stop(atlasd);
}
END_TEST

static const struct {
    char format[9];
    uint8_t flags, stored[4], expected[4];
} pvr_pixels[] = {
    { "rgba\10\10\10\10", 2, { 51, 17, 0, 51 }, { 255, 85, 0, 51 } },
    { "bgra\10\10\10\10", 0, { 1, 2, 3, 4 }, { 3, 2, 1, 4 } },
    { "rgba\4\4\4\4", 0, { 0x34, 0x12 }, { 0x11, 0x22, 0x33, 0x44 } },
    { "rgba\5\5\5\1", 0, { 0x03, 0xf8 }, { 255, 0, 8, 255 } },
    { "rgb\0\5\6\5", 0, { 0xe1, 0x07 }, { 0, 255, 8, 255 } },
    { "rgb\0\10\10\10", 0, { 1, 2, 3 }, { 1, 2, 3, 255 } },
    { "la\0\0\10\10", 0, { 9, 70 }, { 9, 9, 9, 70 } },
    { "l\0\0\0\10", 0, { 9 }, { 9, 9, 9, 255 } },
    { "a\0\0\0\10", 0, { 9 }, { 0, 0, 0, 9 } },
};

START_TEST(each_pvr_pixel_format_gives_straight_rgba)
{
    char pvr[56] = { 'P', 'V', 'R', 3, (char)pvr_pixels[_i].flags, [24] = 1, [28] = 1 };
    memcpy(pvr + 8, pvr_pixels[_i].format, 8);
    memcpy(pvr + 52, pvr_pixels[_i].stored, 4);
    write_file("art/t.pvr", (struct blob){ pvr, sizeof pvr });
    write_text("art/s.json", "{\"frames\":{\"dot\":{\"frame\":{\"x\":0,\"y\":0,\"w\":1,\"h\":1}}},"
                             "\"meta\":{\"image\":\"t.pvr\"}}");
    struct daemon *atlasd = daemon_start("art");
    struct picture dot = served_frame(atlasd, daemon_manifest(atlasd, "full"), "s", "dot");
    ck_assert_mem_eq(dot.pixels, pvr_pixels[_i].expected, 4);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_variant_sheet_goes_by_its_density)
{
    must_run(text_of("mkdir art && cp '%s'/coins* art", corpus_path("cocos/objc/suffixed")));
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, "full,scale=2"), *entry;
    assert_no_errors(manifest);
    ck_assert_uint_eq(json_object_size(json_at(manifest, "files")), 0);
    struct picture texture = texture_read("art/coins-hd.pvr.ccz");
    json_t *frames = json_at(plist_as_json("art/coins-hd.plist"), "frames");
    const char *name;
    json_object_foreach (frames, name, entry) {
        struct picture expected = cut_entry(texture, entry);
        ck_assert(picture_looks_equal(served_frame(atlasd, manifest, "coins", name), expected));
        json_t *units = json_at(manifest_frame(manifest, "coins", name), "units");
        ck_assert_double_eq(json_number_value(json_array_get(units, 0)), expected.width / 2.0);
    }
    daemon_stop(atlasd);
}
END_TEST

static const char *const real_sheets[] = {
    "cocosbuilder/ccbResources",
    "extensions",
    "js",
    "objc/packers",
    "objc/resolutions",
    "objc/suffixed",
    "untp",
    "x/polygon",
    "x/textures",
};

/* A frame's name without what formats differ in: folder, extension, marks and leading zeros. */
static const char *essence_of(const char *name)
{
    const char *at = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    char *essence = text_of("%s", at), *end = essence;
    for (; *at && strcmp(at, ".png") != 0; at++) {
        bool is_padding = *at == '0' && isdigit(at[1]) && (end == essence || !isdigit(end[-1]));
        if (isalnum((unsigned char)*at) && !is_padding)
            *end++ = *at;
    }
    *end = 0;
    return essence;
}

static void add_cocos_frame(json_t *frames, const char *name, json_t *entry, json_t *image)
{
    json_object_set_new(frames, name, json_pack("{so sO}", "entry", entry, "image", image));
}

static void read_plist(struct folder folder, const char *atlas, json_t *frames)
{
    json_t *plist = plist_as_json(text_of("%s/%s0.plist", folder.path, atlas)), *entry;
    const char *name;
    json_object_foreach (json_at(plist, "frames"), name, entry)
        add_cocos_frame(frames, name, json_incref(entry),
                        json_at(plist, "metadata", "textureFileName"));
}

/* Both forms, respelled as the entries of a plist. */
static void read_package(struct folder folder, const char *atlas, json_t *frames)
{
    json_t *sheet =
        json_at(parse_json(fetch(folder, "assets.pkgJson").data), text_of("%s0.plist", atlas));
    bool is_compact = json_is_array(sheet);
    json_t *entries = is_compact ? json_array_get(sheet, 0) : json_at(sheet, "frames"), *entry;
    json_t *image =
        is_compact ? json_array_get(json_array_get(sheet, 1), 0) : json_at(sheet, "meta", "image");
    const char *name;
    json_object_foreach (entries, name, entry) {
        double n[8] = { 0 };
        if (is_compact)
            json_unpack(entry, "[[FFFF][FF][FF]]", n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6,
                        n + 7);
        else
            json_unpack(entry, "{s{sFsFsFsF} s{sFsF} s{sFsF}}", "rect", "x", n, "y", n + 1, "width",
                        n + 2, "height", n + 3, "size", "width", n + 4, "height", n + 5, "offset",
                        "x", n + 6, "y", n + 7);
        bool is_rotated =
            json_integer_value(json_array_get(entry, 3)) || json_is_true(json_at(entry, "rotated"));
        add_cocos_frame(frames, name,
                        json_pack("{ss ss ss sb}", "frame",
                                  text_of("%g,%g,%g,%g", n[0], n[1], n[2], n[3]), "sourceSize",
                                  text_of("%g,%g", n[4], n[5]), "offset",
                                  text_of("%g,%g", n[6], n[7]), "rotated", is_rotated),
                        image);
    }
}

static void read_mkatlas(struct folder folder, const char *atlas, json_t *frames)
{
    char *rest = fetch(folder, text_of("%s1.atlas", atlas)).data;
    json_t *image = keep_json(json_sprintf("%s1Atlas.png", atlas));
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (strcmp(strsep(&line, " "), "quad:") != 0)
            continue;
        const char *name = strsep(&line, " ");
        add_cocos_frame(frames, name, json_pack("{ss}", "frame", line), image);
    }
}

static const struct {
    const char *name;
    void (*read)(struct folder folder, const char *atlas, json_t *frames);
} formats[] = {
    { "cocos", read_plist },       { "cocos2", read_plist },
    { "pkgjson", read_package },   { "pkgjson-compact", read_package },
    { "mkatlas", read_mkatlas },   { "pixi", read_pixi },
    { "phaser", read_phaser },     { "libgdx", read_libgdx },
    { "starling", read_starling },
};

static void assert_frames_come_out(int format, const char *atlas, json_t *plist,
                                   struct picture texture)
{
    struct folder folder = { NULL, text_of("out/roomy/%s", formats[format].name) };
    json_t *frames = keep_json(json_object()), *by_essence = keep_json(json_object()), *entry;
    formats[format].read(folder, atlas, frames);
    const char *name;
    json_object_foreach (frames, name, entry)
        json_object_set(by_essence, essence_of(name), entry);

    struct picture page = { 0 };
    json_t *image = NULL;
    json_object_foreach (json_at(plist, "frames"), name, entry) {
        json_t *frame = json_at(by_essence, essence_of(name));
        ck_assert_msg(frame, "no %s in %s: %.500s", name, folder.path, json_text(frames));
        if (!json_equal(image, json_at(frame, "image"))) {
            image = json_at(frame, "image");
            page = picture_decode(fetch(folder, json_string_value(image)));
        }
        struct picture out = json_at(frame, "entry") ? cut_entry(page, json_at(frame, "entry"))
                                                     : frame_cut(page, frame);
        ck_assert_msg(picture_looks_equal(out, cut_entry(texture, entry)), "%s differs in %s", name,
                      folder.path);
    }
}

static void check_real_sheet(const char *path)
{
    json_t *plist = plist_as_json(path);
    const char *file = json_string_value(json_at(plist, "metadata", "textureFileName"));
    const char *name = strrchr(path, '/') + 1;
    file = file ? file : text_of("%.*spng", (int)strlen(name) - 5, name);
    const char *texture = text_of("%.*s%s", (int)(name - path), path, file);
    must_run(text_of("rm -rf art out && mkdir art && cp '%s' '%s' art", path, texture));
    write_text("art/atlasd.json", "{\"variants\":false,\"profiles\":{\"roomy\":"
                                  "{\"scale\":1,\"max\":4096,\"rotate\":true}}}");
    struct daemon *atlasd = daemon_start("art");
    const char *atlas = text_of("%.*s", (int)strlen(name) - 6, name);
    struct picture pixels = texture_read(texture);
    assert_frames_survive(atlasd, atlas, plist, pixels);
    daemon_stop(atlasd);

    const char *command = "atlasd build art --profile roomy --out out --format ";
    for (int i = 0; i < COUNT_OF(formats); i++)
        command = text_of("%s%s%s", command, i ? "," : "", formats[i].name);
    must_run(command);
    for (int i = 0; i < COUNT_OF(formats); i++)
        assert_frames_come_out(i, atlas, plist, pixels);
}

START_TEST(real_sheets_keep_every_pixel_in_its_place)
{
    /* One has no texture in the corpus, and one is encrypted. */
    char *paths = strdup(must_run(
        text_of("find '%s' -name '*.plist' ! -name test_polygon.plist ! -name 'encrypted*'",
                corpus_path(text_of("cocos/%s", real_sheets[_i])))));
    ck_assert(*paths);
    for (char *rest = paths, *end; (end = strchr(rest, '\n')); rest = end + 1) {
        *end = 0;
        check_real_sheet(rest);
        free_kept();
    }
    free(paths);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_sheet_becomes_an_atlas_of_its_frames, 0, COUNT_OF(spellings));
    tcase_add_test(tests, named_animations_replace_numbered_ones);
    tcase_add_test(tests, a_changed_texture_patches_only_the_frames_that_changed);
    tcase_add_loop_test(tests, a_broken_sheet_says_why_and_keeps_its_frames, 0, COUNT_OF(mishaps));
    tcase_add_loop_test(tests, an_uncut_sheet_is_served_as_it_is, 0, 2);
    tcase_add_test(tests, what_is_no_sheet_stays_a_file);
    tcase_add_test(tests, a_sheet_may_have_more_frames_than_the_limit_on_depth);
    tcase_add_loop_test(tests, each_pvr_pixel_format_gives_straight_rgba, 0, COUNT_OF(pvr_pixels));
    if (!corpus_path("cocos"))
        return;
    tcase_add_test(tests, a_variant_sheet_goes_by_its_density);
    tcase_add_loop_test(tests, real_sheets_keep_every_pixel_in_its_place, 0, COUNT_OF(real_sheets));
}
