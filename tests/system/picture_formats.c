/* GIF, APNG, animated WebP, TGA, BMP and QOI sources, through the daemon. */
#include <endian.h>
#include <zlib.h>

#include "tests/support/expect.h"

#define BYTES(text)                                                                                \
    {                                                                                              \
        (char *)(text), sizeof(text) - 1                                                           \
    }

/* Pictures are spelled with a letter for each pixel, and `/` between rows. */
static struct picture spelled(const char *text)
{
    static const char letters[] = "rgbwhm.";
    static const uint8_t colours[][4] = {
        { 255, 0, 0, 255 },     { 0, 255, 0, 255 }, { 0, 0, 255, 255 },
        { 255, 255, 255, 255 }, { 0, 0, 255, 128 }, { 127, 0, 128, 255 }, /* `m` is `h` over `r`. */
        { 0, 0, 0, 0 },
    };
    int width = (int)strcspn(text, "/");
    struct picture picture = picture_blank(width, (int)(strlen(text) + 1) / (width + 1));
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < width; x++)
            memcpy(pixel_at(picture, x, y),
                   colours[strchr(letters, text[y * (width + 1) + x]) - letters], 4);
    return picture;
}

static void assert_frame(json_t *manifest, const char *name, struct picture expected)
{
    ck_assert_msg(
        picture_looks_equal(built_frame("out/full/native", manifest, "main", name), expected),
        "%s differs", name);
}

static json_t *build(void)
{
    must_run("atlasd build art --profile full --out out");
    return built_manifest("out/full/native");
}

static void put_chunk(FILE *file, const char *type, const void *body, size_t size)
{
    uint32_t length = htobe32(size);
    uint32_t crc = htobe32(crc32(crc32(0, (const Bytef *)type, 4), body, size));
    ck_assert(fwrite(&length, 4, 1, file) && fwrite(type, 4, 1, file) &&
              fwrite(body, 1, size, file) == size && fwrite(&crc, 4, 1, file));
}

/* A sequence number of 0 stands for IDAT. */
static void put_pixels(FILE *file, struct picture picture, uint32_t sequence)
{
    uint8_t rows[256] = { 0 }, body[512];
    size_t stride = 1 + 4 * (size_t)picture.width;
    for (int y = 0; y < picture.height; y++)
        memcpy(rows + y * stride + 1, pixel_at(picture, 0, y), stride - 1);
    uLongf size = sizeof body - 4;
    ck_assert_int_eq(compress(body + 4, &size, rows, stride * picture.height), Z_OK);
    memcpy(body, &(uint32_t){ htobe32(sequence) }, 4);
    put_chunk(file, sequence ? "fdAT" : "IDAT", sequence ? body : body + 4,
              size + (sequence ? 4 : 0));
}

enum { KEEP, CLEAR, RESTORE };

static const struct step {
    const char *patch;
    int x, y, hundredths, disposal;
    bool blends;
    const char *shown;
} steps[] = {
    { "rrr/rr.", 0, 0, 5, KEEP, false, "rrr/rr." }, { "hh", 1, 1, 0, RESTORE, true, "rrr/rmh" },
    { "g./.g", 0, 0, 1, CLEAR, true, "grr/rg." },   { ".b", 1, 0, 2, KEEP, false, "..b/..." },
    { "w", 0, 1, 300, KEEP, true, "..b/w.." },
};

static void save_apng(const char *path, bool has_poster, int stated_count)
{
    FILE *file = tmpfile();
    ck_assert(file && fputs("\x89PNG\r\n\x1a\n", file) >= 0);
    put_chunk(file, "IHDR", "\0\0\0\3\0\0\0\2\10\6\0\0\0", 13);
    put_chunk(file, "acTL", (uint32_t[]){ htobe32(stated_count), 0 }, 8);
    if (has_poster)
        put_pixels(file, spelled("www/www"), 0);
    uint32_t sequence = 0;
    for (const struct step *step = steps; step < steps + COUNT_OF(steps); step++) {
        struct picture patch = spelled(step->patch);
        const uint32_t control[] = {
            htobe32(sequence++),
            htobe32(patch.width),
            htobe32(patch.height),
            htobe32(step->x),
            htobe32(step->y),
            htobe32(step->hundredths << 16),
            htole32(step->disposal | step->blends << 8),
        };
        put_chunk(file, "fcTL", control, 26);
        put_pixels(file, patch, step == steps && !has_poster ? 0 : sequence++);
    }
    put_chunk(file, "IEND", "", 0);
    ck_assert_int_eq(fflush(file), 0);
    write_file(path, read_and_close(file));
}

