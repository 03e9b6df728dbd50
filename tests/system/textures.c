/* Which GPU format each page gets, and what is in it, from the real daemon and `atlasd build`. */
#include <stdlib.h>

#include "tests/support/gpu.h"
#include "tests/system/textures_pages.h"
#include "texture/unpack.h"

/* Smooth, as lossy formats need, and unlike any other seed's. */
static struct picture save_shaded(const char *path, int seed, int width, int height, bool is_opaque)
{
    struct picture picture = picture_blank(width, height);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            uint8_t *pixel = pixel_at(picture, x, y);
            for (int channel = 0; channel < 3; channel++)
                pixel[channel] = (seed >> channel & 1) * 150 + 60 * x / width + 40 * y / height;
            pixel[3] = is_opaque ? 255 : 60 + 190 * y / height;
        }
    }
    write_file(path, png_of(picture));
    return picture;
}

static const char *text_at(json_t *object, const char *key)
{
    const char *text = json_string_value(json_at(object, key));
    return text ? text : "absent";
}

static void assert_page(json_t *page, const char *texture, const char *extension)
{
    ck_assert_str_eq(text_at(page, "texture"), texture);
    ck_assert_str_eq(strchr(text_at(page, "url"), '.'), extension);
}

static struct picture decode_plane(struct blob plane, json_t *page)
{
    enum texture texture = (enum texture)(format_of(page) - formats);
    int width = int_at(page, "width"), height = int_at(page, "height");
    if (texture == TEXTURE_PVRTC4) {
        struct picture picture = picture_blank(width, height);
        unpack_pvrtc((const uint8_t *)plane.data, PVRTC_MORTON,
                     &(struct image){ width, height, (size_t)width * 4, picture.pixels });
        return picture;
    }
    size_t size = atlasd_texture_size(texture, width, height, 0);
    return (struct picture){ width, height,
                             keep(gpu_decode(texture, width, height, plane.data, size)) };
}

/* The largest level, with the alpha of an ETC1 pair put back. */
static struct picture decode_page(struct daemon *atlasd, json_t *page)
{
    struct texels texels = texels_fetch(atlasd, page);
    struct picture picture = decode_plane(texels.planes[0], page);
    if (texels.planes[1].data) {
        struct picture alpha = decode_plane(texels.planes[1], page);
        for (int i = 0; i < picture.width * picture.height; i++)
            picture.pixels[4 * i + 3] = alpha.pixels[4 * i];
    }
    return picture;
}

static double mean_error(struct picture a, struct picture b)
{
    ck_assert(a.width == b.width && a.height == b.height);
    double sum = 0;
    for (int i = 0; i < 4 * a.width * a.height; i++)
        sum += abs(a.pixels[i] - b.pixels[i]);
    return sum / (4 * a.width * a.height);
}

START_TEST(decoded_frames_look_like_their_sources_alpha_included)
{
    if (skips_texture(formats[_i].name))
        return;
    struct picture sources[8];
    for (int i = 0; i < COUNT_OF(sources); i++)
        sources[i] = save_shaded(text_of("art/%s/%d.png", i < 4 ? "solid" : "glass", i), i,
                                 21 + 9 * i, 70 - 7 * i, i < 4);
    struct daemon *atlasd = daemon_start("art");
    for (int levels = 0; levels <= 2; levels += 2) {
        const char *profile =
            text_of("full,texture=%s,rotate=yes,mipmaps=%d", formats[_i].name, levels);
        json_t *manifest = daemon_manifest(atlasd, profile);
        for (int i = 0; i < COUNT_OF(sources); i++) {
            const char *name = text_of("%s/%d.png", i < 4 ? "solid" : "glass", i);
            struct picture page = decode_page(atlasd, page_of(manifest, name));
            double error = mean_error(frame_cut(page, frame_of(manifest, name)), sources[i]);
            ck_assert_msg(error < 7, "%s: %s is off by %.1f", profile, name, error);
        }
    }
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_preview_is_a_png_of_the_texels_that_a_game_gets)
{
    if (skips_texture(formats[_i].name))
        return;
    save_shaded("art/solid/a.png", 1, 37, 50, true);
    save_shaded("art/glass/a.png", 2, 70, 21, false);
    struct daemon *atlasd = daemon_start("art");
    const char *profile = text_of("full,texture=%s,mipmaps=1", formats[_i].name);
    json_t *manifest = daemon_manifest(atlasd, profile);
    for (int i = 0; i < 2; i++) {
        json_t *page = page_of(manifest, i ? "glass/a.png" : "solid/a.png");
        ck_assert_str_eq(strchr(text_at(page, "preview"), '.'), ".preview.png");
        struct response response = http_get(atlasd, text_at(page, "preview"));
        ck_assert_int_eq(response.status, 200);
        ck_assert_str_eq(response_header(&response, "Content-Type"), "image/png");
        /* GPUs round differently between a block's ends. */
        ck_assert_double_lt(mean_error(picture_decode(response.body), decode_page(atlasd, page)),
                            0.75);
    }
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_premultiplied_page_has_a_preview_with_straight_alpha)
{
    struct picture glass = picture_blank(1, 1);
    memcpy(glass.pixels, (uint8_t[]){ 255, 0, 255, 128 }, 4);
    write_file("art/a/b.png", png_of(glass));
    struct daemon *atlasd = daemon_start("art");
    json_t *page = page_of(daemon_manifest(atlasd, "full,premultiply=yes"), "a/b.png");
    ck_assert_int_eq(served_page(atlasd, page).pixels[0], 128);
    ck_assert_mem_eq(picture_decode(http_body(atlasd, text_at(page, "preview"))).pixels,
                     glass.pixels, 4);
}
END_TEST

