#include "client/upload.h"

#include "client/client.h"

_Static_assert(ATLASD_MAX_LEVELS > TEXTURE_MAX_MIP_LEVELS, "every level must fit");

bool atlasd_upload_is_possible(const struct atlasd_client *client, enum texture texture)
{
    return texture == TEXTURE_RGBA8 || client->options.create_gpu_texture ||
           !client->options.create_texture;
}

bool atlasd_upload_needs_copy(const struct atlasd_client *client, enum texture texture)
{
    return texture == TEXTURE_PVRTC4 || (texture == TEXTURE_ETC1 && !client->has_etc2);
}

static struct atlasd_texels describe(const struct atlasd_client *client,
                                     const struct layout *layout, struct planes planes)
{
    struct gl_names names = atlasd_gl_names[layout->texture];
    /* ETC1 data is valid ETC2, and under that name part of a texture may be replaced. */
    if (layout->texture == TEXTURE_ETC1 && client->has_etc2)
        names.format = GL_NAME_OF_ETC2_RGB;
    struct atlasd_texels texels = { .format = atlasd_texture_names[layout->texture],
                                    .gl_format = names.format,
                                    .gl_type = names.type,
                                    .level_count = atlasd_layout_level_count(layout) };
    size_t offset = 0;
    for (int level = 0; level < texels.level_count; level++) {
        texels.levels[level] = (struct atlasd_level){
            .rect = atlasd_layout_level_rect(layout, level),
            .size = atlasd_layout_level_size(layout, level),
            .data = (char *)planes.colour + offset,
            .alpha = planes.alpha ? (char *)planes.alpha + offset : NULL,
        };
        offset += texels.levels[level].size;
    }
    return texels;
}

void *atlasd_upload_page(const struct atlasd_client *client, const struct atlasd_page *page,
                         const struct layout *layout, struct planes planes)
{
    const struct atlasd_options *options = &client->options;
    if (options->create_gpu_texture) {
        struct atlasd_texels texels = describe(client, layout, planes);
        return options->create_gpu_texture(options->user, page, &texels);
    }
    return options->create_texture ? options->create_texture(options->user, page, planes.colour)
                                   : NULL;
}

void atlasd_upload_patch(const struct atlasd_client *client, void *texture,
                         const struct layout *layout, struct planes planes)
{
    const struct atlasd_options *options = &client->options;
    if (options->create_gpu_texture && options->update_gpu_texture) {
        struct atlasd_texels texels = describe(client, layout, planes);
        options->update_gpu_texture(options->user, texture, &texels);
    } else if (!options->create_gpu_texture && options->update_texture) {
        options->update_texture(options->user, texture, layout->rect, planes.colour);
    }
}