static json_t *durations_of(json_t *manifest, const char *name)
{
    return json_at(manifest, "atlases", "main", "animations", name, "durations");
}

START_TEST(an_apng_is_disposed_of_blended_and_timed_as_in_a_browser)
{
    const char *name = _i ? "a.apng" : "a.png";
    save_apng(text_of("art/%s", name), _i, COUNT_OF(steps));
    json_t *manifest = build();
    assert_frame(manifest, name, spelled(steps[0].shown));
    for (int i = 0; i < COUNT_OF(steps); i++)
        assert_frame(manifest, text_of("%s#%d", name, i), spelled(steps[i].shown));
    assert_json(durations_of(manifest, "a"), "[50,100,100,20,3000]");
}
END_TEST

static const struct {
    const char *name, *command;
} films[] = {
    { "a.gif", "convert -dispose background -delay 5 0.png -delay 0 1.png -delay 20 2.png"
               " -interlace gif" },
    { "a.gif", "convert -dispose background -delay 5 0.png -delay 1 1.png -delay 20 2.png"
               " -coalesce -layers optimize" },
#ifdef HAVE_WEBP
    { "a.webp", "img2webp -d 50 0.png -d 10 1.png -d 200 2.png -o" },
#endif
};

START_TEST(a_gif_or_webp_gives_the_frames_that_it_was_made_from)
{
    static const char *const frames[] = { "rrrr/rrrr/gggg/b..b/wwww", "rrrr/rrwr/gggg/bb.b/wwww",
                                          "rrrr/rr../gg../bb.b/wwww" };
    for (int i = 0; i < COUNT_OF(frames); i++)
        write_file(text_of("%d.png", i), png_of(spelled(frames[i])));
    const char *name = films[_i].name;
    must_run(text_of("mkdir art && %s art/%s", films[_i].command, name));
    json_t *manifest = build();
    assert_frame(manifest, name, spelled(frames[0]));
    for (int i = 0; i < COUNT_OF(frames); i++)
        assert_frame(manifest, text_of("%s#%d", name, i), spelled(frames[i]));
    assert_json(durations_of(manifest, "a"), "[50,100,200]");
}
END_TEST

#define GIF_START "GIF89a\2\0\1\0\x80\0\0\xff\0\0\0\xff\0"
#define GIF_LOOP "!\xff\13NETSCAPE2.0\3\1\0\0\0"
#define GIF_DOTS ",\0\0\0\0\1\0\1\0\0\2\2\x44\1\0,\1\0\0\0\1\0\1\0\0\2\2\x4c\1\0;"

START_TEST(untimed_images_are_one_still_unless_the_gif_loops)
{
    write_file("art/run_1.gif", (struct blob)BYTES(GIF_START GIF_DOTS));
    write_file("art/run_2.GIF", (struct blob)BYTES(GIF_START GIF_DOTS));
    write_file("art/loop.gif", (struct blob)BYTES(GIF_START GIF_LOOP GIF_DOTS));
    json_t *manifest = build();
    ck_assert_str_eq(frame_names(manifest), "loop.gif loop.gif#0 loop.gif#1 run_1.gif run_2.GIF");
    assert_frame(manifest, "run_1.gif", spelled("rg"));
    assert_frame(manifest, "loop.gif#0", spelled("r."));
    assert_json(durations_of(manifest, "run"), "[100,100]");
    assert_json(durations_of(manifest, "loop"), "[100,100]");
}
END_TEST

START_TEST(a_preview_leaves_the_animations_name_to_the_art_beside_it)
{
    write_file("art/run.gif", (struct blob)BYTES(GIF_START GIF_LOOP GIF_DOTS));
    save_apng("art/run.png", false, COUNT_OF(steps));
    for (int i = 1; i <= 3; i++)
        save_sprite(text_of("art/run_%d.png", i), i, 4, 4);
    assert_json(durations_of(build(), "run"), "[100,100,100]");

    struct daemon *atlasd = daemon_start("art");
    assert_json(durations_of(daemon_manifest(atlasd, "full"), "run"), "[100,100,100]");
    must_run("rm art/run_[12].png");
    daemon_sync(atlasd);
    assert_json(durations_of(daemon_manifest(atlasd, "full"), "run"), "[100,100]");
}
END_TEST