START_TEST(png_pages_and_built_folders_have_no_preview)
{
    save_sprite("art/a/b.png", 1, 20, 20);
    struct daemon *atlasd = daemon_start("art");
    json_t *page = page_of(daemon_manifest(atlasd, "full"), "a/b.png");
    assert_json(json_at(page, "preview"), "absent");
    const char *url = text_at(page, "url");
    const char *preview = text_of("%.*s.preview.png", (int)strcspn(url, "."), url);
    ck_assert_int_eq(http_get(atlasd, preview).status, 404);
    daemon_stop(atlasd);

    must_run("atlasd build art --profile full,texture=etc2 --out out");
    must_run("grep -rq etc2 out && ! grep -r preview out && ! find out | grep preview");
}
END_TEST

/* A GPU's filter mixes each visible texel with those round it. */
static void assert_no_fringe(struct picture level, const uint8_t *colour)
{
    for (int i = 0; i < level.width * level.height; i++) {
        int x = i % level.width, y = i / level.width;
        for (int near = 0; pixel_at(level, x, y)[3] && near < 9; near++) {
            int u = x + near % 3 - 1, v = y + near / 3 - 1;
            if (u >= 0 && v >= 0 && u < level.width && v < level.height)
                ck_assert_msg(memcmp(pixel_at(level, u, v), colour, 3) == 0,
                              "a fringe at %d,%d of %dx%d", u, v, level.width, level.height);
        }
    }
}

START_TEST(colour_is_bled_in_every_mip_level_of_a_file)
{
    static const uint8_t yellow[] = { 250, 220, 40, 255 };
    struct picture ring = picture_blank(120, 120);
    for (int i = 0; i < 120 * 120; i++) {
        int x = i % 120 - 60, y = i / 120 - 60;
        if (x * x + y * y > 35 * 35 && x * x + y * y < 45 * 45)
            memcpy(ring.pixels + 4 * i, yellow, 4);
    }
    write_file("art/ring.png", png_of(ring));
    struct daemon *atlasd = daemon_start("art");
    const char *profile = text_of("full,trim=no,container=pvr,mipmaps=%d", _i);
    json_t *page = page_of(daemon_manifest(atlasd, profile), "ring.png");
    struct blob file = http_body(atlasd, text_at(page, "url"));
    enum { PVR_HEADER_SIZE = 52 };
    struct picture level = { int_at(page, "width"), int_at(page, "height"), NULL };
    for (size_t at = PVR_HEADER_SIZE; at < file.size;) {
        level.pixels = (uint8_t *)file.data + at;
        assert_no_fringe(level, yellow);
        at += (size_t)4 * level.width * level.height;
        level.width = MAX(1, level.width / 2);
        level.height = MAX(1, level.height / 2);
    }
}
END_TEST

