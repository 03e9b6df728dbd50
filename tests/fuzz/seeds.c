/* The seeds that are not text. */
#include <lcms2.h>
#include <plist/plist.h>
#include <stdio.h>
#include <stdlib.h>
#include <zstd.h>

#include "codec/codec.h"
#include "codec/png_file.h"
#include "protocol/metrics.h"
#include "protocol/texture.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/aseprite.h"

#define PUT_NUMBERS(out, size, ...)                                                                \
    put_numbers(out, size, (const uint32_t[]){ __VA_ARGS__ },                                      \
                sizeof((const uint32_t[]){ __VA_ARGS__ }) / sizeof(uint32_t))

static void put_numbers(struct buffer *out, int size, const uint32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_little(out, numbers[i], size);
}

static void put_noisy_png(struct buffer *out, int width, int height, int colour, int depth)
{
    struct buffer rows = { 0 };
    put_noise(&rows, 60 + depth);
    put_png_draft(out, width, height, colour, depth, buffer_bytes(&rows));
    buffer_free(&rows);
}

static void put_jpeg(struct buffer *out)
{
    uint8_t pixels[64] = { 1, 2, 3, 255, 200 };
    struct error err;
    REQUIRE(encode_jpeg(rows_of_image(&(struct image){ 4, 4, 16, pixels }), out, &err));
}

/* One entry, which says that the picture lies on its side. */
static void put_exif(struct buffer *out)
{
    PUT_NUMBERS(out, 2, 0x4949, 42, 8, 0, 1, 0x112, 3, 1, 0, 6, 0, 0, 0);
}

/* sRGB's primaries with a linear curve, so that it is converted. */
static void put_profile(struct buffer *out)
{
    cmsHPROFILE profile = cmsCreate_sRGBProfile();
    cmsToneCurve *curve = cmsBuildGamma(NULL, 1);
    uint8_t bytes[2048];
    cmsUInt32Number size = sizeof bytes;
    REQUIRE(cmsWriteTag(profile, cmsSigRedTRCTag, curve) &&
            cmsSaveProfileToMem(profile, bytes, &size));
    put(out, bytes, size);
    cmsFreeToneCurve(curve);
    cmsCloseProfile(profile);
}

static void put_segment(struct buffer *out, int code, struct bytes label, struct bytes body)
{
    put_big(out, 0xff00 | code, 2);
    put_big(out, 2 + label.size + body.size, 2);
    put(out, label.data, label.size);
    put(out, body.data, body.size);
}

static void put_riff_chunk(struct buffer *out, const char *type, struct bytes body)
{
    put_text(out, type);
    put_little(out, body.size, 4);
    put(out, body.data, body.size);
    put_little(out, 0, (int)body.size % 2);
}

#define TEXT(text) ((struct bytes){ (const uint8_t *)(text), sizeof(text) - 1 })

static void seed_tagged_jpeg(struct bytes exif, struct bytes profile)
{
    struct buffer plain = { 0 }, out = { 0 };
    put_jpeg(&plain);
    put(&out, plain.data, 2);
    put_segment(&out, 0xe1, TEXT("Exif\0\0"), exif);
    put_segment(&out, 0xe2, TEXT("ICC_PROFILE\0\1\2"), (struct bytes){ profile.data, 100 });
    put_segment(&out, 0xe2, TEXT("ICC_PROFILE\0\2\2"),
                (struct bytes){ profile.data + 100, profile.size - 100 });
    put_segment(&out, 0xfe, TEXT("a "), TEXT("comment"));
    put(&out, plain.data + 2, plain.size - 2);
    seed_save(&out);
    buffer_free(&plain);
}

static void seed_tagged_webp(struct bytes exif, struct bytes profile)
{
    enum { FIRST_CHUNK = 12 };
    uint8_t pixels[64] = { 1, 2, 3, 255, 200 };
    struct buffer plain = { 0 }, body = { 0 }, out = { 0 };
    struct error err;
    REQUIRE(codec_webp.encode(rows_of_image(&(struct image){ 4, 4, 16, pixels }), &plain, &err));
    put_text(&body, "WEBP");
    put_riff_chunk(&body, "VP8X", TEXT("\x38\0\0\0\3\0\0\3\0\0"));
    put_riff_chunk(&body, "ICCP", profile);
    put(&body, plain.data + FIRST_CHUNK, plain.size - FIRST_CHUNK);
    put_riff_chunk(&body, "EXIF", exif);
    put_riff_chunk(&out, "RIFF", buffer_bytes(&body));
    seed_save(&out);
    seed_save(&plain);
    buffer_free(&body);
}

