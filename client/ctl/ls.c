#include <stdlib.h>
#include <string.h>

#include "client/ctl/atlasctl.h"
#include "client/io/text.h"
#include "protocol/nearest.h"

static void list_frames(struct atlasd_atlas *atlas)
{
    const struct atlasd_sprite *sprite;
    for (size_t i = 0; (sprite = atlasd_sprite_at(atlas, i)); i++) {
        struct atlasd_frame frame;
        if (!atlasd_sprite_frame(sprite, &frame))
            continue;
        char size[32], stored[64] = "blank";
        snprintf(size, sizeof size, "%dx%d", frame.size[0], frame.size[1]);
        if (frame.rect.width > 0)
            snprintf(stored, sizeof stored, "%d: %dx%d+%d+%d%s", frame.page, frame.rect.width,
                     frame.rect.height, frame.rect.x, frame.rect.y,
                     frame.rotated ? " rotated" : "");
        printf("%-10s  %-30s  ", size, stored);
        print_text(stdout, atlasd_sprite_name(sprite));
        putchar('\n');
    }
}

/* Unlike atlasd_load, this downloads no pages. */
static struct atlasd_atlas *find_atlas(struct atlasd_client *client, const char *name)
{
    struct atlasd_atlas *atlas;
    for (size_t i = 0; (atlas = atlasd_atlas_at(client, i)); i++)
        if (strcmp(atlasd_atlas_name(atlas), name) == 0)
            return atlasd_atlas_state(atlas) == ATLASD_MISSING ? NULL : atlas;
    return NULL;
}

static int complain_of_missing(struct atlasd_client *client, const char *name)
{
    struct nearest nearest = { .wanted = name };
    const struct atlasd_atlas *atlas;
    for (size_t i = 0; (atlas = atlasd_atlas_at(client, i)); i++)
        if (atlasd_atlas_state(atlas) != ATLASD_MISSING)
            atlasd_nearest_consider(&nearest, atlasd_atlas_name(atlas));
    struct atlasd_error error;
    atlasd_error_set(&error, "there is no atlas named \"%s\"%s", name,
                     atlasd_nearest_hint(&nearest).text);
    return complain(error.message, NULL);
}

static int list_named(struct atlasd_client *client, const struct invocation *invocation)
{
    for (int i = 0; i < invocation->operand_count; i++)
        if (!find_atlas(client, invocation->operands[i]))
            return complain_of_missing(client, invocation->operands[i]);
    printf("%-10s  %-30s  FRAME\n", "SIZE", "PAGE: RECT");
    for (int i = 0; i < invocation->operand_count; i++)
        list_frames(find_atlas(client, invocation->operands[i]));
    return EXIT_SUCCESS;
}

int command_ls(const struct invocation *invocation)
{
    if (!invocation->operand_count)
        return list_atlases(invocation);
    struct atlasd_error error;
    struct atlasd_options options = { .url = invocation->url, .profile = invocation->profile };
    struct atlasd_client *client = atlasd_open(&options, &error);
    int status = client && atlasd_sync(client, ATLASD_FOREVER, &error)
                     ? list_named(client, invocation)
                     : complain(error.message, NULL);
    atlasd_close(client);
    return status;
}