START_TEST(an_animation_reloads_and_ships_for_a_text_that_names_it)
{
    save_apng("art/a.png", false, COUNT_OF(steps));
    write_file("art/b.gif", (struct blob)BYTES(GIF_START GIF_LOOP GIF_DOTS));
    write_text("art/page.html", "<img src='b.gif'>");
    struct daemon *atlasd = daemon_start("art");
    assert_served(atlasd, "a.png#1", spelled(steps[1].shown));
    must_run("cp art/b.gif art/a.png");
    assert_served(atlasd, "a.png#1", spelled("rg"));
    assert_served(atlasd, "a.png", spelled("r."));
    struct picture still = save_sprite("art/a.png", 1, 9, 9);
    assert_served(atlasd, "a.png", still);
    assert_json(durations_of(daemon_manifest(atlasd, "full"), "a"), "absent");

    must_run("atlasd build art --profile half --format pixi,libgdx --out out &&"
             "cmp art/b.gif out/half/pixi/b.gif");
    ck_assert_str_eq(must_run("grep -cx b out/half/libgdx/main.atlas"), "2\n");
}
END_TEST

/* All are 2x2. */
#define TGA(types, palette, bits, descriptor) "\0" types palette "\0\0\0\0\2\0\2\0" bits descriptor
#define NO_PALETTE "\0\0\0\0\0"
#define BMP(start, header, height, bits, compression)                                              \
    "BM\0\0\0\0\0\0\0\0" start "\0\0\0" header "\0\0\0\2\0\0\0" height "\1\0" bits                 \
    "\0" compression "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
#define UPWARD "\2\0\0\0"
#define DOWNWARD "\xfe\xff\xff\xff"
#define UNUSED_ALPHA "\0\0\xff\0\0\xff\0\0\xff\0\0\0\xff\xff\xff\0"

static const struct {
    const char *name;
    struct blob file;
    const char *shown;
} stills[] = {
    { "upward.tga", BYTES(TGA("\0\2", NO_PALETTE, "\40", "\0") UNUSED_ALPHA), "bw/rg" },
    { "mirrored.tga", BYTES(TGA("\0\2", NO_PALETTE, "\40", "\x30") UNUSED_ALPHA), "gr/wb" },
    { "runs.tga", BYTES(TGA("\0\12", NO_PALETTE, "\40", "\x28") "\x82\xff\0\0\x80\0\0\0\xff\xff"),
      "hh/hr" },
    { "short.tga", BYTES(TGA("\0\2", NO_PALETTE, "\20", "\x21") "\0\xfc\xe0\x83\x1f\x80\0\0"),
      "rg/b." },
    { "spare.tga", BYTES(TGA("\0\2", NO_PALETTE, "\20", "\x21") "\0\x7c\xe0\3\x1f\0\xff\x7f"),
      "rg/bw" },
    { "indexed.tga", BYTES(TGA("\1\1", "\5\0\2\0\30", "\10", "\x20") "\0\0\xff\0\xff\0\5\6\6\5"),
      "rg/gr" },
    { "upward.bmp", BYTES(BMP("\x36", "\x28", UPWARD, "\40", "\0") UNUSED_ALPHA), "bw/rg" },
    { "gap.bmp", BYTES(BMP("\x38", "\x28", DOWNWARD, "\40", "\0") "--" UNUSED_ALPHA), "rg/bw" },
    { "masks.bmp",
      BYTES(BMP("\x46", "\x38", DOWNWARD, "\20", "\3") "\0\xf\0\0\xf0\0\0\0\xf\0\0\0\0\xf0\0\0"
                                                       "\0\xff\xf0\xf0\xf\xf0\0\0"),
      "rg/b." },
    { "runs.bmp",
      BYTES(BMP("\x3e", "\x28", UPWARD, "\4", "\2") "\0\0\xff\0\0\xff\0\0"
                                                    "\2\x10\0\0\0\3\x11\0\0\1"),
      "gg/gr" },
#ifdef HAVE_QOI_H
    { "a.qoi", BYTES("qoif\0\0\0\2\0\0\0\2\4\0\xfe\xff\0\0\xc1\xff\0\0\xff\x80\0\0\0\0\0\0\0\1"),
      "rr/rh" },
#endif
};

