/* WebP as a codec: stills and animations in, and stills out. */
#include "codec/webp.h"

#include <string.h>

#include "base/abandon.h"
#include "codec/canvas.h"
#include "protocol/texture.h"

enum { RIFF_HEADER = 8, FIRST_CHUNK = 12 };

static bool recognises(struct bytes file)
{
    return file.size >= 4 && memcmp(file.data, "RIFF", 4) == 0 &&
           (file.size < FIRST_CHUNK || memcmp(file.data + RIFF_HEADER, "WEBP", 4) == 0);
}

#ifdef HAVE_WEBP
#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>

enum { HAS_XMP = 1 << 2, HAS_EXIF = 1 << 3, HAS_PROFILE = 1 << 5 }; /* In VP8X's first byte. */
enum { LOSSLESS_EFFORT = 1 };                                       /* Of 9. A save waits for it. */

/* Takes the next chunk from *rest, with its header and padding; or nothing, if none is whole. */
static struct bytes take_chunk(struct bytes *rest)
{
    if (rest->size < RIFF_HEADER)
        return (struct bytes){ 0 };
    uint64_t size = RIFF_HEADER + little_endian(rest->data + 4, 4);
    if (size > rest->size)
        return (struct bytes){ 0 };
    struct bytes chunk = { rest->data, size + (size % 2 && size < rest->size) };
    *rest = (struct bytes){ rest->data + chunk.size, rest->size - chunk.size };
    return chunk;
}

static struct bytes chunks_of(struct bytes file)
{
    return (struct bytes){ file.data + FIRST_CHUNK, file.size - FIRST_CHUNK };
}

/* The body of the first chunk of a type, or nothing. */
static struct bytes body_of(struct bytes file, const char *type)
{
    for (struct bytes rest = chunks_of(file), chunk; (chunk = take_chunk(&rest)).size;)
        if (memcmp(chunk.data, type, 4) == 0)
            return (struct bytes){ chunk.data + RIFF_HEADER, little_endian(chunk.data + 4, 4) };
    return (struct bytes){ 0 };
}

static bool holds_pixels(struct bytes chunk)
{
    return memcmp(chunk.data, "VP8", 3) == 0 || memcmp(chunk.data, "ALPH", 4) == 0 ||
           memcmp(chunk.data, "ANIM", 4) == 0 || memcmp(chunk.data, "ANMF", 4) == 0;
}

static bool has_metadata(struct bytes file)
{
    for (struct bytes rest = chunks_of(file), chunk; (chunk = take_chunk(&rest)).size;)
        if (!holds_pixels(chunk))
            return true;
    return false;
}

/* libwebp finds each frame by walking a list from its start, so a long one is refused unread. */
static bool count_frames(struct bytes file, uint32_t *count, struct error *err)
{
    *count = 0;
    for (struct bytes rest = chunks_of(file), chunk; (chunk = take_chunk(&rest)).size;)
        *count += memcmp(chunk.data, "ANMF", 4) == 0;
    return *count ? animation_check_length(*count, err)
                  : error_set(err, 0, "the WebP's animation has no frames");
}

static bool probe(struct bytes file, struct image_info *info, struct error *err)
{
    if (file.size < FIRST_CHUNK || file.size - RIFF_HEADER < little_endian(file.data + 4, 4))
        return error_set(err, 0, "the WebP ends early");
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file.data, file.size, &features) != VP8_STATUS_OK)
        return error_set(err, 0, "the WebP's header is damaged");
    uint32_t frame_count = 0;
    if (features.has_animation && !count_frames(file, &frame_count, err))
        return false;
    struct orientation orientation = orientation_in_exif(body_of(file, "EXIF"));
    *info = (struct image_info){
        .size = orientation_size(orientation, (struct size){ features.width, features.height }),
        .orientation = orientation,
        .colours = colour_judge(&(struct colour_space){ .profile = body_of(file, "ICCP") }),
        .has_metadata = has_metadata(file),
        .frame_count = frame_count > 1 ? frame_count : 0,
    };
    return image_check_size(features.width, features.height, err);
}

static bool read_pixels(struct bytes coded, struct size size, struct bytes profile,
                        struct image *image, struct error *err)
{
    if (!image_create(image, size, err))
        return false;
    if (!WebPDecodeRGBAInto(coded.data, coded.size, image->pixels, image->stride * image->height,
                            (int)image->stride))
        return error_set(err, 0, "the WebP's pixels are damaged");
    if (profile.size)
        colour_apply_profile(profile, image);
    return true;
}

static struct bytes profile_to_apply(struct bytes file, bool converts)
{
    return converts ? body_of(file, "ICCP") : (struct bytes){ 0 };
}

static bool show_frame(const WebPIterator *frame, struct bytes profile, struct canvas *canvas,
                       struct error *err)
{
    bool clears = frame->dispose_method == WEBP_MUX_DISPOSE_BACKGROUND;
    struct canvas_patch patch = {
        .place = { frame->x_offset, frame->y_offset, frame->width, frame->height },
        .blends = frame->blend_method == WEBP_MUX_BLEND,
        .disposal = clears ? DISPOSAL_CLEAR : DISPOSAL_KEEP,
    };
    struct bytes coded = { frame->fragment.bytes, frame->fragment.size };
    struct image pixels;
    bool ok =
        read_pixels(coded, (struct size){ frame->width, frame->height }, profile, &pixels, err) &&
        canvas_draw(canvas, patch, &pixels, err) && canvas_show(canvas, frame->duration, err);
    image_free(&pixels);
    return ok;
}

