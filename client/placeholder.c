/* The magenta check that stands in for a missing sprite. */
#include <string.h>

#include "client/client.h"
#include "client/sprites.h"
#include "client/upload.h"

enum { SIDE = 4, SIDE_IN_UNITS = 32 };

void atlasd_placeholder_create(struct atlasd_client *client)
{
    const struct atlasd_options *options = &client->options;
    /* Before the first revision nothing is known to be missing. */
    if (!options->placeholder || client->registry.shown.placeholder || !atlasd_revision(client))
        return;
    static const uint8_t colours[2][4] = { { 255, 0, 255, 255 }, { 0, 0, 0, 255 } };
    uint8_t pixels[SIDE][SIDE][4];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            memcpy(pixels[y][x], colours[(x + y) % 2], 4);
    struct atlasd_page page = { .atlas = "", .width = SIDE, .height = SIDE, .nearest = true };
    struct layout layout = { .page_width = SIDE,
                             .page_height = SIDE,
                             .rect = { 0, 0, SIDE, SIDE } };
    client->registry.shown.placeholder =
        atlasd_upload_page(client, &page, &layout, (struct planes){ .colour = pixels });
}

void atlasd_placeholder_destroy(struct atlasd_client *client)
{
    void *texture = client->registry.shown.placeholder;
    if (!texture)
        return;
    client->registry.shown.placeholder = NULL;
    client->has_chores = true;
    if (client->options.destroy_texture)
        client->options.destroy_texture(client->options.user, texture);
}

bool atlasd_placeholder_frame(const struct atlasd_sprite *sprite, struct atlasd_frame *frame)
{
    if (!sprite || !sprite->registry->shown.placeholder)
        return false;
    const struct atlasd_client *client = sprite->registry->client;
    float scale = client->options.pixel_quads ? client->profile.scale : 1;
    struct atlasd_box box = is_crop(sprite)
                                ? sprite->shown.region
                                : (struct atlasd_box){ 0, 0, SIDE_IN_UNITS, SIDE_IN_UNITS };
    *frame = (struct atlasd_frame){ .texture = sprite->registry->shown.placeholder,
                                    .page_width = SIDE,
                                    .page_height = SIDE,
                                    .rect = { 0, 0, SIDE, SIDE },
                                    .size = { SIDE, SIDE },
                                    .extent = { box.width * scale, box.height * scale } };
    return true;
}
