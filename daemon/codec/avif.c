#include "codec/avif.h"

#include "protocol/avif.h"
#include "protocol/texture.h"

#ifdef HAVE_AVIF
enum { SPEED = 6 };

static bool load(struct error *err)
{
    return avif_load() ||
           error_set(err, 0, "AVIF needs libavif, which cannot be loaded; install it");
}

static bool check(avifResult result, struct error *err)
{
    return result == AVIF_RESULT_OK ||
           error_set(err, 0, "libavif failed: %s", AVIF(avifResultToString)(result));
}

static avifRGBImage rgb_of(const struct image *image, const avifImage *planes)
{
    avifRGBImage rgb;
    AVIF(avifRGBImageSetDefaults)(&rgb, planes);
    rgb.pixels = image->pixels;
    rgb.rowBytes = (uint32_t)image->stride;
    return rgb;
}

static bool write_planes(const avifImage *planes, int quantiser, struct buffer *out,
                         struct error *err)
{
    avifEncoder *encoder = AVIF(avifEncoderCreate)();
    if (!encoder)
        return check(AVIF_RESULT_OUT_OF_MEMORY, err);
    encoder->codecChoice = AVIF_CODEC_CHOICE_AOM; /* The others cannot keep alpha exactly. */
    encoder->maxThreads = 1;                      /* The bytes depend on the count. */
    encoder->speed = SPEED;
    encoder->minQuantizer = encoder->maxQuantizer = quantiser;
    encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
    /* The usual tuning takes bits from busy sprites, which are the worst already. */
    AVIF(avifEncoderSetCodecSpecificOption)(encoder, "tune", "psnr");
    /* Palettes halve an exact alpha plane. Copying blocks would take much longer, for little. */
    AVIF(avifEncoderSetCodecSpecificOption)(encoder, "alpha:tune-content", "screen");
    AVIF(avifEncoderSetCodecSpecificOption)(encoder, "alpha:enable-intrabc", "0");
    avifRWData file = AVIF_DATA_EMPTY;
    bool ok = check(AVIF(avifEncoderWrite)(encoder, planes, &file), err) &&
              buffer_append(out, file.data, file.size, err);
    AVIF(avifRWDataFree)(&file);
    AVIF(avifEncoderDestroy)(encoder);
    return ok;
}

bool encode_avif(const struct image *image, int quantiser, struct buffer *out, struct error *err)
{
    if (!load(err))
        return false;
    avifImage *planes =
        AVIF(avifImageCreate)(image->width, image->height, 8, AVIF_PIXEL_FORMAT_YUV444);
    if (!planes)
        return check(AVIF_RESULT_OUT_OF_MEMORY, err);
    planes->yuvRange = AVIF_RANGE_FULL;
    planes->colorPrimaries = AVIF_COLOR_PRIMARIES_BT709;
    planes->transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_SRGB;
    planes->matrixCoefficients = quantiser == AVIF_EXACT ? AVIF_MATRIX_COEFFICIENTS_IDENTITY
                                                         : AVIF_MATRIX_COEFFICIENTS_BT601;
    avifRGBImage rgb = rgb_of(image, planes);
    bool ok = check(AVIF(avifImageRGBToYUV)(planes, &rgb), err) &&
              write_planes(planes, MAX(quantiser, AVIF_QUANTIZER_LOSSLESS), out, err);
    AVIF(avifImageDestroy)(planes);
    return ok;
}

static bool convert(const avifImage *planes, struct image *image, struct error *err)
{
    if (!image_create(image, (struct size){ (int)planes->width, (int)planes->height }, err))
        return false;
    avifRGBImage rgb = rgb_of(image, planes);
    if (check(AVIF(avifImageYUVToRGB)(planes, &rgb), err))
        return true;
    image_free(image);
    return false;
}

bool decode_avif(struct bytes file, struct image *image, struct error *err)
{
    if (!load(err))
        return false;
    avifDecoder *decoder = AVIF(avifDecoderCreate)();
    if (!decoder)
        return check(AVIF_RESULT_OUT_OF_MEMORY, err);
    bool ok = check(AVIF(avifDecoderSetIOMemory)(decoder, file.data, file.size), err) &&
              check(AVIF(avifDecoderParse)(decoder), err) &&
              check(AVIF(avifDecoderNextImage)(decoder), err) &&
              convert(decoder->image, image, err);
    AVIF(avifDecoderDestroy)(decoder);
    return ok;
}
#else
bool encode_avif(const struct image *image, int quantiser, struct buffer *out, struct error *err)
{
    (void)image, (void)quantiser, (void)out;
    return error_set(err, 0, "%s", atlasd_containers[CONTAINER_AVIF].missing);
}

bool decode_avif(struct bytes file, struct image *image, struct error *err)
{
    (void)file, (void)image;
    return error_set(err, 0, "%s", atlasd_containers[CONTAINER_AVIF].missing);
}
#endif