START_TEST(a_dab_on_a_large_sprite_is_a_small_patch_with_the_colour_that_it_bleeds)
{
    struct picture picture = picture_blank(400, 400);
    const char *profile = _i ? "full,trim=no,mipmaps=3,texture=etc2" : "full,trim=no,mipmaps=yes";
    uint64_t seed = 5;
    picture_paste(picture, picture_draw(0, 9, 9, 0), 200, 200);
    write_file("art/a.png", png_of(picture));
    struct daemon *atlasd = daemon_start("art");
    json_t *manifest = daemon_manifest(atlasd, profile);
    struct texels held = texels_fetch(atlasd, page_of(manifest, "a.png"));
    struct events *events = events_open(
        atlasd, text_of("/v1/p/%s/events?since=%s", profile, revision_of(manifest)), NULL);
    for (int dab = 1; dab <= 12; dab++) {
        int x = 170 + random_below(&seed, 60), y = 170 + random_below(&seed, 60);
        picture_paste(picture, picture_draw(dab, 3, 3, 0), x, y);
        write_file("art/a.png", png_of(picture));
        json_t *page = page_of(daemon_manifest(atlasd, profile), "a.png");
        json_t *patches = json_at(events_next(events).data, "atlases", "main", "patches");
        ck_assert_uint_eq(json_array_size(patches), 1);
        ck_assert_int_le(number_in(json_array_get(patches, 0), "rect", 2), 128);
        texels_patch(atlasd, &held, page, json_array_get(patches, 0));
        struct texels fresh = texels_fetch(atlasd, page);
        ck_assert_msg(texels_equal(&held, &fresh), "dab %d", dab);
    }
    events_close(events);
}
END_TEST

START_TEST(a_build_is_the_same_on_one_thread_as_on_all)
{
    if (skips_texture(formats[_i].name))
        return;
    for (int i = 0; i < 6; i++)
        save_sprite(text_of("art/a/%d.png", i), i, 20 + 5 * i, 90 - 9 * i);
    save_shaded("art/b/solid.png", 1, 50, 150, true);
    const char *build = text_of("atlasd build art --profile full,texture=%s "
                                "--profile full,texture=%s,mipmaps=yes,rotate=yes",
                                formats[_i].name, formats[_i].name);
    must_run(text_of("%s --out all --store first", build));
    must_run(text_of("taskset -c \"$(taskset -cp $$ | sed 's/.*[ ,-]//')\" "
                     "%s --out one --store second",
                     build));
    must_run("diff -r all one");
}
END_TEST

START_TEST(a_repaint_sends_only_the_blocks_of_that_sprite)
{
    if (skips_texture(formats[_i].name))
        return;
    for (int i = 0; i < 6; i++)
        save_sprite(text_of("art/a/%d.png", i), i, 41, 35);
    struct daemon *atlasd = daemon_start("art");
    const char *profile = text_of("full,texture=%s", formats[_i].name);
    json_t *manifest = daemon_manifest(atlasd, profile);
    struct events *events = events_open(
        atlasd, text_of("/v1/p/%s/events?since=%s", profile, revision_of(manifest)), NULL);
    json_int_t encoded = work_done(atlasd, "encoded");
    save_sprite("art/a/3.png", 99, 41, 35);

    json_t *change = json_at(events_next(events).data, "atlases", "a");
    assert_json(json_at(change, "reload"), "[]");
    ck_assert_uint_eq(json_array_size(json_at(change, "patches")), 1);
    json_t *patch = json_array_get(json_at(change, "patches"), 0);
    json_t *frame = frame_of(manifest, "a/3.png");
    int align = formats[_i].align;
    bool is_pvrtc = strcmp(formats[_i].name, "pvrtc4") == 0;
    for (int axis = 0; axis < 2; axis++) {
        int before = number_in(frame, "rect", axis) - number_in(patch, "rect", axis);
        int extra = number_in(patch, "rect", 2 + axis) - number_in(frame, "rect", 2 + axis);
        ck_assert(before >= 0 && before <= extra && extra < (is_pvrtc ? 14 : 2 + align));
    }
    http_body(atlasd, text_at(patch, "raw"));
    ck_assert_int_le(work_done(atlasd, "encoded") - encoded, json_at(patch, "alpha") ? 2 : 1);
    events_close(events);
    daemon_stop(atlasd);
}
END_TEST

