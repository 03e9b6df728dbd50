/* GIF as a codec. giflib gives the images one at a time, so only one is ever in memory. */
#include "codec/gif.h"

#include <errno.h>
#include <gif_lib.h>
#include <string.h>

#include "codec/canvas.h"

enum {
    MAX_IMAGES = 65536,
    MAX_PIXELS_READ = 1 << 30,
    LZW_MAX_RATIO = 4096, /* Pixels to a byte. */
    MILLISECONDS_A_TICK = 10,
};

struct reader {
    GifFileType *gif;
    struct bytes unread;
    bool ran_out;
    bool loops;       /* It has Netscape's extension. */
    bool has_control; /* The image at hand has. */
    GraphicsControlBlock control;
};

/* What shows without decoding. An image with no control block has no time of its own, and is a part
 * of the next frame; but in a looping file where none has one, each is a frame. */
struct survey {
    struct size size;
    int image_count, frame_count;
};

static bool recognises(struct bytes file)
{
    return file.size >= 4 && memcmp(file.data, "GIF8", 4) == 0;
}

static int feed(GifFileType *gif, GifByteType *to, int wanted)
{
    struct reader *reader = gif->UserData;
    size_t size = MIN((size_t)wanted, reader->unread.size);
    memcpy(to, reader->unread.data, size);
    reader->unread = (struct bytes){ reader->unread.data + size, reader->unread.size - size };
    reader->ran_out |= size < (size_t)wanted;
    return (int)size;
}

static bool fail(const struct reader *reader, int code, struct error *err)
{
    if (reader->ran_out)
        return error_set(err, 0, "the GIF ends early");
    const char *cause = GifErrorString(code);
    return error_set(err, code == D_GIF_ERR_NOT_ENOUGH_MEM ? ENOMEM : 0, "the GIF is damaged: %s",
                     cause ? cause : "a block is invalid");
}

static bool check(const struct reader *reader, int result, struct error *err)
{
    return result == GIF_OK || fail(reader, reader->gif->Error, err);
}

static bool reader_open(struct reader *reader, struct bytes file, struct error *err)
{
    int code = 0;
    *reader = (struct reader){ .unread = file };
    reader->gif = DGifOpen(reader, feed, &code);
    return reader->gif || fail(reader, code, err);
}

static void reader_close(struct reader *reader)
{
    if (reader->gif)
        DGifCloseFile(reader->gif, NULL);
}

/* A block's first byte is its size. */
static bool read_extension(struct reader *reader, struct error *err)
{
    static const char netscape[] = "\13NETSCAPE2.0";
    int code;
    GifByteType *block;
    if (!check(reader, DGifGetExtension(reader->gif, &code, &block), err))
        return false;
    if (block && code == GRAPHICS_EXT_FUNC_CODE)
        reader->has_control = DGifExtensionToGCB(block[0], block + 1, &reader->control) == GIF_OK;
    if (block && code == APPLICATION_EXT_FUNC_CODE)
        reader->loops |= memcmp(block, netscape, sizeof netscape - 1) == 0;
    while (block)
        if (!check(reader, DGifGetExtensionNext(reader->gif, &block), err))
            return false;
    return true;
}

/* Reads up to the next image's pixels, or to the end of the file. */
static bool next_image(struct reader *reader, bool *is_found, struct error *err)
{
    reader->has_control = false;
    reader->control = (GraphicsControlBlock){ .TransparentColor = NO_TRANSPARENT_COLOR };
    GifRecordType type;
    do {
        if (!check(reader, DGifGetRecordType(reader->gif, &type), err) ||
            (type == EXTENSION_RECORD_TYPE && !read_extension(reader, err)))
            return false;
    } while (type == EXTENSION_RECORD_TYPE);
    *is_found = type == IMAGE_DESC_RECORD_TYPE;
    return !*is_found || check(reader, DGifGetImageDesc(reader->gif), err);
}

static struct rect place_of(const struct reader *reader)
{
    const GifImageDesc *image = &reader->gif->Image;
    return (struct rect){ image->Left, image->Top, image->Width, image->Height };
}

static bool skip_pixels(struct reader *reader, struct error *err)
{
    struct rect place = place_of(reader);
    size_t unread = reader->unread.size;
    GifByteType *block;
    do {
        if (!check(reader, DGifGetCodeNext(reader->gif, &block), err))
            return false;
    } while (block);
    return (size_t)place.width * place.height / LZW_MAX_RATIO <= unread - reader->unread.size ||
           error_set(err, 0, "the GIF has too little data for %dx%d pixels", place.width,
                     place.height);
}

static bool survey_images(struct reader *reader, struct survey *survey, struct error *err)
{
    *survey = (struct survey){ .size = { reader->gif->SWidth, reader->gif->SHeight } };
    int64_t pixels = 0;
    bool is_found, ends_with_control = false;
    while (next_image(reader, &is_found, err)) {
        if (!is_found) {
            bool is_untimed = reader->loops && !survey->frame_count;
            survey->frame_count += is_untimed ? survey->image_count : !ends_with_control;
            return survey->image_count || error_set(err, 0, "the GIF has no picture");
        }
        struct rect place = place_of(reader);
        /* Browsers let the first image enlarge a screen that is too small for it. */
        if (!survey->image_count)
            survey->size = (struct size){ MAX(survey->size.width, place.x + place.width),
                                          MAX(survey->size.height, place.y + place.height) };
        if (++survey->image_count > MAX_IMAGES)
            return error_set(err, 0, "the GIF has more than the limit of %d images", MAX_IMAGES);
        pixels += (int64_t)place.width * place.height;
        if (pixels > MAX_PIXELS_READ)
            return error_set(err, 0,
                             "the GIF's images add up to more than the limit of %d megapixels",
                             MAX_PIXELS_READ >> 20);
        ends_with_control = reader->has_control;
        survey->frame_count += reader->has_control;
        if (!image_check_size(place.width, place.height, err) || !skip_pixels(reader, err))
            return false;
    }
    return false;
}

