/* Files of pixels: the daemon's codecs and PVR, and the pages that the client downloads. */
#include <stdlib.h>
#include <string.h>

#include "client/decode/texels.h"
#include "codec/decode.h"
#include "codec/png_file.h"
#include "source/sheet/pvr.h"
#include "source/source.h"
#include "tests/fuzz/fuzz.h"
#include "texture/unpack.h"

static void compare_with_libpng(const struct kernels *kernels, const struct png_file *png)
{
    struct image fast, reference;
    struct error err;
    if (!png_decode_fast(kernels, png, &fast))
        return;
    /* libdeflate takes a few codes and distances that zlib calls invalid. The stream's checksum
     * has then vouched for the rows. */
    if (png_decode_any(png, &reference, &err))
        REQUIRE(rect_is_empty(image_difference(&fast, &reference)));
    else if (!strstr(err.message, "IDAT: invalid"))
        fuzz_fail(err.message, __FILE__, __LINE__);
    image_free(&reference);
    image_free(&fast);
}

static void decode_as_probed(struct bytes file)
{
    struct image_info info;
    struct image image, bare;
    struct error err;
    if (!image_probe(file, &info, &err) || !image_decode_as_seen(file, false, &image, &err))
        return;
    REQUIRE(size_equal(info.size, (struct size){ image.width, image.height }));
    image_free(&image);

    /* Leaving out the metadata changes no stored value. */
    struct buffer stripped = { 0 };
    if (info.codec->strip && info.codec->strip(file, &stripped, &err) &&
        image_decode(file, &image, &err)) {
        if (image_decode(buffer_bytes(&stripped), &bare, &err))
            REQUIRE(rect_is_empty(image_difference(&image, &bare)));
        image_free(&bare);
        image_free(&image);
    }
    buffer_free(&stripped);
}

void fuzz_png(struct bytes input)
{
    struct buffer file = png_from_draft(input);
    struct png_file png;
    struct error err;
    if (png_file_parse(buffer_bytes(&file), &png, &err)) {
        compare_with_libpng(kernels_for_this_cpu(), &png);
        compare_with_libpng(&kernels_portable, &png);
        decode_as_probed(buffer_bytes(&file));
    }
    decode_as_probed(input);
    buffer_free(&file);
}

/* A format, two sides and then texels, which repeat. */
static void unpack(struct bytes input)
{
    enum texture texture = take_byte(&input) % TEXTURE_COUNT;
    /* libastcenc asserts on some blocks, but atlasd hands it only those that it encoded. */
    if (texture >= TEXTURE_ASTC4X4 && texture <= TEXTURE_ASTC8X8)
        return;
    struct size size;
    size.width = take_byte(&input) % 32 + 1;
    size.height = take_byte(&input) % 32 + 1;
    if (texture == TEXTURE_PVRTC4)
        size.width = size.height = 1 << size.width % 6;
    size_t count = atlasd_texture_size(texture, size.width, size.height, 0);
    uint8_t *texels = xcalloc(count, 1);
    fill_by_repeating(texels, count, input);
    struct image image;
    struct error err;
    if (unpack_level(texture, texels, size, &image, &err)) {
        touch(image_at(&image, size.width - 1, size.height - 1), 4);
        image_free(&image);
    }
    free(texels);
}

void fuzz_pvr(struct bytes input)
{
    if (input.size && input.data[0] < TEXTURE_COUNT)
        unpack(input);
    struct facts facts = { .kind = &source_pvr };
    struct image image;
    struct error err;
    bool is_premultiplied;
    inflates_anything = true;
    REQUIRE(source_pvr.inspect("a.pvr", input, &facts, &err));
    if (pvr_decode(input, &image, &is_premultiplied, &err)) {
        REQUIRE(facts.kind == &source_pvr);
        touch(image.pixels, image.stride * image.height);
        image_free(&image);
    }
}

/* What the manifest says (extension, format, mip levels and two sides), and then the file. */
void fuzz_containers(struct bytes input)
{
    static const char paths[][12] = {
        [PATH_KTX] = "a.ktx",
        [PATH_PNG] = "a.png",
        [PATH_JPEG] = "a.jpg",
        [PATH_RAW] = "a.raw",
        [PATH_PKM_ALPHA] = "a.pkm@alpha",
        [PATH_WEBP] = "a.webp",
        [PATH_AVIF] = "a.avif",
    };
    const char *path = paths[take_byte(&input) % ARRAY_LEN(paths)];
    struct wire_page page = { .texture = atlasd_textures[take_byte(&input) % TEXTURE_COUNT].name };
    page.mip_levels = take_byte(&input) % (TEXTURE_MAX_MIP_LEVELS + 1);
    page.width = take_byte(&input) + 1;
    page.height = take_byte(&input) + 1;
    page.premultiplied = input.size % 2;
    struct shape shape;
    if (atlasd_shape_of_page(&page, &shape) || input.size > atlasd_texels_limit(path, &shape))
        return;

    /* With no NUL after it, as the client gets it. */
    struct buffer file = path == paths[PATH_PNG] ? png_from_draft(input) : copy_of(input);
    uint8_t *body = memcpy(xcalloc(file.size, 1), file.data, file.size);
    struct decoder decoder = { 0 };
    void *plane = malloc(atlasd_shape_plane_size(&shape));
    if (plane && !atlasd_texels_decode(&decoder, path, body, file.size, &shape, plane))
        touch(plane, atlasd_shape_plane_size(&shape));
    free(plane);
    atlasd_decoder_free(&decoder);
    free(body);
    buffer_free(&file);
}