static void seed_metadata(void)
{
    struct buffer exif = { 0 }, profile = { 0 };
    put_exif(&exif);
    put_profile(&profile);
    seed_tagged_jpeg(buffer_bytes(&exif), buffer_bytes(&profile));
    if (codec_webp.encode)
        seed_tagged_webp(buffer_bytes(&exif), buffer_bytes(&profile));
    buffer_free(&exif);
    buffer_free(&profile);
}

void seed_png(void)
{
    static const int kinds[][2] = { { PNG_GREY, 1 },    { PNG_GREY, 8 },       { PNG_RGB, 8 },
                                    { PNG_INDEXED, 4 }, { PNG_GREY_ALPHA, 8 }, { PNG_INDEXED, 8 },
                                    { PNG_RGBA, 8 },    { PNG_RGBA, 16 } };
    for (size_t i = 0; i < ARRAY_LEN(kinds); i++) {
        struct buffer draft = { 0 };
        put_noisy_png(&draft, 19, 6, kinds[i][0], kinds[i][1]);
        struct buffer file = png_from_draft(buffer_bytes(&draft));
        seed_save(&draft);
        seed_save(&file);
    }
    /* The bytes decide the format, so a ".png" may be this. */
    struct buffer jpeg = { 0 };
    put_jpeg(&jpeg);
    seed_save(&jpeg);
    seed_metadata();
}

void seed_small(void)
{
    uint8_t rows[5][1 + 5 * 4] = { { 0 } };
    rows[0][1 + 2 * 4 + 3] = rows[2][1 + 3] = rows[2][1 + 2 * 4 + 3] = 255;
    struct buffer out = { 0 };
    put_text(&out, "=== a.9.png\n");
    put_png_draft(&out, 5, 5, PNG_RGBA, 8, (struct bytes){ (const uint8_t *)rows, sizeof rows });
    seed_save(&out);
}

/* Each of these three is 4x4 and RGBA. */
static void put_pvr2(struct buffer *out)
{
    PUT_NUMBERS(out, 4, 52, 4, 4, 0, 0x12, 64, 32, 0, 0, 0, 0, 0x21525650, 1);
    put_noise(out, 64);
}

static void put_pvr3(struct buffer *out)
{
    put_text(out, "PVR\3");
    PUT_NUMBERS(out, 4, 2, 0x61626772, 0x08080808, 0, 0, 4, 4, 1, 1, 1, 3, 4, 0);
    put_noise(out, 64 + 16 + 4);
}

static void put_ccz(struct buffer *out, bool is_deflated)
{
    struct buffer inner = { 0 };
    put_pvr3(&inner);
    put_text(out, "CCZ!");
    PUT_NUMBERS(out, 4, 0x02000000, 0);
    put_big(out, inner.size, 4);
    if (is_deflated)
        put_deflated(out, buffer_bytes(&inner));
    else
        put(out, inner.data, inner.size);
    buffer_free(&inner);
}

void seed_pvr(void)
{
    struct buffer out = { 0 };
    put_pvr2(&out);
    seed_save(&out);
    put_pvr3(&out);
    seed_save(&out);
    for (int is_deflated = 0; is_deflated < 2; is_deflated++) {
        put_ccz(&out, is_deflated);
        seed_save(&out);
    }
    for (int texture = 0; texture < TEXTURE_COUNT; texture++) {
        PUT_NUMBERS(&out, 1, texture, 9, 6);
        put_noise(&out, 48);
        seed_save(&out);
    }
}

static void seed_picture_pages(void)
{
    struct buffer out = { 0 };
    PUT_NUMBERS(&out, 1, PATH_PNG, TEXTURE_RGBA8, 0, 3, 3);
    put_noisy_png(&out, 4, 4, PNG_INDEXED, 8);
    seed_save(&out);

    PUT_NUMBERS(&out, 1, PATH_JPEG, TEXTURE_RGBA8, 0, 3, 3);
    put_jpeg(&out);
    seed_save(&out);

    uint8_t pixels[64] = { 1, 2, 3 }, packed[128];
    PUT_NUMBERS(&out, 1, PATH_RAW, TEXTURE_RGBA8, 0, 3, 3);
    put(&out, packed, ZSTD_compress(packed, sizeof packed, pixels, sizeof pixels, 1));
    seed_save(&out);
}