static bool survey_file(struct bytes file, struct survey *survey, struct error *err)
{
    struct reader reader;
    bool ok = reader_open(&reader, file, err) && survey_images(&reader, survey, err);
    reader_close(&reader);
    if (ok && !size_area(survey->size))
        return error_set(err, 0, "the GIF has a width or height of 0");
    return ok && image_check_size(survey->size.width, survey->size.height, err);
}

static bool probe(struct bytes file, struct image_info *info, struct error *err)
{
    struct survey survey;
    if (!survey_file(file, &survey, err))
        return false;
    *info = (struct image_info){ .size = survey.size,
                                 .frame_count = survey.frame_count > 1 ? survey.frame_count : 0 };
    return true;
}

/* The indices are read into the row's last quarter, which its colours reach last. As in browsers,
 * one that is past the palette is clear. */
static bool read_row(struct reader *reader, const ColorMapObject *palette, uint8_t *row, int width,
                     struct error *err)
{
    uint8_t *indices = row + (size_t)width * 3;
    if (!check(reader, DGifGetLine(reader->gif, indices, width), err))
        return false;
    for (int x = 0; x < width; x++, row += 4) {
        int index = indices[x];
        if (index >= palette->ColorCount || index == reader->control.TransparentColor) {
            memset(row, 0, 4);
            continue;
        }
        GifColorType colour = palette->Colors[index];
        memcpy(row, (uint8_t[]){ colour.Red, colour.Green, colour.Blue, 255 }, 4);
    }
    return true;
}

static bool read_pixels(struct reader *reader, struct image *pixels, struct error *err)
{
    static const struct pass {
        int first, step;
    } in_order[] = { { 0, 1 }, { 0 } },
      interlaced[] = { { 0, 8 }, { 4, 8 }, { 2, 4 }, { 1, 2 }, { 0 } };
    const GifImageDesc *image = &reader->gif->Image;
    if (rect_is_empty(place_of(reader)))
        return skip_pixels(reader, err);
    const ColorMapObject *palette = image->ColorMap ? image->ColorMap : reader->gif->SColorMap;
    if (!palette)
        return error_set(err, 0, "the GIF has no palette");
    if (!image_create(pixels, (struct size){ image->Width, image->Height }, err))
        return false;
    for (const struct pass *pass = image->Interlace ? interlaced : in_order; pass->step; pass++)
        for (int y = pass->first; y < pixels->height; y += pass->step)
            if (!read_row(reader, palette, image_at(pixels, 0, y), pixels->width, err))
                return false;
    return true;
}

/* Some writers put 4 for DISPOSE_PREVIOUS, and browsers follow them. */
static enum disposal disposal_of(int mode)
{
    if (mode == DISPOSE_BACKGROUND)
        return DISPOSAL_CLEAR;
    return mode == DISPOSE_PREVIOUS || mode == 4 ? DISPOSAL_RESTORE : DISPOSAL_KEEP;
}

static bool draw_next(struct reader *reader, struct canvas *canvas, struct error *err)
{
    bool is_found;
    struct image pixels = { 0 };
    bool ok = next_image(reader, &is_found, err) &&
              (is_found || error_set(err, 0, "the GIF is damaged: an image is missing")) &&
              read_pixels(reader, &pixels, err);
    struct canvas_patch patch = { .place = place_of(reader),
                                  .blends = true,
                                  .disposal = disposal_of(reader->control.DisposalMode) };
    ok = ok && canvas_draw(canvas, patch, &pixels, err);
    image_free(&pixels);
    return ok;
}

static bool play(struct bytes file, struct canvas *canvas, struct error *err)
{
    struct survey survey;
    struct reader reader = { 0 };
    bool ok = survey_file(file, &survey, err) && canvas_begin(canvas, survey.size, err) &&
              reader_open(&reader, file, err);
    for (int i = 1; ok && i <= survey.image_count && !canvas->is_finished; i++) {
        ok = draw_next(&reader, canvas, err);
        bool ends_frame = reader.has_control || i == survey.image_count ||
                          survey.frame_count == survey.image_count;
        if (ok && ends_frame)
            ok = canvas_show(canvas, reader.control.DelayTime * MILLISECONDS_A_TICK, err);
    }
    reader_close(&reader);
    return ok;
}

static bool decode(struct bytes file, bool converts, struct image *image,
                   struct orientation *orientation, struct error *err)
{
    *orientation = (struct orientation){ 0 };
    return canvas_first_frame(&codec_gif, file, converts, image, err);
}

const struct codec codec_gif = {
    .title = "GIF",
    .recognises = recognises,
    .probe = probe,
    .decode = decode,
    .play = play,
    .encode = encode_gif_if_exact,
};
