/* GPU formats in the client: live and patched, from folders, and damaged. */
#include <stdlib.h>

#include "client/atlasd.h"
#include "protocol/texture.h"
#include "tests/support/expect.h"

enum { PATIENCE_MS = 30000 };

/* A stand-in for a GPU, which is as strict about patches as OpenGL ES. */
struct gpu {
    struct atlasd_client *client;
    struct atlasd_atlas *atlas;
    int created, patched, alive;
};

struct gpu_texture {
    enum texture texture;
    struct atlasd_texels texels; /* Owns its bytes. */
};

static void *copy_of(const void *data, size_t size)
{
    return data ? memcpy(malloc(size), data, size) : NULL;
}

static void *create(void *user, const struct atlasd_page *page, const struct atlasd_texels *texels)
{
    struct gpu *gpu = user;
    struct gpu_texture *made = copy_of(&(struct gpu_texture){ .texels = *texels }, sizeof *made);
    while (strcmp(atlasd_textures[made->texture].name, texels->format) != 0)
        made->texture++;
    for (int i = 0; i < texels->level_count; i++) {
        struct atlasd_level *level = &made->texels.levels[i];
        ck_assert_uint_eq(level->size,
                          atlasd_texture_size(made->texture, page->width, page->height, i));
        level->data = copy_of(level->data, level->size);
        level->alpha = copy_of(level->alpha, level->size);
    }
    gpu->created++;
    gpu->alive++;
    return made;
}

static void paste(struct texture_block block, const struct atlasd_level *to,
                  const struct atlasd_level *from)
{
    struct atlasd_rect r = from->rect;
    ck_assert(r.x % block.side == 0 && r.x + r.width <= to->rect.width);
    ck_assert(r.y % block.side == 0 && r.y + r.height <= to->rect.height);
    ck_assert(!to->alpha == !from->alpha);
    size_t stride = (size_t)(to->rect.width + block.side - 1) / block.side * block.bytes;
    size_t row = (size_t)(r.width + block.side - 1) / block.side * block.bytes;
    size_t rows = (r.height + block.side - 1) / block.side;
    ck_assert_uint_eq(from->size, rows * row);
    size_t at = r.y / block.side * stride + (size_t)r.x / block.side * block.bytes;
    for (size_t y = 0; y < rows; y++, at += stride) {
        memcpy((char *)to->data + at, (const char *)from->data + y * row, row);
        if (to->alpha && from->alpha)
            memcpy((char *)to->alpha + at, (const char *)from->alpha + y * row, row);
    }
}

static void update(void *user, void *handle, const struct atlasd_texels *patch)
{
    enum { GL_ETC1 = 0x8D64 };
    struct gpu_texture *texture = handle;
    ck_assert(texture->texture != TEXTURE_PVRTC4 && patch->gl_format != GL_ETC1);
    ck_assert_uint_eq(patch->gl_format, texture->texels.gl_format);
    ck_assert_int_le(patch->level_count, texture->texels.level_count);
    for (int i = 0; i < patch->level_count; i++)
        paste(atlasd_textures[texture->texture].block, &texture->texels.levels[i],
              &patch->levels[i]);
    ((struct gpu *)user)->patched++;
}

static void destroy(void *user, void *handle)
{
    struct gpu_texture *texture = handle;
    for (int i = 0; i < texture->texels.level_count; i++) {
        free((void *)texture->texels.levels[i].data);
        free((void *)texture->texels.levels[i].alpha);
    }
    free(texture);
    ((struct gpu *)user)->alive--;
}

static void gpu_open(struct gpu *gpu, struct atlasd_options options)
{
    options.user = gpu;
    options.create_gpu_texture = create;
    options.update_gpu_texture = update;
    options.destroy_texture = destroy;
    *gpu = (struct gpu){ .client = atlasd_open(&options, NULL) };
    ck_assert_ptr_nonnull(gpu->client);
}

static void gpu_load(struct gpu *gpu, struct atlasd_options options)
{
    struct atlasd_error error;
    gpu_open(gpu, options);
    gpu->atlas = atlasd_load_now(gpu->client, "hero", PATIENCE_MS, &error);
    ck_assert_msg(gpu->atlas, "%s", error.message);
}

static void gpu_sync(struct gpu *gpu)
{
    struct atlasd_error error;
    ck_assert_msg(atlasd_sync(gpu->client, PATIENCE_MS, &error), "%s", error.message);
}

