#include <errno.h>
#include <gif_lib.h>

#include "codec/gif.h"

enum { PALETTE_SIZE = 256, CLEAR = 1 << 24 };

struct palette {
    int32_t colours[PALETTE_SIZE]; /* 0xBBGGRR, or CLEAR. */
    int count;
};

/* Adds the colour if it is new. Gives -1 if there is no room for it. */
static int index_of(struct palette *palette, int32_t colour)
{
    for (int i = 0; i < palette->count; i++)
        if (palette->colours[i] == colour)
            return i;
    if (palette->count == PALETTE_SIZE)
        return -1;
    palette->colours[palette->count] = colour;
    return palette->count++;
}

/* Leaves an index for each pixel at the start of the image's memory, or says that it cannot. */
static bool index_in_place(const struct image *image, struct palette *palette)
{
    uint8_t *indices = image->pixels;
    int index = 0;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const uint8_t *pixel = image_at(image, x, y);
            int32_t colour = pixel[3] ? (int32_t)little_endian(pixel, 3) : CLEAR;
            if (!palette->count || palette->colours[index] != colour)
                index = index_of(palette, colour);
            if (index < 0 || (pixel[3] && pixel[3] < 255))
                return false;
            *indices++ = (uint8_t)index;
        }
    }
    return true;
}

static int append(GifFileType *gif, const GifByteType *data, int size)
{
    return buffer_append(gif->UserData, data, size, &(struct error){ 0 }) ? size : 0;
}

static bool put_image(GifFileType *gif, const struct palette *palette, uint8_t *indices,
                      struct size size)
{
    GifColorType colours[PALETTE_SIZE] = { 0 };
    GraphicsControlBlock control = { .TransparentColor = NO_TRANSPARENT_COLOR };
    for (int i = 0; i < palette->count; i++) {
        int32_t colour = palette->colours[i];
        colours[i] = (GifColorType){ colour & 0xff, colour >> 8 & 0xff, colour >> 16 & 0xff };
        if (colour == CLEAR)
            control.TransparentColor = i;
    }
    GifByteType extension[4];
    int extension_size = (int)EGifGCBToExtension(&control, extension);
    ColorMapObject map = { .ColorCount = PALETTE_SIZE, .BitsPerPixel = 8, .Colors = colours };
    EGifSetGifVersion(gif, true);
    return EGifPutScreenDesc(gif, size.width, size.height, 8, 0, &map) == GIF_OK &&
           EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, extension_size, extension) == GIF_OK &&
           EGifPutImageDesc(gif, 0, 0, size.width, size.height, false, NULL) == GIF_OK &&
           EGifPutLine(gif, indices, size.width * size.height) == GIF_OK;
}

bool encode_gif_if_exact(struct rows rows, struct buffer *out, struct error *err)
{
    struct image image;
    if (!image_of_rows(rows, &image, err))
        return false;
    struct palette palette = { 0 };
    if (!index_in_place(&image, &palette)) {
        image_free(&image);
        return encode_png_portably(rows, out, err);
    }
    int code;
    GifFileType *gif = EGifOpen(out, append, &code);
    bool ok = gif && put_image(gif, &palette, image.pixels, rows.size);
    ok = gif && EGifCloseFile(gif, &code) == GIF_OK && ok;
    image_free(&image);
    return ok || error_set(err, ENOMEM, "the GIF cannot be written");
}
