#include "texture/mip.h"

#include <string.h>

#include "image/bleed.h"
#include "image/map.h"
#include "image/srgb.h"

enum { BAND_ROWS = 32 };

struct halving {
    const struct texture_job *job;
    const struct image *level, *half;
};

static uint8_t average(const uint8_t *const four[4], int channel)
{
    return (four[0][channel] + four[1][channel] + four[2][channel] + four[3][channel] + 2) / 4;
}

/* Four times the average, in the units of a normal's channel. */
static float signed_sum(const uint8_t *const four[4], int channel)
{
    return (float)(four[0][channel] + four[1][channel] + four[2][channel] + four[3][channel] -
                   2 * 255);
}

static bool are_alike(const uint8_t *const four[4])
{
    return memcmp(four[0], four[1], 4) == 0 && memcmp(four[0], four[2], 4) == 0 &&
           memcmp(four[0], four[3], 4) == 0;
}

static void blend_light(const struct srgb *srgb, const uint8_t *const four[4], bool premultiplied,
                        uint8_t *out)
{
    bool shows = four[0][3] | four[1][3] | four[2][3] | four[3][3];
    float4 sum = { 0 };
    for (int i = 0; i < 4; i++) {
        uint8_t texel[4];
        memcpy(texel, four[i], sizeof texel);
        int alpha = texel[3];
        if (premultiplied && alpha > 0 && alpha < 255)
            for (int c = 0; c < 3; c++)
                texel[c] = MIN(255, (texel[c] * 255 + alpha / 2) / alpha);
        /* Where nothing shows, the texels that hold bled colour count equally. */
        if (!shows)
            texel[3] = (texel[0] | texel[1] | texel[2]) != 0;
        sum += srgb_pixel_to_linear(srgb, texel);
    }
    /* Four texels that differ are not all zero, so there is some weight. */
    sum /= sum[3];
    out[3] = average(four, 3);
    for (int c = 0; c < 3; c++) {
        int colour = srgb_from_linear(srgb, sum[c]);
        out[c] = premultiplied ? (colour * out[3] + 127) / 255 : colour;
    }
}

static void halve_band(void *context, size_t band)
{
    const struct halving *halving = context;
    const struct image *level = halving->level;
    const struct srgb *srgb = srgb_tables();
    size_t right = level->width > 1 ? 4 : 0;
    size_t down = level->height > 1 ? level->stride : 0;
    int top = (int)band * BAND_ROWS;
    for (int y = top; y < MIN(top + BAND_ROWS, halving->half->height); y++) {
        for (int x = 0; x < halving->half->width; x++) {
            const uint8_t *in = image_at(level, 2 * x, 2 * y);
            const uint8_t *const four[4] = { in, in + right, in + down, in + down + right };
            uint8_t *out = image_at(halving->half, x, y);
            if (are_alike(four))
                memcpy(out, in, 4);
            else if (halving->job->is_normal)
                map_store_normal(out, signed_sum(four, 0), signed_sum(four, 1),
                                 signed_sum(four, 2));
            else if (halving->job->is_data)
                for (int c = 0; c < 4; c++)
                    out[c] = average(four, c);
            else
                blend_light(srgb, four, halving->job->premultiplied, out);
        }
    }
}

bool mip_halve(const struct texture_job *job, const struct image *level, struct image *half,
               struct error *err)
{
    struct size size = { MAX(1, level->width / 2), MAX(1, level->height / 2) };
    if (!image_create(half, size, err))
        return false;
    struct halving halving = { job, level, half };
    pool_share(job->pool, (size.height + BAND_ROWS - 1) / BAND_ROWS, halve_band, &halving);
    return true;
}

int mip_bleeding_reach(int mip_levels)
{
    return BLEED_RADIUS << mip_levels;
}

/* What a rectangle of the largest level has become. Like a level, it never has no texels. */
static struct image part_of(const struct image *level, int number, struct rect rect)
{
    int width = MAX(1, rect.width >> number), height = MAX(1, rect.height >> number);
    return image_view(level, (struct rect){ MIN(rect.x >> number, level->width - width),
                                            MIN(rect.y >> number, level->height - height), width,
                                            height });
}

bool mip_bleed(const struct texture_job *job, const struct image *level, int number,
               struct error *err)
{
    const struct mip_bleeding *bleeding = job->bleeding;
    if (!bleeding || job->plane == 1)
        return true;
    const struct kernels *kernels = kernels_for_this_cpu();
    bool wraps = bleeding->wraps;
    if (number > job->mip_levels)
        return bleed_copy(kernels, level, level, wraps, wraps, err);
    bool ok = true;
    for (size_t i = 0; ok && i < bleeding->count; i++) {
        struct image cell = part_of(level, number, bleeding->cells[i]);
        ok = bleed_copy(kernels, &cell, &cell, wraps, wraps, err);
    }
    return ok;
}

struct image mip_wanted(const struct texture_job *job, const struct image *level, int number)
{
    return job->bleeding ? part_of(level, number, job->bleeding->wanted) : *level;
}