static void gpu_close(struct gpu *gpu)
{
    atlasd_close(gpu->client);
    ck_assert_int_eq(gpu->alive, 0);
}

static const struct atlasd_texels *texels_of(struct gpu *gpu)
{
    struct atlasd_frame frame;
    ck_assert(atlasd_sprite_frame(atlasd_lookup(gpu->atlas, "hero/0.png"), &frame));
    ck_assert_ptr_nonnull(frame.texture);
    return &((struct gpu_texture *)frame.texture)->texels;
}

static void assert_loads_the_same(struct gpu *gpu, struct atlasd_options options)
{
    struct gpu fresh;
    gpu_load(&fresh, options);
    const struct atlasd_texels *a = texels_of(gpu), *b = texels_of(&fresh);
    ck_assert_uint_eq(a->gl_format, b->gl_format);
    ck_assert_int_eq(a->level_count, b->level_count);
    for (int i = 0; i < a->level_count; i++) {
        struct atlasd_level x = a->levels[i], y = b->levels[i];
        ck_assert(x.size == y.size && !x.alpha == !y.alpha);
        ck_assert_msg(memcmp(x.data, y.data, x.size) == 0, "%s level %d differs", options.profile,
                      i);
        ck_assert_msg(!x.alpha || memcmp(x.alpha, y.alpha, x.size) == 0, "%s alpha %d differs",
                      options.profile, i);
    }
    gpu_close(&fresh);
}

enum { SPRITES = 5 };

/* Opaque for the formats that have no alpha, which would otherwise give way to others. */
static void save(enum texture texture, int index, uint64_t seed, int width, int height)
{
    bool is_opaque = texture == TEXTURE_RGB565 || texture == TEXTURE_BC1;
    struct picture picture = picture_draw(seed, width, height, is_opaque ? 0 : 2);
    for (int i = 0; is_opaque && i < width * height; i++)
        picture.pixels[4 * i + 3] = 255;
    write_file(text_of("art/hero/%d.png", index), png_of(picture));
}

static void save_art(enum texture texture)
{
    for (int i = 0; i < SPRITES; i++)
        save(texture, i, i + 1, 21 + i, 27);
}

static const char *profile_of(enum texture texture, bool has_mipmaps)
{
    return text_of("full,texture=%s%s", atlasd_textures[texture].name,
                   has_mipmaps ? ",mipmaps=2" : "");
}

/* The last pair is ETC1 on a device that has ETC2. */
START_TEST(patched_textures_equal_fresh_ones)
{
    bool has_etc2 = _i / 2 == TEXTURE_COUNT;
    enum texture texture = has_etc2 ? TEXTURE_ETC1 : (enum texture)(_i / 2);
    save_art(texture);
    struct daemon *atlasd = daemon_start("art");
    struct atlasd_options options = { .url = atlasd->url,
                                      .profile = profile_of(texture, _i % 2),
                                      .device.textures = has_etc2 ? "etc1,etc2" : NULL };
    struct gpu gpu;
    gpu_load(&gpu, options);
    ck_assert_str_eq(texels_of(&gpu)->format, atlasd_textures[texture].name);
    ck_assert_int_eq(texels_of(&gpu)->level_count, _i % 2 ? 3 : 1);
    ck_assert((texels_of(&gpu)->levels[0].alpha != NULL) == (texture == TEXTURE_ETC1));

    save(texture, 1, 99, 22, 27);
    gpu_sync(&gpu);
    bool takes_patches = texture != TEXTURE_PVRTC4 && (texture != TEXTURE_ETC1 || has_etc2);
    ck_assert_int_eq(gpu.patched, takes_patches);
    ck_assert_int_eq(gpu.created, takes_patches ? 1 : 2);
    assert_loads_the_same(&gpu, options);

    uint64_t seed = _i + 1;
    for (int edit = 0; edit < 8; edit++) {
        int index = random_below(&seed, SPRITES + 1);
        int width = 8 + random_below(&seed, 24), height = 8 + random_below(&seed, 24);
        if (index > 0 && random_below(&seed, 4) == 0)
            must_run(text_of("rm -f art/hero/%d.png", index));
        else
            save(texture, index, seed, width, height);
        gpu_sync(&gpu);
        assert_loads_the_same(&gpu, options);
    }
    gpu_close(&gpu);
    daemon_stop(atlasd);
}
END_TEST

