/* Krita's and OpenRaster's files. An input is a zip, or a draft of one: its parts, each after a
 * line such as "=== stack.xml", so that a mutation gets past the checksums. */
#include <lzf.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/path.h"
#include "codec/png_file.h"
#include "source/source.h"
#include "tests/fuzz/fuzz.h"

#define PART_MARK "\n=== "

/* What a part's own header and its row in the directory share. */
static void put_description(struct buffer *out, struct bytes name, struct bytes content)
{
    put(out, (uint8_t[10]){ 10 }, 10);
    put_little(out, (uint32_t)crc32(0, content.data, (unsigned)content.size), 4);
    put_little(out, content.size, 4);
    put_little(out, content.size, 4);
    put_little(out, name.size, 4);
}

static struct buffer zip_of(struct bytes draft)
{
    struct buffer zip = { 0 }, directory = { 0 };
    uint32_t count = 0;
    for (; draft.size; count++) {
        struct bytes rest = take_until(&draft, PART_MARK);
        struct buffer name = copy_of(take_until(&rest, "\n"));
        bool is_png = path_has_extension((char *)name.data, ".png");
        struct buffer content = is_png ? png_from_draft(rest) : copy_of(rest);
        put(&directory, "PK\1\2\0\0", 6);
        put_description(&directory, buffer_bytes(&name), buffer_bytes(&content));
        put(&directory, (uint8_t[10]){ 0 }, 10);
        put_little(&directory, zip.size, 4);
        put(&directory, name.data, name.size);
        put_text(&zip, "PK\3\4");
        put_description(&zip, buffer_bytes(&name), buffer_bytes(&content));
        put(&zip, name.data, name.size);
        put(&zip, content.data, content.size);
        buffer_free(&content);
        buffer_free(&name);
    }
    size_t start = zip.size;
    put(&zip, directory.data, directory.size);
    put(&zip, "PK\5\6\0\0\0\0", 8);
    put_little(&zip, count << 16 | count, 4);
    put_little(&zip, directory.size, 4);
    put_little(&zip, start, 4);
    put_little(&zip, 0, 2);
    buffer_free(&directory);
    return zip;
}

static void render_each_way(const struct source_kind *kind, struct bytes input)
{
    bool is_zip = input.size && input.data[0] == 'P';
    struct buffer zip = is_zip ? copy_of(input) : zip_of(input);
    struct facts facts = { .kind = kind };
    struct source_input source = { .name = "a", .bytes = buffer_bytes(&zip), .facts = &facts };
    struct error err = { 0 };
    bool is_read = kind->inspect(source.name, source.bytes, &facts, &err);
    REQUIRE(is_read || err.message[0]);
    for (int layers = LAYERS_FLAT; is_read && layers <= LAYERS_ALL; layers++) {
        struct order order = { .factor = { 1, 1 }, .trim = true, .layers = layers };
        struct product product = { 0 };
        err = (struct error){ 0 };
        REQUIRE(kind->render(&source, &order, 1, &product, &err) || err.message[0]);
        for (size_t i = 0; i < product.count; i++)
            REQUIRE(size_equal(product.parts[i].source_size, facts.size));
        product_free(&product);
    }
    json_decref(facts.details);
    buffer_free(&zip);
}

void fuzz_krita(struct bytes input)
{
    render_each_way(&source_krita, input);
}

void fuzz_openraster(struct bytes input)
{
    render_each_way(&source_openraster, input);
}

static void put_picture(struct buffer *out, const char *heading)
{
    put_text(out, heading);
    put_png_draft(out, 9, 7, PNG_RGBA, 8, (struct bytes){ (const uint8_t *)"\0\1\2\3\4", 5 });
}

static void save_both_ways(struct buffer *draft)
{
    put_picture(draft, PART_MARK "mergedimage.png\n");
    struct buffer zip = zip_of(buffer_bytes(draft));
    seed_save(&zip);
    seed_save(draft);
}

static void put_tiles(struct buffer *out, const char *heading, int pixel_size)
{
    static uint8_t planes[64 * 64 * 16];
    uint8_t packed[1024];
    memset(planes, 0x3b, sizeof planes);
    unsigned size = lzf_compress(planes, 64 * 64 * pixel_size, packed, sizeof packed);
    char *header = xformat("%sVERSION 2\nTILEWIDTH 64\nTILEHEIGHT 64\nPIXELSIZE %d\nDATA 1\n"
                           "0,0,LZF,%u\n\1",
                           heading, pixel_size, size + 1);
    put_text(out, header);
    put(out, packed, size);
    free(header);
}

void seed_krita(void)
{
    static const struct {
        const char *name;
        int pixel_size;
    } spaces[] = { { "RGBA", 4 }, { "RGBAF16", 8 }, { "GRAYAU16", 4 }, { "CMYK", 5 } };
    for (size_t i = 0; i < ARRAY_LEN(spaces); i++) {
        struct buffer out = { 0 };
        char *outline = xformat(
            "maindoc.xml\n<DOC><IMAGE width='9' height='7' colorspacename='RGBA'><layers>"
            "<layer nodetype='grouplayer' name='g' passthrough='1' opacity='99'><layers>"
            "<layer nodetype='paintlayer' name='a' filename='layer1' colorspacename='%s' x='2'"
            " compositeop='multiply' channelflags='1110'/>"
            "<layer nodetype='paintlayer' name='b' filename='layer1' colorspacename='%s' y='-60'>"
            "<masks><mask nodetype='transparencymask' filename='mask1' x='3'/></masks></layer>"
            "</layers></layer></layers></IMAGE></DOC>",
            spaces[i].name, spaces[i].name);
        put_text(&out, outline);
        free(outline);
        put_tiles(&out, PART_MARK "a/layers/layer1\n", spaces[i].pixel_size);
        put_text(&out, PART_MARK "a/layers/layer1.defaultpixel\nabcd");
        put_tiles(&out, PART_MARK "a/layers/mask1.pixelselection\n", 1);
        save_both_ways(&out);
    }
}

void seed_openraster(void)
{
    struct buffer out = { 0 };
    put_text(&out,
             "stack.xml\n<image w='9' h='7'><stack><stack name='g' opacity='0.5'>"
             "<stack isolation='auto'><layer src='a.png' composite-op='svg:src-atop'/></stack>"
             "<layer name='b' src='a.png' x='-3' y='2' visibility='visible'/>"
             "</stack></stack></image>");
    put_picture(&out, PART_MARK "a.png\n");
    save_both_ways(&out);
}