static bool play(struct bytes file, struct canvas *canvas, struct error *err)
{
    WebPDemuxer *demuxer = WebPDemux(&(WebPData){ file.data, file.size });
    WebPIterator frame;
    if (!demuxer || !WebPDemuxGetFrame(demuxer, 1, &frame)) {
        WebPDemuxDelete(demuxer);
        return error_set(err, 0, "the WebP's animation is damaged");
    }
    struct size size = { (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
                         (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT) };
    struct bytes profile = profile_to_apply(file, canvas->converts);
    bool ok = canvas_begin(canvas, size, err);
    for (bool has_frame = true; ok && has_frame && !canvas->is_finished;
         has_frame = WebPDemuxNextFrame(&frame))
        ok = show_frame(&frame, profile, canvas, err);
    WebPDemuxReleaseIterator(&frame);
    WebPDemuxDelete(demuxer);
    return ok;
}

static bool decode(struct bytes file, bool converts, struct image *image,
                   struct orientation *orientation, struct error *err)
{
    struct image_info info;
    if (!probe(file, &info, err))
        return false;
    *orientation = info.orientation;
    if (body_of(file, "ANMF").size)
        return canvas_first_frame(&codec_webp, file, converts, image, err);
    return read_pixels(file, orientation_size(info.orientation, info.size),
                       profile_to_apply(file, converts), image, err);
}

static bool strip(struct bytes file, struct buffer *out, struct error *err)
{
    size_t start = out->size;
    if (!buffer_append(out, file.data, FIRST_CHUNK, err))
        return false;
    for (struct bytes rest = chunks_of(file), chunk; (chunk = take_chunk(&rest)).size;) {
        if (holds_pixels(chunk) && !buffer_append(out, chunk.data, chunk.size, err))
            return false;
        if (memcmp(chunk.data, "VP8X", 4) == 0 && chunk.size > RIFF_HEADER)
            out->data[out->size - chunk.size + RIFF_HEADER] &= ~(HAS_XMP | HAS_EXIF | HAS_PROFILE);
    }
    for (int i = 0; i < 4; i++)
        out->data[start + 4 + i] = (out->size - start - RIFF_HEADER) >> 8 * i & 0xff;
    return true;
}

static int append(const uint8_t *data, size_t size, const WebPPicture *picture)
{
    return buffer_append(picture->custom_ptr, data, size, &(struct error){ 0 });
}

static bool refuse_version(struct error *err)
{
    return error_set(err, 0, "libwebp is not the version that atlasd was built for");
}

static int goes_on(int percent, const WebPPicture *picture)
{
    (void)percent, (void)picture;
    return !work_is_abandoned();
}

static bool write_still(const struct image *image, WebPConfig *config, struct buffer *out,
                        struct error *err)
{
    if (image->width > WEBP_MAX_SIDE || image->height > WEBP_MAX_SIDE)
        return error_set(err, 0, "%dx%d pixels is past a WebP's limit of %d a side", image->width,
                         image->height, WEBP_MAX_SIDE);
    WebPPicture picture;
    if (!WebPPictureInit(&picture))
        return refuse_version(err);
    config->exact = 1; /* Filtering reaches the colour under clear pixels. */
    picture.use_argb = 1;
    picture.width = image->width;
    picture.height = image->height;
    picture.writer = append;
    picture.custom_ptr = out;
    picture.progress_hook = goes_on;

    bool ok = WebPPictureImportRGBA(&picture, image->pixels, (int)image->stride) &&
              WebPEncode(config, &picture);
    WebPPictureFree(&picture);
    if (picture.error_code == VP8_ENC_ERROR_PARTITION0_OVERFLOW ||
        picture.error_code == VP8_ENC_ERROR_PARTITION_OVERFLOW)
        return error_too_large(err, "the picture has more detail than a lossy WebP can hold");
    return ok || error_set(err, ENOMEM, "the WebP cannot be written");
}

bool encode_webp_lossless(const struct image *image, int effort, struct buffer *out,
                          struct error *err)
{
    WebPConfig config;
    if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, effort))
        return refuse_version(err);
    return write_still(image, &config, out, err);
}

bool encode_webp_lossy(const struct image *image, int quality, struct buffer *out,
                       struct error *err)
{
    WebPConfig config;
    if (!WebPConfigInit(&config))
        return refuse_version(err);
    config.quality = (float)quality;
    config.sns_strength = 0; /* It takes bits from busy sprites, which are the worst already. */
    config.use_sharp_yuv = 1;
    return write_still(image, &config, out, err);
}

static bool encode(struct rows rows, struct buffer *out, struct error *err)
{
    struct image image;
    if (!image_of_rows(rows, &image, err))
        return false;
    bool ok = encode_webp_lossless(&image, LOSSLESS_EFFORT, out, err);
    image_free(&image);
    return ok;
}
#else
static bool probe(struct bytes file, struct image_info *info, struct error *err)
{
    (void)file, (void)info;
    return error_set(err, 0,
                     "this atlasd was built without libwebp, so it cannot read WebP; "
                     "save the picture as PNG, or build atlasd from source with libwebp");
}

bool encode_webp_lossless(const struct image *image, int effort, struct buffer *out,
                          struct error *err)
{
    (void)image, (void)effort, (void)out;
    return error_set(err, 0, "%s", atlasd_containers[CONTAINER_WEBP].missing);
}

bool encode_webp_lossy(const struct image *image, int quality, struct buffer *out,
                       struct error *err)
{
    return encode_webp_lossless(image, quality, out, err);
}
#endif

const struct codec codec_webp = {
    .title = "WebP",
    .recognises = recognises,
    .probe = probe,
#ifdef HAVE_WEBP
    .decode = decode,
    .play = play,
    .encode = encode,
    .strip = strip,
#endif
};
