#include "client/game/upload.h"

#include "client/game/game.h"

_Static_assert(ATLASD_MAX_LEVELS > TEXTURE_MAX_MIP_LEVELS, "every level must fit");

/* ETC1 data is valid ETC2, and under that name part of a texture may be replaced. */
static bool goes_by_alias(const struct atlasd_client *client, enum texture texture)
{
    return texture == TEXTURE_ETC1 && client->has_etc2;
}

bool atlasd_upload_needs_copy(const struct atlasd_client *client, enum texture texture)
{
    return atlasd_textures[texture].is_whole_only && !goes_by_alias(client, texture);
}

static struct atlasd_texels describe_texels(const struct atlasd_client *client,
                                            const struct shape *shape, struct planes planes)
{
    const struct texture_format *format = &atlasd_textures[shape->texture];
    struct atlasd_texels texels = { .format = format->name,
                                    .gl_format = goes_by_alias(client, shape->texture)
                                                     ? format->gl.alias
                                                     : gl_format_of(format),
                                    .gl_type = format->gl.type,
                                    .level_count = atlasd_shape_level_count(shape) };
    size_t offset = 0;
    for (int level = 0; level < texels.level_count; level++) {
        texels.levels[level] = (struct atlasd_level){
            .rect = atlasd_shape_level_rect(shape, level),
            .size = atlasd_shape_level_size(shape, level),
            .data = (char *)planes.at[0].bytes + offset,
            .alpha = planes.at[1].bytes ? (char *)planes.at[1].bytes + offset : NULL,
        };
        offset += texels.levels[level].size;
    }
    return texels;
}

static void *upload_texture(const struct atlasd_client *client, const struct atlasd_page *page,
                            const struct shape *shape, struct planes planes)
{
    const struct atlasd_options *options = &client->options;
    if (options->create_gpu_texture) {
        struct atlasd_texels texels = describe_texels(client, shape, planes);
        return options->create_gpu_texture(options->user, page, &texels);
    }
    return options->create_texture
               ? options->create_texture(options->user, page, planes.at[0].bytes)
               : NULL;
}

static void patch_texture(const struct atlasd_client *client, void *texture,
                          const struct shape *shape, struct planes planes)
{
    const struct atlasd_options *options = &client->options;
    if (options->create_gpu_texture && options->update_gpu_texture) {
        struct atlasd_texels texels = describe_texels(client, shape, planes);
        options->update_gpu_texture(options->user, texture, &texels);
    } else if (!options->create_gpu_texture && options->update_texture) {
        options->update_texture(options->user, texture, shape->rect, planes.at[0].bytes);
    }
}

static struct planes map_alone(struct planes planes, int index)
{
    return (struct planes){ .at[PLANE_COLOUR] = planes.at[PLANE_FIRST_MAP + index] };
}

struct textures atlasd_upload_page(const struct atlasd_client *client,
                                   const struct atlasd_page *page, const struct shape *shape,
                                   struct planes planes)
{
    struct textures textures = { .colour = upload_texture(client, page, shape, planes) };
    struct shape map_shape = atlasd_shape_of_plane(shape, PLANE_FIRST_MAP);
    struct atlasd_page map = *page;
    map.premultiplied = false;
    map.colour = textures.colour;
    for (int i = 0; textures.colour && i < WIRE_MAX_MAPS; i++) {
        map.map = client->registry.maps.at[i];
        if (shape_has_plane(shape, PLANE_FIRST_MAP + i))
            textures.maps[i] = upload_texture(client, &map, &map_shape, map_alone(planes, i));
    }
    return textures;
}

void atlasd_upload_patch(const struct atlasd_client *client, const struct textures *textures,
                         const struct shape *shape, struct planes planes)
{
    patch_texture(client, textures->colour, shape, planes);
    struct shape map_shape = atlasd_shape_of_plane(shape, PLANE_FIRST_MAP);
    for (int i = 0; i < WIRE_MAX_MAPS; i++)
        if (textures->maps[i] && shape_has_plane(shape, PLANE_FIRST_MAP + i))
            patch_texture(client, textures->maps[i], &map_shape, map_alone(planes, i));
}
