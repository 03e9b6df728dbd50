#include "codec/decode.h"

#include <assert.h>

#include "base/memory.h"
#include "base/path.h"
#include "codec/canvas.h"

#define ROW(name, extensions) { &codec_##name, extensions },
static const struct {
    const struct codec *codec;
    const char *extensions;
} codecs[] = { EACH_CODEC(ROW) };

const struct codec *codec_that_writes(const char *path)
{
    for (size_t i = 0; i < ARRAY_LEN(codecs); i++)
        if (codecs[i].codec->encode && path_has_extension(path, codecs[i].extensions))
            return codecs[i].codec;
    return NULL;
}

static const struct codec *recognise(struct bytes file, struct error *err)
{
    if (file.size == 0) {
        error_fill(err, 0, 0, "the file is empty");
        return NULL;
    }
    for (size_t i = 0; i < ARRAY_LEN(codecs); i++)
        if (codecs[i].codec->recognises(file))
            return codecs[i].codec;
    error_fill(err, 0, 0, "the file is not a %s", codecs[0].codec->title);
    for (size_t i = 1; i < ARRAY_LEN(codecs); i++)
        error_fill(err, 0, 0, "%s%s %s", err->message, i + 1 < ARRAY_LEN(codecs) ? "," : " or",
                   codecs[i].codec->title);
    return NULL;
}

bool image_probe(struct bytes file, struct image_info *info, struct error *err)
{
    const struct codec *codec = recognise(file, err);
    bool ok = codec && codec->probe(file, info, err);
    info->codec = codec;
    return ok;
}

static bool decode(struct bytes file, bool converts, bool turns_upright, struct image *image,
                   struct error *err)
{
    *image = (struct image){ 0 };
    const struct codec *codec = recognise(file, err);
    if (codec && !codec->decode)
        return codec->probe(file, &(struct image_info){ 0 }, err);
    struct orientation orientation;
    bool ok = codec && codec->decode(file, converts, image, &orientation, err) &&
              (!turns_upright || orientation_apply(orientation, image, err));
    if (!ok)
        image_free(image);
    return ok;
}

bool image_decode(struct bytes file, struct image *image, struct error *err)
{
    return decode(file, false, false, image, err);
}

bool image_decode_as_seen(struct bytes file, bool keeps_colours, struct image *image,
                          struct error *err)
{
    return decode(file, !keeps_colours, true, image, err);
}

bool image_play(struct bytes file, bool keeps_colours, const struct viewer *viewer,
                struct error *err)
{
    struct image_info info;
    if (!image_probe(file, &info, err))
        return false;
    assert(info.frame_count);
    struct canvas canvas = { .converts = !keeps_colours,
                             .viewer = viewer,
                             .orientation = info.orientation };
    bool ok = info.codec->play(file, &canvas, err);
    canvas_free(&canvas);
    return ok;
}