static void assert_frames_start_blocks(json_t *manifest, int count, int margin)
{
    json_t *frames = json_at(manifest, "atlases", "a", "frames");
    ck_assert_uint_eq(json_object_size(frames), count);
    const char *name;
    json_t *frame;
    json_object_foreach (frames, name, frame) {
        int align = alignment_of(page_of(manifest, name));
        ck_assert_msg(number_in(frame, "rect", 0) % align == margin &&
                          number_in(frame, "rect", 1) % align == margin,
                      "%s is at %s", name, json_text(frame));
    }
}

/* Enough of them for every way of packing: animations, many pages, and pages added live. */
START_TEST(crowds_of_sprites_all_start_on_a_block)
{
    enum { BATCH = 60 };
    static const struct {
        const char *profile;
        int margin;
    } cases[] = {
        { "full,texture=astc6x6,max=256,pot=yes,rotate=yes", 1 },
        { "full,texture=bc3,max=203,rotate=yes", 1 },
        { "full,texture=etc1,max=301,square=yes,mipmaps=1", 2 },
        { "full,texture=pvrtc4,max=256", 3 },
    };
    const char *profile = cases[_i].profile;
    if (skips_texture(profile))
        return;
    uint64_t seed = _i + 1;
    must_run("mkdir art");
    struct daemon *atlasd = daemon_start("art");
    for (int batch = 1; batch <= 4; batch++) {
        if (batch == 3)
            daemon_stop(atlasd);
        for (int i = (batch - 1) * BATCH * 3 / 4; i < batch * BATCH; i++) {
            int width = 5 + random_below(&seed, 50);
            save_sprite(text_of("art/a/%c_%d.png", 'a' + i / 10, i), i, width,
                        5 + random_below(&seed, 50));
        }
        if (batch == 3)
            atlasd = daemon_start("art");
        assert_frames_start_blocks(daemon_manifest(atlasd, profile), batch * BATCH,
                                   cases[_i].margin);
    }
    daemon_stop(atlasd);
    must_run(text_of("atlasd build art --profile %s --out out", profile));
    assert_frames_start_blocks(built_manifest(text_of("out/%s/native", profile)), 4 * BATCH,
                               cases[_i].margin);
}
END_TEST

static const struct {
    const char *asked, *with_alpha;
} opaque_formats[] = { { "etc1", "etc1" }, { "rgb565", "rgba4444" }, { "bc1", "bc3" } };

static void assert_alpha_is_kept(struct daemon *atlasd, int row, bool has_alpha)
{
    const char *asked = opaque_formats[row].asked;
    json_t *manifest = daemon_manifest(atlasd, text_of("full,texture=%s", asked));
    for (int is_own = 0; is_own < 2; is_own++) {
        json_t *page = page_of(manifest, is_own ? "a/own.png" : "a/shared.png");
        ck_assert_str_eq(text_at(page, "texture"),
                         has_alpha ? opaque_formats[row].with_alpha : asked);
        json_t *alpha = json_at(page, "alpha");
        ck_assert_int_eq(alpha != NULL, has_alpha && strcmp(asked, "etc1") == 0);
        if (!alpha)
            continue;
        ck_assert_str_eq(text_at(alpha, "url"), text_of("%s@alpha", text_at(page, "url")));
        ck_assert_mem_eq(http_body(atlasd, text_at(alpha, "url")).data, "PKM 10", 6);
    }
}

START_TEST(the_format_follows_transparency_as_it_comes_and_goes)
{
    write_text("art/a/resize.data", "glob=own*:atl=none\n");
    save_shaded("art/a/other.png", 3, 20, 20, true);
    struct daemon *atlasd = daemon_start("art");
    for (int step = 0; step < 3; step++) {
        save_shaded("art/a/shared.png", 1, 30, 20, step != 1);
        save_shaded("art/a/own.png", 2, 30, 20, step != 1);
        assert_alpha_is_kept(atlasd, _i, step == 1);
        daemon_stop(atlasd);
        atlasd = daemon_start("art");
        assert_alpha_is_kept(atlasd, _i, step == 1);
    }
    daemon_stop(atlasd);
}
END_TEST

