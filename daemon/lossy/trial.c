#include "lossy/trial.h"

#include "base/abandon.h"
#include "codec/avif.h"
#include "codec/decode.h"

bool trial_decode(const struct trial *trial, struct image *image, struct error *err)
{
    if (work_is_abandoned())
        return error_set(err, ECANCELED, "the page is not wanted any more");
    struct bytes file = buffer_bytes(&trial->file);
    return trial->container == CONTAINER_AVIF ? decode_avif(file, image, err)
                                              : image_decode(file, image, err);
}

void trial_keep_smaller(struct trial *best, struct trial *trial)
{
    if (trial_size(trial) < trial_size(best)) {
        struct buffer beaten = best->file;
        *best = *trial;
        trial->file = beaten;
    }
    buffer_free(&trial->file);
}
