#include "client/game/placeholder.h"

#include <string.h>

#include "client/game/game.h"
#include "client/game/upload.h"

enum { CHECK_SIDE = 4, CHECK_SIDE_IN_UNITS = 32 };

void atlasd_placeholder_create(struct atlasd_client *client)
{
    const struct atlasd_options *options = &client->options;
    /* Before the first revision nothing is known to be missing. */
    if (!options->placeholder || client->registry.game.placeholder || !atlasd_revision(client))
        return;
    static const uint8_t colours[2][4] = { { 255, 0, 255, 255 }, { 0, 0, 0, 255 } };
    uint8_t pixels[CHECK_SIDE][CHECK_SIDE][4];
    for (int y = 0; y < CHECK_SIDE; y++)
        for (int x = 0; x < CHECK_SIDE; x++)
            memcpy(pixels[y][x], colours[(x + y) % 2], 4);
    struct atlasd_page page = {
        .atlas = "", .width = CHECK_SIDE, .height = CHECK_SIDE, .nearest = true
    };
    struct shape shape = { .page_width = CHECK_SIDE,
                           .page_height = CHECK_SIDE,
                           .rect = { 0, 0, CHECK_SIDE, CHECK_SIDE } };
    client->registry.game.placeholder =
        atlasd_upload_page(client, &page, &shape, (struct planes){ .at[0].bytes = pixels }).colour;
}

void atlasd_placeholder_destroy(struct atlasd_client *client)
{
    void *texture = client->registry.game.placeholder;
    if (!texture)
        return;
    client->registry.game.placeholder = NULL;
    client->has_chores = true;
    if (client->options.destroy_texture)
        client->options.destroy_texture(client->options.user, texture);
}

bool atlasd_placeholder_frame(const struct atlasd_sprite *sprite, struct atlasd_frame *frame)
{
    if (!sprite || !sprite->registry->game.placeholder)
        return false;
    const struct atlasd_client *client = sprite->registry->client;
    float scale = client->options.pixel_quads ? client->profile.scale : 1;
    struct atlasd_box box =
        is_crop(sprite) ? sprite->game.region
                        : (struct atlasd_box){ 0, 0, CHECK_SIDE_IN_UNITS, CHECK_SIDE_IN_UNITS };
    *frame = (struct atlasd_frame){ .texture = sprite->registry->game.placeholder,
                                    .page_width = CHECK_SIDE,
                                    .page_height = CHECK_SIDE,
                                    .rect = { 0, 0, CHECK_SIDE, CHECK_SIDE },
                                    .size = { CHECK_SIDE, CHECK_SIDE },
                                    .extent = { box.width * scale, box.height * scale } };
    return true;
}