static struct daemon *serve_marked_art(void)
{
    static const char *const names[] = { "marked/a", "marked/normal", "plain/a", "plain/normal",
                                         "never/a" };
    for (int i = 0; i < COUNT_OF(names); i++)
        save_sprite(text_of("art/%s.png", names[i]), i, 70, 20);
    write_text("art/resize.data", "glob=normal.png:data=yes\n");
    write_text("art/marked/resize.data", "glob=*.png:compression=yes\n");
    write_text("art/never/resize.data", "glob=*.png:compression=no\n");
    return daemon_start("art");
}

START_TEST(android_and_iphone_compress_marked_atlases_on_square_pot_pages)
{
    struct daemon *atlasd = serve_marked_art();
    json_t *manifest = daemon_manifest(atlasd, _i ? "iphone" : "android");
    json_t *pages[] = { page_of(manifest, "marked/a.png"), page_of(manifest, "plain/a.png") };
    assert_page(pages[0], _i ? "pvrtc4" : "etc1", _i ? ".pvr" : ".pkm");
    assert_page(pages[1], "rgba8", ".png");
    for (int i = 0; i < 2; i++) {
        int side = int_at(pages[i], "width");
        ck_assert(side == int_at(pages[i], "height") && (side & (side - 1)) == 0);
    }
    daemon_stop(atlasd);
}
END_TEST

START_TEST(nothing_turns_lossy_unasked_and_data_never_does)
{
    static const struct {
        const char *profile, *marked, *plain;
    } cases[] = {
        { "full", "rgba8", "rgba8" },
        { "full,mipmaps=yes", "rgba8", "rgba8" },
        { "full,compressed=bc3", "bc3", "rgba8" },
        { "full,texture=etc2", "etc2", "etc2" },
        { "full,texture=rgba4444,compressed=astc6x6", "astc6x6", "rgba4444" },
    };
    struct daemon *atlasd = serve_marked_art();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        if (skips_texture(cases[i].profile))
            continue;
        json_t *manifest = daemon_manifest(atlasd, cases[i].profile);
        ck_assert_str_eq(text_at(page_of(manifest, "marked/a.png"), "texture"), cases[i].marked);
        ck_assert_str_eq(text_at(page_of(manifest, "plain/a.png"), "texture"), cases[i].plain);
        ck_assert_str_eq(text_at(page_of(manifest, "never/a.png"), "texture"), "rgba8");
        ck_assert_str_eq(text_at(page_of(manifest, "marked/normal.png"), "texture"), "rgba8");
        ck_assert_str_eq(text_at(page_of(manifest, "plain/normal.png"), "texture"), "rgba8");
    }
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_page_comes_in_the_container_asked_for_or_is_refused_with_those_that_hold_it)
{
    static const struct {
        const char *settings, *extension, *mark;
        int mark_at;
    } held[] = {
        { "etc1", ".pkm", "PKM 10", 0 },
        { "etc1,mipmaps=yes", ".ktx", "KTX 11", 1 },
        { "etc2,container=pkm", ".pkm", "PKM 20", 0 },
        { "astc6x6", ".ktx", "KTX 11", 1 },
        { "bc3,container=pvr", ".pvr", "PVR\3", 0 },
        { "pvrtc4", ".pvr", "PVR\3", 0 },
        { "pvrtc4,container=pvr2", ".pvr", "PVR!", 44 },
        { "rgba4444,container=pvr.ccz", ".pvr.ccz", "CCZ!", 0 },
        { "rgba8,container=ktx", ".ktx", "KTX 11", 1 },
    };
    static const char *const refused[] = { "etc1,container=png", "bc3,container=pkm",
                                           "astc4x4,container=pvr2",
                                           "etc1,container=pkm,mipmaps=1" };
    save_sprite("art/a/a.png", 1, 30, 20);
    struct daemon *atlasd = daemon_start("art");
    for (int i = 0; i < COUNT_OF(held); i++) {
        if (skips_texture(held[i].settings))
            continue;
        json_t *manifest = daemon_manifest(atlasd, text_of("full,texture=%s", held[i].settings));
        const char *url = text_at(page_of(manifest, "a/a.png"), "url");
        ck_assert_str_eq(strchr(url, '.'), held[i].extension);
        ck_assert_mem_eq(http_body(atlasd, url).data + held[i].mark_at, held[i].mark,
                         strlen(held[i].mark));
    }
    for (int i = 0; i < COUNT_OF(refused); i++) {
        if (skips_texture(refused[i]))
            continue;
        struct response response =
            http_get(atlasd, text_of("/v1/p/full,texture=%s/manifest", refused[i]));
        ck_assert_int_eq(response.status, 400);
        assert_contains(response.body.data, "cannot hold");
        assert_contains(response.body.data, "pvr pvr.ccz ktx");
    }
    daemon_stop(atlasd);
}
END_TEST