void seed_containers(void)
{
    struct buffer out = { 0 };
    PUT_NUMBERS(&out, 1, PATH_KTX, TEXTURE_RGBA8, 0, 3, 3);
    put_pvr2(&out);
    seed_save(&out);
    PUT_NUMBERS(&out, 1, PATH_KTX, TEXTURE_RGBA8, 2, 3, 3);
    put_pvr3(&out);
    seed_save(&out);
    PUT_NUMBERS(&out, 1, PATH_KTX, TEXTURE_RGBA8, 0, 3, 3);
    put_ccz(&out, true);
    seed_save(&out);

    PUT_NUMBERS(&out, 1, PATH_PKM_ALPHA, TEXTURE_ETC1, 0, 3, 3);
    put(&out, "PKM 10\0\0\0\4\0\4\0\4\0\4", 16);
    put_noise(&out, 8);
    seed_save(&out);

    PUT_NUMBERS(&out, 1, PATH_KTX, TEXTURE_RGB565, 0, 2, 1);
    put_text(&out, "\xABKTX 11\xBB\r\n\x1A\n\1\2\3\4");
    PUT_NUMBERS(&out, 4, 0x8363, 2, 0x1907, 0x1907, 0x1907, 3, 2, 0, 0, 1, 1, 0, 16);
    put_noise(&out, 16);
    seed_save(&out);
    seed_picture_pages();
    seed_webp_and_avif_pages();
}

static void put_metrics(struct buffer *out)
{
    enum { ONE = 0x3f800000, EIGHT = 0x41000000 }; /* As floats. */
    PUT_NUMBERS(out, 4, METRICS_SIGNATURE, 2, 1, 0, EIGHT, EIGHT, ONE, ONE);
    PUT_NUMBERS(out, 4, 'A', 0, 0, 0x40002, 0, 0, EIGHT);
    PUT_NUMBERS(out, 4, 'B', 0, 2, 0x40002, ONE, ONE, EIGHT);
    PUT_NUMBERS(out, 4, 'A', 'B', ONE);
}

/* A script in which the game gets a font, whose page it also takes as a picture. */
static void seed_font_script(struct buffer *page)
{
    struct buffer metrics = { 0 }, out = { 0 };
    put_metrics(&metrics);
    char manifest[512];
    snprintf(manifest, sizeof manifest,
             "{\"revision\":\"r-1\",\"atlases\":{},\"files\":{"
             "\"t\":{\"url\":\"/t\",\"bytes\":1,"
             "\"font\":{\"url\":\"/m\",\"bytes\":%zu,\"pages\":[\"v.png\"]}},"
             "\"v.png\":{\"url\":\"/v.png\",\"bytes\":%zu}}}",
             metrics.size, page->size);
    put_text(&out, "-\n%g t\n%a ");
    put_text(&out, manifest);
    put_text(&out, "\n%a ");
    put(&out, metrics.data, metrics.size);
    put_text(&out, "\n%g v\n%a ");
    put(&out, page->data, page->size);
    put_text(&out, "\n%g\n%g");
    seed_save(&out);
    buffer_free(&metrics);
    buffer_free(page);
}

void seed_replies(void)
{
    struct buffer draft = { 0 }, jpeg = { 0 };
    put_noisy_png(&draft, 4, 4, PNG_RGBA, 8);
    struct buffer png = png_from_draft(buffer_bytes(&draft));
    put_jpeg(&jpeg);
    seed_font_script(&png);
    seed_font_script(&jpeg);
    buffer_free(&draft);
}

static void add_aseprite_layers(struct ase_file *file, const uint8_t *pixels, int blend)
{
    ase_palette(file, pixels, 4);
    ase_tileset(file, pixels, 2, 3);
    ase_layer(file, (struct ase_layer){ .is_background = true });
    ase_layer(file, (struct ase_layer){ .is_group = true, .fade = 40, .blend = 1 });
    ase_layer(file, (struct ase_layer){ .level = 1, .blend = blend, .fade = 9 });
    ase_layer(file, (struct ase_layer){ .is_tilemap = true });
}

