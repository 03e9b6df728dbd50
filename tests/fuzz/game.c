#include "tests/fuzz/game.h"

#include <stdlib.h>
#include <string.h>

#include "client/game/game.h"
#include "tests/fuzz/fuzz.h"

struct texture_size {
    int width, height;
};

/* The library lists neither. */
static struct {
    struct atlasd_font *font;
    struct atlasd_sprite *picture;
} held;

static void read_texels(const struct texture_size *texture, const struct atlasd_texels *texels)
{
    REQUIRE(texels->level_count >= 1 && texels->level_count <= ATLASD_MAX_LEVELS);
    struct atlasd_rect rect = texels->levels[0].rect;
    REQUIRE(rect.x >= 0 && rect.x + rect.width <= texture->width);
    REQUIRE(rect.y >= 0 && rect.y + rect.height <= texture->height);
    for (int i = 0; i < texels->level_count; i++) {
        touch(texels->levels[i].data, texels->levels[i].size);
        if (texels->levels[i].alpha)
            touch(texels->levels[i].alpha, texels->levels[i].size);
    }
}

static void *create_texture(void *user, const struct atlasd_page *page,
                            const struct atlasd_texels *texels)
{
    (void)user;
    struct texture_size *texture = xcalloc(1, sizeof *texture);
    *texture = (struct texture_size){ page->width, page->height };
    read_texels(texture, texels);
    return texture;
}

static void update_texture(void *user, void *texture, const struct atlasd_texels *patch)
{
    (void)user;
    read_texels(texture, patch);
}

static void destroy_texture(void *user, void *texture)
{
    (void)user;
    free(texture);
}

static void read_file(void *user, struct atlasd_file *file, const char *error)
{
    (void)user;
    size_t size;
    const void *bytes = atlasd_file_bytes(file, &size);
    REQUIRE(bytes || error);
    if (bytes)
        touch(bytes, size + 1);
}

struct atlasd_client *game_open(const char *url, bool is_on_device)
{
    struct atlasd_options options = { .url = url,
                                      .name = "fuzz",
                                      .memory_budget = 1,
                                      .placeholder = is_on_device,
                                      .create_gpu_texture = create_texture,
                                      .update_gpu_texture = update_texture,
                                      .destroy_texture = destroy_texture };
    if (is_on_device)
        options.device = (struct atlasd_device){ 640, 960, 2048, "etc2,astc4x4" };
    struct atlasd_client *client = atlasd_open(&options, NULL);
    REQUIRE(client);
    held.font = NULL;
    held.picture = NULL;
    return client;
}

void game_act(struct atlasd_client *client, char action)
{
    switch (action) {
    case 'l':
        atlasd_lookup(atlasd_load(client, "x"), "b");
        break;
    case 'u':
        atlasd_release(atlasd_atlas_at(client, 0));
        break;
    case 'p':
        atlasd_load_with(client, "y", &(struct atlasd_load_options){ .prefetch = true });
        break;
    case 'i':
        atlasd_image(client, "c");
        break;
    case 'f':
        atlasd_read(client, "f", read_file, NULL);
        break;
    case 't':
        held.font = atlasd_load_font(client, "t");
        break;
    case 'v':
        held.picture = atlasd_image(client, "v.png");
        break;
    case 'r':
        atlasd_reload_textures(client);
        break;
    case 'h':
        atlasd_set_profile(client, "half");
        break;
    case 's': /* atlasd_sync, without the waiting. */
        client->sync_asked = atlasd_mailbox_sync(&client->mailbox);
        break;
    default:
        break;
    }
}

static void draw_sprite(const struct atlasd_sprite *sprite)
{
    struct atlasd_frame frame;
    struct atlasd_quad quads[9];
    struct atlasd_error error;
    atlasd_sprite_check(sprite, &error);
    atlasd_sprite_quad(sprite, NULL, quads);
    REQUIRE(atlasd_sprite_slices(sprite, 0, 0, 20, 5, quads) <= 9);
    struct atlasd_mesh mesh;
    atlasd_sprite_mesh(sprite, &mesh);
    for (int i = 0; i < mesh.index_count; i++)
        REQUIRE(mesh.indices[i] < mesh.vertex_count);
    if (!atlasd_sprite_frame(sprite, &frame) || !frame.texture)
        return;
    const struct texture_size *texture = frame.texture;
    struct atlasd_rect rect = frame.rect;
    REQUIRE(rect.x >= 0 && rect.x + (frame.rotated ? rect.height : rect.width) <= texture->width);
    REQUIRE(rect.y >= 0 && rect.y + (frame.rotated ? rect.width : rect.height) <= texture->height);
}

static void draw_text(const struct atlasd_font *font)
{
    static const char text[] = "AB A-B\n\xe4\xb8\x80\xff"
                               "BA";
    const struct atlasd_text_style style = { .width = 20, .align = ATLASD_CENTRE };
    struct atlasd_text_size size;
    struct atlasd_quad quads[sizeof text];
    struct atlasd_error error;
    atlasd_font_check(font, &error);
    atlasd_font_measure(font, text, &style, &size);
    REQUIRE(atlasd_font_quads(font, text, &style, NULL, quads, ARRAY_LEN(quads)) < sizeof text);
}

void game_draw(struct atlasd_client *client)
{
    if (!atlasd_poll(client))
        return;
    struct atlasd_atlas *atlas;
    struct atlasd_sprite *sprite;
    for (size_t i = 0; (atlas = atlasd_atlas_at(client, i)); i++) {
        for (size_t k = 0; (sprite = atlasd_sprite_at(atlas, k)); k++) {
            draw_sprite(sprite);
            if (k == 0)
                draw_sprite(atlasd_crop(sprite, 1, 1, 3, 2));
        }
        if (i == 0)
            draw_sprite(atlasd_animation_frame(atlasd_lookup_animation(atlas, "run"), 0.25));
    }
    draw_sprite(held.picture);
    draw_text(held.font);
    size_t count;
    const struct atlasd_problem *problems = atlasd_problems(client, &count);
    for (size_t i = 0; i < count; i++)
        touch(problems[i].message, strlen(problems[i].message) + 1);
}
