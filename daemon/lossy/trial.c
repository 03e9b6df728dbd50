#include "lossy/trial.h"

#include <string.h>

#include "base/abandon.h"
#include "base/memory.h"
#include "codec/avif.h"
#include "codec/decode.h"

static bool give_up(struct error *err)
{
    return error_set(err, ECANCELED, "the page is not wanted any more");
}

struct avif_job {
    struct image image;
    int quantiser;
    struct buffer file;
    struct error err;
    bool ok;
};

static void avif_job_clear(void *block)
{
    struct avif_job *job = block;
    image_free(&job->image);
    buffer_free(&job->file);
}

static void avif_job_run(void *block)
{
    struct avif_job *job = block;
    job->ok = encode_avif(&job->image, job->quantiser, &job->file, &job->err);
}

bool trial_encode_avif(const struct image *image, int quantiser, struct buffer *out,
                       struct error *err)
{
    struct avif_job *job = shared_new(sizeof *job, avif_job_clear);
    job->quantiser = quantiser;
    bool ok = image_create(&job->image, (struct size){ image->width, image->height }, err);
    for (int y = 0; ok && y < image->height; y++)
        memcpy(image_at(&job->image, 0, y), image_at(image, 0, y), 4 * (size_t)image->width);
    ok = ok && (work_aside(avif_job_run, job) || give_up(err));
    if (ok && !job->ok)
        *err = job->err;
    ok = ok && job->ok && buffer_append(out, job->file.data, job->file.size, err);
    release(job);
    return ok;
}

bool trial_decode(const struct trial *trial, struct image *image, struct error *err)
{
    if (work_is_abandoned())
        return give_up(err);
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
