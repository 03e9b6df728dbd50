#include "texture/levels.h"
#include "texture/texture.h"
#include "texture/unpack.h"

static bool round_trip(const struct texture_job *job, struct image *shown, struct error *err)
{
    struct buffer texels = { 0 };
    bool ok = levels_encode(job, 1, &texels, err) &&
              unpack_level(job->texture, texels.data, job->rows.size, shown, err);
    buffer_free(&texels);
    return ok;
}

/* Shaders take the alpha from plane 1's red. */
static bool merge_alpha(struct texture_job job, const struct image *shown, struct error *err)
{
    job.plane = 1;
    struct image alpha = { 0 };
    if (!round_trip(&job, &alpha, err))
        return false;
    for (int y = 0; y < shown->height; y++)
        for (int x = 0; x < shown->width; x++)
            image_at(shown, x, y)[3] = image_at(&alpha, x, y)[0];
    image_free(&alpha);
    return true;
}

bool encode_texture_preview(const struct texture_job *job, int plane_count, struct buffer *out,
                            struct error *err)
{
    struct image shown = { 0 };
    bool ok = round_trip(job, &shown, err) && (plane_count == 1 || merge_alpha(*job, &shown, err));
    /* A browser takes a PNG's alpha as straight. */
    if (ok && job->premultiplied)
        image_unpremultiply(&shown);
    ok = ok && encode_png(rows_of_image(&shown), out, err);
    image_free(&shown);
    return ok;
}
