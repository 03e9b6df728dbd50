/* GIF, APNG, animated WebP, BMP, TGA and QOI. */
#include "codec/decode.h"
#include "codec/png_chunks.h"
#include "tests/fuzz/fuzz.h"

#define TEXT(text) ((struct bytes){ (const uint8_t *)(text), sizeof(text) - 1 })

struct tally {
    struct size size;
    uint32_t frames;
};

static bool count_frame(void *context, const struct image *picture, int milliseconds,
                        struct error *err)
{
    (void)err;
    struct tally *tally = context;
    REQUIRE(size_equal(tally->size, (struct size){ picture->width, picture->height }));
    REQUIRE(milliseconds > 0);
    tally->frames++;
    return true;
}

static void read_as_probed(struct bytes file)
{
    struct image_info info;
    struct image image;
    struct error err;
    if (!image_probe(file, &info, &err))
        return;
    if (image_decode_as_seen(file, false, &image, &err)) {
        REQUIRE(size_equal(info.size, (struct size){ image.width, image.height }));
        touch(image.pixels, image.stride * image.height);
        image_free(&image);
    }
    struct tally tally = { info.size, 0 };
    if (info.frame_count && image_play(file, false, &(struct viewer){ count_frame, &tally }, &err))
        REQUIRE(tally.frames <= info.frame_count);
}

/* An APNG is tried as a draft too, so that its checksums do not stand in the way. */
void fuzz_pictures(struct bytes input)
{
    read_as_probed(input);
    if (png_file_recognise(input)) {
        struct buffer file = png_from_draft(input);
        read_as_probed(buffer_bytes(&file));
        buffer_free(&file);
    }
}

static void put_png_chunk(struct buffer *out, const char *type, struct buffer *body)
{
    REQUIRE(png_put_chunk(out, type, buffer_bytes(body), &(struct error){ 0 }));
    buffer_free(body);
}

static void seed_apng(void)
{
    struct buffer out = { 0 }, body = { 0 };
    REQUIRE(png_put_header(&out, (struct size){ 1, 1 }, PNG_RGBA, &(struct error){ 0 }));
    put(&body, "\0\0\0\3\0\0\0\0", 8);
    put_png_chunk(&out, "acTL", &body);
    for (uint32_t i = 0, sequence = 0; i < 3; i++) {
        const uint32_t numbers[] = { sequence++, 1, 1, 0, 0, 5 << 16 };
        for (size_t j = 0; j < ARRAY_LEN(numbers); j++)
            put_big(&body, numbers[j], 4);
        put_big(&body, i << 8 | 1, 2);
        put_png_chunk(&out, "fcTL", &body);
        if (i)
            put_big(&body, sequence++, 4);
        put_deflated(&body, TEXT("\0abcd"));
        put_png_chunk(&out, i ? "fdAT" : "IDAT", &body);
    }
    put(&body, "", 1);
    body.size = 0;
    put_png_chunk(&out, "IEND", &body);
    seed_save(&out);
}

static void seed_animated_webp(struct rows rows)
{
    enum { FIRST_CHUNK = 12, FRAME_HEADER = 16 };
    static const char start[] = "WEBPVP8X\12\0\0\0\22\0\0\0\7\0\0\7\0\0ANIM\6\0\0\0\0\0\0\0\0\0";
    struct buffer still = { 0 }, out = { 0 };
    REQUIRE(codec_webp.encode(rows, &still, &(struct error){ 0 }));
    size_t coded = still.size - FIRST_CHUNK;
    put_text(&out, "RIFF");
    put_little(&out, sizeof start - 1 + 2 * (8 + FRAME_HEADER + coded), 4);
    put(&out, start, sizeof start - 1);
    for (uint8_t i = 0; i < 2; i++) {
        put_text(&out, "ANMF");
        put_little(&out, FRAME_HEADER + coded, 4);
        put(&out, (uint8_t[FRAME_HEADER]){ i, [6] = 3, [9] = 3, [12] = 50, [15] = !i },
            FRAME_HEADER);
        put(&out, still.data + FIRST_CHUNK, coded);
    }
    buffer_free(&still);
    seed_save(&out);
}

void seed_pictures(void)
{
    const struct codec writers[] = { codec_gif, codec_bmp, codec_tga, codec_qoi };
    const struct bytes others[] = {
        TEXT("GIF89a\2\0\1\0\x80\0\0abcdef!\xff\13NETSCAPE2.0\3\1\0\0\0!\xf9\4\15\5\0\1\0"
             ",\0\0\0\0\1\0\1\0\0\2\2\x44\1\0!\xf9\4\10\5\0\0\0,\1\0\0\0\1\0\1\0\x40\2\2\x4c\1\0;"),
        TEXT("\0\1\11\5\0\2\0\20\0\0\0\0\2\0\2\0\10\x30wxyz\x82\5\0\6"),
        TEXT("BM\0\0\0\0\0\0\0\0\x3e\0\0\0\x28\0\0\0\4\0\0\0\3\0\0\0\1\0\4\0\2\0\0\0"
             "--------------------rgb-RGB-\2\x10\0\0\0\3\x11\0\0\2\1\1\0\1"),
    };
    uint8_t pixels[64] = { 1, 2, 3, 255, 200 };
    struct image image = { 4, 4, 16, pixels };
    struct buffer out = { 0 };
    for (size_t i = 0; i < ARRAY_LEN(writers); i++) {
        REQUIRE(writers[i].encode(rows_of_image(&image), &out, &(struct error){ 0 }));
        seed_save(&out);
    }
    for (size_t i = 0; i < ARRAY_LEN(others); i++) {
        put(&out, others[i].data, others[i].size);
        seed_save(&out);
    }
    seed_apng();
    seed_animated_webp(rows_of_image(&image));
}
