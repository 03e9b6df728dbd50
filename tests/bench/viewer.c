#include "tests/bench/viewer.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "client/atlasd.h"

enum { TIMEOUT_MS = 60 * 1000 };

struct viewer {
    struct atlasd_client *client;
    struct atlasd_sprite *sprite;
    int64_t updated; /* When the latest callback with pixels began. */
};

static void update_texture(void *user, void *texture, struct atlasd_rect rect, const void *pixels)
{
    struct viewer *viewer = user;
    viewer->updated = clock_steady();

    const struct picture *page = texture;
    size_t row = (size_t)rect.width * 4;
    for (int y = 0; y < rect.height; y++)
        memcpy(page->pixels + ((size_t)(rect.y + y) * page->size.width + rect.x) * 4,
               (const uint8_t *)pixels + y * row, row);
}

static void *create_texture(void *user, const struct atlasd_page *page, const void *pixels)
{
    struct picture *texture = xcalloc(1, sizeof *texture);
    texture->size = (struct size){ page->width, page->height };
    texture->pixels = xcalloc((size_t)page->width * page->height, 4);
    update_texture(user, texture, (struct atlasd_rect){ 0, 0, page->width, page->height }, pixels);
    return texture;
}

static void note_patch(void *user, void *texture, const struct atlasd_texels *patch)
{
    (void)texture;
    (void)patch;
    ((struct viewer *)user)->updated = clock_steady();
}

static void *note_page(void *user, const struct atlasd_page *page,
                       const struct atlasd_texels *texels)
{
    (void)page;
    note_patch(user, NULL, texels);
    return xcalloc(1, sizeof(struct picture));
}

static void destroy_texture(void *user, void *texture)
{
    (void)user;
    free(((struct picture *)texture)->pixels);
    free(texture);
}

static struct viewer *open_viewer(bool is_blind, const char *url, const char *profile,
                                  const char *atlas, const char *name)
{
    struct viewer *viewer = xcalloc(1, sizeof *viewer);
    struct atlasd_options options = { .url = url,
                                      .profile = profile,
                                      .user = viewer,
                                      .create_texture = create_texture,
                                      .update_texture = update_texture,
                                      .destroy_texture = destroy_texture };
    if (is_blind) {
        options.create_gpu_texture = note_page;
        options.update_gpu_texture = note_patch;
        options.device.textures = "etc1,etc2,astc4x4"; /* With etc2, etc1 can be patched too. */
    }
    struct atlasd_error error;
    viewer->client = atlasd_open(&options, &error);
    if (!viewer->client)
        errx(EXIT_FAILURE, "%s", error.message);
    viewer->sprite = atlasd_lookup(atlasd_load(viewer->client, atlas), name);
    if (!atlasd_sync(viewer->client, TIMEOUT_MS, &error))
        errx(EXIT_FAILURE, "%s", error.message);

    struct atlasd_frame frame;
    if (!atlasd_sprite_frame(viewer->sprite, &frame) || !frame.texture)
        errx(EXIT_FAILURE, "atlasd has no pixels for %s in the atlas %s", name, atlas);
    return viewer;
}

struct viewer *viewer_open(const char *url, const char *profile, const char *atlas,
                           const char *name)
{
    return open_viewer(false, url, profile, atlas, name);
}

struct viewer *viewer_open_blind(const char *url, const char *profile, const char *atlas,
                                 const char *name)
{
    return open_viewer(true, url, profile, atlas, name);
}

void viewer_close(struct viewer *viewer)
{
    atlasd_close(viewer->client);
    free(viewer);
}

int64_t viewer_await_update(struct viewer *viewer)
{
    viewer->updated = 0;
    while (!viewer->updated) {
        if (!atlasd_wait(viewer->client, TIMEOUT_MS))
            errx(EXIT_FAILURE, "a save of %s never arrived", atlasd_sprite_name(viewer->sprite));
        atlasd_poll(viewer->client);
    }
    return viewer->updated;
}

struct picture viewer_page(const struct viewer *viewer)
{
    struct atlasd_frame frame;
    if (!atlasd_sprite_frame(viewer->sprite, &frame) || !frame.texture)
        errx(EXIT_FAILURE, "%s is on no page", atlasd_sprite_name(viewer->sprite));
    return *(const struct picture *)frame.texture;
}

uint64_t viewer_checksum(const struct viewer *viewer)
{
    struct atlasd_frame frame;
    if (!atlasd_sprite_frame(viewer->sprite, &frame) || !frame.texture)
        return 0;
    struct atlasd_rect at = frame.rect;
    return visible_checksum(*(const struct picture *)frame.texture,
                            (struct rect){ at.x, at.y, frame.rotated ? at.height : at.width,
                                           frame.rotated ? at.width : at.height });
}

uint64_t visible_checksum(struct picture picture, struct rect part)
{
    uint64_t sum = 0;
    for (int y = part.y; y < part.y + part.height; y++) {
        const uint8_t *pixel = picture.pixels + ((size_t)y * picture.size.width + part.x) * 4;
        for (int x = 0; x < part.width; x++, pixel += 4) {
            uint32_t value;
            memcpy(&value, pixel, sizeof value);
            if (pixel[3])
                sum += (uint64_t)value * value;
        }
    }
    return sum;
}