void seed_aseprite(void)
{
    enum { BLEND_MODES = 19 };
    static const uint32_t tiles[] = { 1, 2 | ASE_FLIP_X, 1 | ASE_FLIP_Y, 2 | ASE_FLIP_DIAGONAL };
    struct buffer noise = { 0 }, out = { 0 };
    put_noise(&noise, 64);
    for (int i = 0; i < BLEND_MODES; i++) {
        struct ase_file file = ase_begin(6, 5, 8 << i % 3, ASE_LAYER_OPACITY | (i & 2));
        ase_frame(&file, 100);
        add_aseprite_layers(&file, noise.data, i);
        ase_tags(&file, (struct ase_tag[]){ { "run", 0, 1, 2 }, { "run", 1, 1, 1 } }, 2);
        ase_slice(&file, (struct ase_slice){ .bounds = { 1, 1, 4, 4 },
                                             .centre = (int[]){ 1, 1, 2, 2 },
                                             .pivot = (int[]){ 2, 3 } });
        ase_cel(&file, (struct ase_cel){ .width = 4, .height = 4, .pixels = noise.data });
        ase_cel(&file,
                (struct ase_cel){
                    .layer = 2, .x = -1, .width = 3, .height = 3, .pixels = noise.data + 9 });
        ase_cel(&file, (struct ase_cel){ .layer = 3, .width = 2, .height = 2, .tiles = tiles });
        ase_frame(&file, 50);
        ase_cel(&file, (struct ase_cel){ .layer = 2, .z = -2 });
        put_text(&out, "=== a.aseprite\n");
        put(&out, file.data, file.size);
        free(file.data);
        seed_save(&out);
    }
    buffer_free(&noise);
}

static void put_block_header(struct buffer *out, int type, size_t size)
{
    put_little(out, type, 1);
    put_little(out, size, 4);
}

void seed_fonts(void)
{
    struct buffer out = { 0 };
    put_text(&out, "=== a.fnt\nBMF\3");
    put_block_header(&out, 1, 16);
    PUT_NUMBERS(&out, 1, 12, 0, 0, 0, 100, 0, 1, 1, 1, 1, 1, 2, 2, 0, 'A', 0);
    put_block_header(&out, 2, 15);
    PUT_NUMBERS(&out, 1, 14, 0, 11, 0, 32, 0, 32, 0, 1, 0, 0, 0, 0, 0, 0);
    put_block_header(&out, 3, 6);
    put(&out, "a.png", 6);
    put_block_header(&out, 4, 40);
    PUT_NUMBERS(&out, 2, 'A', 0, 1, 1, 8, 10, 0, 2, 9, 15 << 8);
    PUT_NUMBERS(&out, 2, 'B', 0, 12, 1, 7, 10, 0xffff, 2, 8, 15 << 8);
    put_block_header(&out, 5, 10);
    PUT_NUMBERS(&out, 2, 'A', 0, 'B', 0, 0xfffe);
    seed_save(&out);
}

/* A binary property list, over a PVR. */
void seed_sheets(void)
{
    static const char xml[] =
        "<plist><dict><key>frames</key><dict><key>a.png</key><dict>"
        "<key>textureRect</key><string>{{0,1},{3,2}}</string><key>textureRotated</key><true/>"
        "<key>offsetX</key><real>0.5</real><key>originalWidth</key><integer>4</integer>"
        "<key>aliases</key><array><string>\xc3\xa9.png</string></array></dict></dict>"
        "<key>metadata</key><dict><key>textureFileName</key><string>a.pvr</string></dict>"
        "</dict></plist>";
    plist_t root = NULL;
    char *binary = NULL;
    uint32_t size = 0;
    plist_from_xml(xml, sizeof xml - 1, &root);
    plist_to_bin(root, &binary, &size);
    REQUIRE(binary);
    struct buffer out = { 0 };
    put_text(&out, "=== a.plist\n");
    put(&out, binary, size);
    put_text(&out, "\n=== a.pvr\n");
    put_pvr3(&out);
    seed_save(&out);
    free(binary);
    plist_free(root);
}