START_TEST(each_layout_of_a_still_gives_its_picture)
{
    for (int i = 0; i < COUNT_OF(stills); i++)
        write_file(text_of("art/%s", stills[i].name), stills[i].file);
    json_t *manifest = build();
    for (int i = 0; i < COUNT_OF(stills); i++)
        assert_frame(manifest, stills[i].name, spelled(stills[i].shown));
}
END_TEST

START_TEST(a_file_that_is_cut_short_or_past_a_limit_harms_only_itself)
{
    for (int i = 0; i < COUNT_OF(stills); i++)
        write_file(text_of("art/%s", stills[i].name),
                   (struct blob){ stills[i].file.data, stills[i].file.size - 1 });
    write_file("art/cut.gif", (struct blob){ GIF_START GIF_DOTS, sizeof(GIF_START GIF_DOTS) - 2 });
    write_file("art/vast.gif", (struct blob)BYTES("GIF89a\xff\xff\xff\xff\0\0\0" GIF_DOTS));
    save_apng("art/short.png", false, COUNT_OF(steps) + 1);
    save_apng("art/long.png", false, 100000);
    struct picture sound = save_sprite("art/sound.png", 1, 8, 8);

    struct daemon *atlasd = daemon_start("art");
    assert_served(atlasd, "sound.png", sound);
    json_t *manifest = daemon_manifest(atlasd, "full");
    ck_assert_str_eq(frame_names(manifest), "sound.png");
    for (int i = 0; i < COUNT_OF(stills); i++)
        assert_contains(json_text(error_for(manifest, stills[i].name)), "ends early");
    assert_contains(json_text(error_for(manifest, "cut.gif")), "ends early");
    assert_contains(json_text(error_for(manifest, "vast.gif")), "limit");
    assert_contains(json_text(error_for(manifest, "short.png")), "fewer frames");
    assert_contains(json_text(error_for(manifest, "long.png")), "limit");
}
END_TEST

static const struct {
    const char *extension, *art, *format;
} tilesets[] = {
    { "tga", "soft.png", "TGA" },
    { "bmp", "soft.png", "BMP" },
    { "gif", "flat.png", "GIF" },
    { "gif", "holed.png", "PNG" },
};

/* ImageMagick is told the format, and so refuses any other. */
START_TEST(a_tileset_in_any_format_is_rescaled_under_its_name)
{
    const char *extension = tilesets[_i].extension;
    save_sprite("soft.png", 1, 8, 4);
    write_file("flat.png", png_of(spelled("rrrr..../rrrr..../rrrr..../rrrr....")));
    write_file("holed.png", png_of(spelled("r.rrgggg/r.rrgggg/rrrrgggg/rrrrgggg")));
    for (int i = 0; i < 2; i++)
        write_text(i ? "art/p/a.tsx" : "art/o/a.tsx",
                   text_of("<tileset tilewidth='4' tileheight='4'><image source='a.%s'/></tileset>",
                           i ? "png" : extension));
    must_run(text_of("cp %s art/p/a.png && convert art/p/a.png art/o/a.%s &&"
                     "atlasd build art --profile half --format pixi --out out &&"
                     "convert %s:out/half/pixi/o/a.%s PNG32:got.png",
                     tilesets[_i].art, extension, tilesets[_i].format, extension));
    struct picture got = picture_decode(read_file("got.png"));
    ck_assert_int_eq(got.width, 4);
    ck_assert(picture_looks_equal(got, picture_decode(read_file("out/half/pixi/p/a.png"))));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_apng_is_disposed_of_blended_and_timed_as_in_a_browser, 0, 2);
    tcase_add_test(tests, untimed_images_are_one_still_unless_the_gif_loops);
    tcase_add_test(tests, a_preview_leaves_the_animations_name_to_the_art_beside_it);
    tcase_add_test(tests, an_animation_reloads_and_ships_for_a_text_that_names_it);
    tcase_add_test(tests, each_layout_of_a_still_gives_its_picture);
    tcase_add_test(tests, a_file_that_is_cut_short_or_past_a_limit_harms_only_itself);
    tcase_add_loop_test(tests, a_gif_or_webp_gives_the_frames_that_it_was_made_from, 0,
                        COUNT_OF(films));
    tcase_add_loop_test(tests, a_tileset_in_any_format_is_rescaled_under_its_name, 0,
                        COUNT_OF(tilesets));
}
