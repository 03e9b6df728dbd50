/* JPEG as a codec, and reading one. */
#include "protocol/jpeg.h"
#include "codec/codec.h"
#include "codec/jpeg_segments.h"
#include "codec/jpeg_trap.h"

static bool recognises(struct bytes file)
{
    return file.size >= 2 && file.data[0] == 0xff && file.data[1] == 0xd8;
}

static enum colour_samples samples_of(const struct jpeg_decompress_struct *reader)
{
    if (reader->out_color_space == JCS_CMYK)
        return reader->saw_Adobe_marker ? SAMPLES_INVERTED_INKS : SAMPLES_INKS;
    return reader->out_color_space == JCS_GRAYSCALE ? SAMPLES_GREY : SAMPLES_RGBA;
}

/* `space` is NULL if the colours are not to be converted. */
static bool read_pixels(struct jpeg_decompress_struct *reader, const struct colour_space *space,
                        struct image *image, struct error *err)
{
    struct size size = { (int)reader->image_width, (int)reader->image_height };
    if (!image_create(image, size, err))
        return false;
    if (space) {
        jpeg_read_samples(reader, image->pixels, image->stride);
        colour_convert(space, NULL, image);
    } else {
        jpeg_read_rgba(reader, image->pixels, image->stride);
    }
    return true;
}

static bool read_picture(struct jpeg_decompress_struct *reader,
                         const struct jpeg_metadata *metadata, struct image_info *info,
                         struct image *image, struct error *err)
{
    jpeg_read_header(reader, TRUE);
    struct size size = { (int)reader->image_width, (int)reader->image_height };
    struct orientation orientation = orientation_in_exif(metadata->exif);
    struct colour_space space = { .profile = buffer_bytes(&metadata->profile),
                                  .samples = samples_of(reader) };
    *info = (struct image_info){ .size = orientation_size(orientation, size),
                                 .orientation = orientation,
                                 .colours = colour_judge(&space),
                                 .has_metadata = metadata->is_present,
                                 .is_exotic =
                                     reader->out_color_space == JCS_CMYK || reader->arith_code };
    return image_check_size(size.width, size.height, err) &&
           (!image ||
            read_pixels(reader, info->colours == COLOUR_OTHER ? &space : NULL, image, err));
}

static bool read_trapped(struct jpeg_decompress_struct *reader, struct jpeg_trap *trap,
                         struct bytes file, const struct jpeg_metadata *metadata,
                         struct image_info *info, struct image *image)
{
    if (setjmp(trap->escape))
        return false;
    jpeg_create_decompress(reader);
    jpeg_mem_src(reader, file.data, file.size);
    return read_picture(reader, metadata, info, image, trap->err);
}

/* With no image, it stops before the pixels. Unless it `converts`, a profile is not looked at. */
static bool read_file(struct bytes file, bool converts, struct image_info *info,
                      struct image *image, struct error *err)
{
    struct jpeg_metadata metadata;
    bool ok = jpeg_survey(file, &metadata, err);
    if (!converts)
        buffer_free(&metadata.profile);
    struct jpeg_trap trap;
    struct jpeg_decompress_struct reader = { .err = jpeg_trap_init(&trap, err) };
    ok = ok && read_trapped(&reader, &trap, file, &metadata, info, image);
    jpeg_destroy_decompress(&reader);
    buffer_free(&metadata.profile);
    return ok;
}

static bool probe(struct bytes file, struct image_info *info, struct error *err)
{
    return read_file(file, true, info, NULL, err);
}

static bool decode(struct bytes file, bool converts, struct image *image,
                   struct orientation *orientation, struct error *err)
{
    struct image_info info = { 0 };
    bool ok = read_file(file, converts, &info, image, err);
    *orientation = info.orientation;
    return ok;
}

const struct codec codec_jpeg = {
    .title = "JPEG",
    .media_type = "image/jpeg",
    .is_photo = true,
    .recognises = recognises,
    .probe = probe,
    .decode = decode,
    .encode = encode_jpeg,
    .strip = jpeg_strip,
};