START_TEST(a_pulled_folder_gives_the_live_texels_in_every_container)
{
    enum texture texture = _i / 2;
    save_art(texture);
    struct daemon *atlasd = daemon_start("art");
    for (enum container container = CONTAINER_PNG; container < CONTAINER_COUNT; container++) {
        if (atlasd_texture_container(texture, container, _i % 2) != container ||
            atlasd_containers[container].is_searched)
            continue;
        const char *asked = text_of("%s,container=%s", profile_of(texture, _i % 2),
                                    atlasd_containers[container].name);
        const char *profile =
            json_string_value(json_at(daemon_manifest(atlasd, asked), "profile", "name"));
        must_run(text_of("atlasctl --url %s --profile %s pull assets", atlasd->url, profile));
        struct gpu live;
        gpu_load(&live, (struct atlasd_options){ .url = atlasd->url, .profile = profile });
        assert_loads_the_same(&live,
                              (struct atlasd_options){ .url = "assets", .profile = profile });
        gpu_close(&live);
    }
    daemon_stop(atlasd);
}
END_TEST

static const struct {
    const char *profile, *extension;
    int at; /* The byte to spoil, or -1 to cut the last one off. */
    const char *reason;
} damages[] = {
    { "full,texture=etc1", "pkm", -1, "cut off" },
    { "full,texture=etc1", "pkm", 0, "not a PKM" },
    { "full,texture=etc1", "pkm", 7, "page's format" },
    { "full,texture=etc1", "pkm", 12, "page's size" },
    { "full,texture=pvrtc4", "pvr", 8, "page's format" },
    { "full,texture=pvrtc4", "pvr", 40, "page's size" },
    { "full,texture=pvrtc4", "pvr", 51, "cut off" },
    { "full,texture=rgba4444,container=pvr2", "pvr", 16, "page's format" },
    { "full,texture=rgba4444,container=pvr.ccz", "ccz", 12, "inflates to more" },
    { "full,texture=rgba4444,container=pvr.ccz", "ccz", -1, "cut off" },
    { "full,texture=etc2", "ktx", 28, "page's format" },
    { "full,texture=etc2", "ktx", 63, "cut off" },
    { "full,texture=etc2", "ktx", -1, "cut off" },
};

START_TEST(a_damaged_texture_file_fails_with_its_reason)
{
    save_art(TEXTURE_RGBA8);
    must_run(text_of("atlasd build art --profile %s --out assets", damages[_i].profile));
    const char *path =
        must_run(text_of("find assets -type f -name '*.%s' | sort | head -n 1 | tr -d '\\n'",
                         damages[_i].extension));
    struct blob file = read_file(path);
    if (damages[_i].at < 0)
        file.size--;
    else
        file.data[damages[_i].at] ^= 0x70;
    must_run(text_of("rm '%s'", path));
    write_file(path, file);

    struct gpu gpu;
    struct atlasd_error error;
    gpu_open(&gpu, (struct atlasd_options){
                       .url = "assets",
                       .device = { 960, 640, .textures = "etc1,etc2,pvrtc4,rgba4444" } });
    ck_assert_ptr_null(atlasd_load_now(gpu.client, "hero", PATIENCE_MS, &error));
    assert_contains(error.message, damages[_i].reason);
    ck_assert_int_eq(gpu.created, 0);
    gpu_close(&gpu);
}
END_TEST

/* An ETC1 pair and the client's copy of it, in a budget that is just enough or a byte short. */
START_TEST(the_memory_budget_counts_real_bytes)
{
    save_art(TEXTURE_ETC1);
    struct daemon *atlasd = daemon_start("art");
    struct atlasd_options options = { .url = atlasd->url, .profile = "full,texture=etc1" };
    struct gpu gpu;
    gpu_load(&gpu, options);
    options.memory_budget = 4 * texels_of(&gpu)->levels[0].size - _i;
    gpu_close(&gpu);

    gpu_load(&gpu, options);
    atlasd_release(gpu.atlas);
    gpu_sync(&gpu);
    ck_assert_int_eq(gpu.alive, 1 - _i);
    gpu_close(&gpu);
    daemon_stop(atlasd);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, patched_textures_equal_fresh_ones, 0, 2 * (TEXTURE_COUNT + 1));
    tcase_add_loop_test(tests, a_pulled_folder_gives_the_live_texels_in_every_container, 0,
                        2 * TEXTURE_COUNT);
    tcase_add_loop_test(tests, a_damaged_texture_file_fails_with_its_reason, 0, COUNT_OF(damages));
    tcase_add_loop_test(tests, the_memory_budget_counts_real_bytes, 0, 2);
}