static void assert_pages_suit_the_device(struct daemon *atlasd, json_t *manifest, int max)
{
    size_t number;
    json_t *page;
    json_array_foreach (json_at(manifest, "atlases", "a", "pages"), number, page) {
        int width = int_at(page, "width"), height = int_at(page, "height");
        ck_assert_msg(width <= max && height <= max && (width | height) >> int_at(page, "mipmaps"),
                      "%s", json_text(page));
        texels_fetch(atlasd, page);
        http_body(atlasd, text_at(page, "url"));
    }
}

START_TEST(a_tiny_max_is_kept_whatever_the_blocks_and_repeating_pictures_fill_their_pages)
{
    static const struct {
        const char *settings;
        int max;
    } cases[] = { { "", 16 },
                  { ",mipmaps=4", 16 },
                  { ",mipmaps=4,pot=yes", 16 },
                  { ",mipmaps=yes", 19 },
                  { ",mipmaps=1", 50 } };
    if (skips_texture(formats[_i].name))
        return;
    write_text("art/a/resize.data", "glob=tile*:wrap=repeat\n");
    save_shaded("art/a/dot.png", 1, 1, 1, false);
    save_shaded("art/a/wide.png", 2, 90, 7, true);
    save_shaded("art/a/tile_0.png", 3, 3, 2, true);
    save_shaded("art/a/tile_1.png", 4, 70, 33, true);
    write_file("art/a/blank.png", png_of(picture_blank(5, 5)));
    struct daemon *atlasd = daemon_start("art");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *profile =
            text_of("full,texture=%s,max=%d%s", formats[_i].name, cases[i].max, cases[i].settings);
        json_t *manifest = daemon_manifest(atlasd, profile);
        assert_no_errors(manifest);
        assert_pages_suit_the_device(atlasd, manifest, cases[i].max);
        for (int tile = 0; tile < 2; tile++) {
            const char *name = text_of("a/tile_%d.png", tile);
            json_t *page = page_of(manifest, name);
            assert_json(json_at(frame_of(manifest, name), "rect"),
                        text_of("[0,0,%d,%d]", int_at(page, "width"), int_at(page, "height")));
        }
    }
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, decoded_frames_look_like_their_sources_alpha_included, 0,
                        FORMAT_COUNT);
    tcase_add_loop_test(tests, a_preview_is_a_png_of_the_texels_that_a_game_gets, 0, FORMAT_COUNT);
    tcase_add_test(tests, a_premultiplied_page_has_a_preview_with_straight_alpha);
    tcase_add_test(tests, png_pages_and_built_folders_have_no_preview);
    tcase_add_loop_test(tests, colour_is_bled_in_every_mip_level_of_a_file, 1, 5);
    tcase_add_loop_test(
        tests, a_dab_on_a_large_sprite_is_a_small_patch_with_the_colour_that_it_bleeds, 0, 2);
    tcase_add_loop_test(tests, a_build_is_the_same_on_one_thread_as_on_all, 0, FORMAT_COUNT);
    tcase_add_loop_test(tests, a_repaint_sends_only_the_blocks_of_that_sprite, 0, FORMAT_COUNT);
    tcase_add_loop_test(tests, crowds_of_sprites_all_start_on_a_block, 0, 4);
    tcase_add_loop_test(tests, the_format_follows_transparency_as_it_comes_and_goes, 0,
                        COUNT_OF(opaque_formats));
    tcase_add_loop_test(tests, android_and_iphone_compress_marked_atlases_on_square_pot_pages, 0,
                        2);
    tcase_add_test(tests, nothing_turns_lossy_unasked_and_data_never_does);
    tcase_add_test(tests,
                   a_page_comes_in_the_container_asked_for_or_is_refused_with_those_that_hold_it);
    tcase_add_loop_test(
        tests, a_tiny_max_is_kept_whatever_the_blocks_and_repeating_pictures_fill_their_pages, 0,
        FORMAT_COUNT);
}
