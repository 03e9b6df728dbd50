#include "client/model/handles.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void *table_find(const struct table *table, const char *name)
{
    const json_t *position = json_object_get(table->positions, name);
    return position ? table->items[json_integer_value(position)] : NULL;
}

static bool table_reserve(struct table *table)
{
    if (table->count == table->capacity) {
        size_t capacity = 2 * table->capacity + 8;
        void **items = realloc(table->items, capacity * sizeof *items);
        if (!items)
            return false;
        table->items = items;
        table->capacity = capacity;
    }
    return true;
}

static bool table_add(struct table *table, const char *name, void *item)
{
    if (!table_reserve(table))
        return false;
    if (!table->positions)
        table->positions = json_object();
    json_t *position = json_integer((json_int_t)table->count);
    if (json_object_set_new_nocheck(table->positions, name, position) < 0)
        return false;
    table->items[table->count++] = item;
    return true;
}

static void *table_at(struct registry *registry, const struct table *table, size_t index)
{
    atlasd_lock(&registry->lock);
    void *item = index < table->count ? table->items[index] : NULL;
    atlasd_unlock(&registry->lock);
    return item;
}

static void table_free(struct table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->items[i]);
    free(table->items);
    json_decref(table->positions);
}

/* A zeroed item of that size, followed by a copy of its name. */
static void *table_make(struct table *table, const char *name, size_t size)
{
    size_t name_size = strlen(name) + 1;
    char *item = calloc(1, size + name_size);
    if (!item || !table_add(table, name, item)) {
        free(item);
        return NULL;
    }
    memcpy(item + size, name, name_size);
    return item;
}

void atlasd_registry_init(struct registry *registry, struct atlasd_client *client,
                          const struct atlasd_options *options)
{
    *registry =
        (struct registry){ .client = client,
                           .pixel_quads = options->pixel_quads,
                           .hook = { options->decode_picture, options->user },
                           .only_rgba8 = options->create_texture && !options->create_gpu_texture };
    atlasd_pool_init(&registry->pool);
    atlasd_lock_init(&registry->lock);
}

static void free_names(struct atlasd_atlas *atlas)
{
    for (size_t i = 0; i < atlas->sprites.count; i++) {
        struct atlasd_sprite *sprite = atlas->sprites.items[i];
        json_decref(sprite->net.aliases);
        json_decref(sprite->net.boxes);
        free(sprite->game.boxes);
        free(sprite->net.mesh);
        free(sprite->game.mesh);
    }
    table_free(&atlas->sprites);
    for (size_t i = 0; i < atlas->animations.count; i++)
        free(((struct atlasd_animation *)atlas->animations.items[i])->game.cels);
    table_free(&atlas->animations);
}

static void free_atlases(struct table *atlases)
{
    for (size_t i = 0; i < atlases->count; i++) {
        struct atlasd_atlas *atlas = atlases->items[i];
        for (int index = 0; index < atlas->net.pages_made; index++) {
            struct page *page = atlas->net.pages[index];
            json_decref(page->net.description);
            json_decref(page->net.delivered);
            free(page);
        }
        free(atlas->net.pages);
        free_names(atlas);
    }
    table_free(atlases);
}

static void free_files(struct table *files)
{
    for (size_t i = 0; i < files->count; i++) {
        struct atlasd_file *file = files->items[i];
        json_decref(file->net.description);
        json_decref(file->net.delivered);
    }
    table_free(files);
}

void atlasd_registry_free(struct registry *registry)
{
    free_atlases(&registry->atlases);
    free_atlases(&registry->pictures);
    registry->names.count = 0; /* Its items have gone with their atlases. */
    table_free(&registry->names);
    table_free(&registry->images);
    table_free(&registry->crops);
    free_files(&registry->files);
    registry->fonts.count = 0;
    table_free(&registry->fonts);
    json_decref(registry->net.files);
    json_decref(registry->net.files_delivered);
    atlasd_pool_free(&registry->pool);
    atlasd_lock_free(&registry->lock);
}

static struct atlasd_atlas *atlas_named(struct registry *registry, struct table *table,
                                        const char *name)
{
    atlasd_lock(&registry->lock);
    struct atlasd_atlas *atlas = table_find(table, name);
    if (!atlas) {
        atlas = table_make(table, name, sizeof *atlas);
        if (atlas)
            *atlas = (struct atlasd_atlas){ .name = (char *)(atlas + 1),
                                            .registry = registry,
                                            .is_picture = table == &registry->pictures,
                                            .wish = { .atlas = atlas } };
    }
    atlasd_unlock(&registry->lock);
    return atlas;
}

struct atlasd_atlas *atlasd_registry_atlas(struct registry *registry, const char *name)
{
    return atlas_named(registry, &registry->atlases, name);
}

struct atlasd_atlas *atlasd_registry_picture(struct registry *registry, const char *name)
{
    return atlas_named(registry, &registry->pictures, name);
}

struct atlasd_atlas *atlasd_registry_picture_at(struct registry *registry, size_t index)
{
    return table_at(registry, &registry->pictures, index);
}

struct atlasd_atlas *atlasd_registry_find_picture(struct registry *registry, const char *name)
{
    atlasd_lock(&registry->lock);
    struct atlasd_atlas *picture = table_find(&registry->pictures, name);
    atlasd_unlock(&registry->lock);
    return picture;
}

/* `last` is the last sprite that has the name already, if any. */
static struct atlasd_sprite *make_sprite(struct atlasd_atlas *atlas, const char *name,
                                         struct atlasd_sprite *last)
{
    size_t name_size = strlen(name) + 1;
    struct atlasd_sprite *sprite =
        table_reserve(&atlas->sprites) ? malloc(sizeof *sprite + name_size) : NULL;
    if (!sprite || (!last && !table_add(&atlas->registry->names, name, sprite))) {
        free(sprite);
        return NULL;
    }
    *sprite = (struct atlasd_sprite){ .name = memcpy(sprite + 1, name, name_size),
                                      .registry = atlas->registry,
                                      .wish = { .atlas = atlas, .sprite = sprite } };
    atlas->sprites.items[atlas->sprites.count++] = sprite;
    if (last)
        atomic_store(&last->namesake, sprite);
    return sprite;
}

struct atlasd_sprite *atlasd_registry_sprite(struct atlasd_atlas *atlas, const char *name)
{
    atlasd_lock(&atlas->registry->lock);
    struct atlasd_sprite *sprite = table_find(&atlas->registry->names, name), *last = NULL;
    for (; sprite && sprite->wish.atlas != atlas; sprite = atomic_load(&sprite->namesake))
        last = sprite;
    if (!sprite)
        sprite = make_sprite(atlas, name, last);
    atlasd_unlock(&atlas->registry->lock);
    return sprite;
}

struct atlasd_sprite *atlasd_registry_first_named(struct registry *registry, const char *name)
{
    atlasd_lock(&registry->lock);
    struct atlasd_sprite *sprite = table_find(&registry->names, name);
    atlasd_unlock(&registry->lock);
    return sprite;
}

struct atlasd_sprite *atlasd_registry_follower(struct registry *registry, struct table *table,
                                               const char *key)
{
    assert(table == &registry->images || table == &registry->crops);
    struct atlasd_sprite *sprite = table_find(table, key);
    if (sprite)
        return sprite;
    sprite = table_make(table, key, sizeof *sprite);
    if (sprite)
        *sprite = (struct atlasd_sprite){ .name = (char *)(sprite + 1), .registry = registry };
    return sprite;
}

struct atlasd_sprite *atlasd_registry_find_image(struct registry *registry, const char *name)
{
    return table_find(&registry->images, name);
}

struct atlasd_animation *atlasd_registry_animation(struct atlasd_atlas *atlas, const char *name)
{
    atlasd_lock(&atlas->registry->lock);
    struct atlasd_animation *animation = table_find(&atlas->animations, name);
    if (!animation) {
        animation = table_make(&atlas->animations, name, sizeof *animation);
        if (animation)
            animation->name = (char *)(animation + 1);
    }
    atlasd_unlock(&atlas->registry->lock);
    return animation;
}

struct atlasd_animation *atlasd_registry_animation_at(struct atlasd_atlas *atlas, size_t index)
{
    return table_at(atlas->registry, &atlas->animations, index);
}

struct atlasd_atlas *atlasd_registry_at(struct registry *registry, size_t index)
{
    return table_at(registry, &registry->atlases, index);
}

static struct atlasd_file *file_named(struct registry *registry, struct table *table,
                                      const char *name)
{
    atlasd_lock(&registry->lock);
    struct atlasd_file *file = table_find(table, name);
    if (!file && table_reserve(&registry->files)) {
        file = table_make(table, name, sizeof *file);
        if (file && table != &registry->files)
            registry->files.items[registry->files.count++] = file;
        if (file)
            *file = (struct atlasd_file){ .name = (char *)(file + 1),
                                          .registry = registry,
                                          .is_font = table == &registry->fonts,
                                          .wish = { .file = file } };
    }
    atlasd_unlock(&registry->lock);
    return file;
}

struct atlasd_file *atlasd_registry_file(struct registry *registry, const char *name)
{
    return file_named(registry, &registry->files, name);
}

struct atlasd_file *atlasd_registry_font(struct registry *registry, const char *name)
{
    return file_named(registry, &registry->fonts, name);
}

struct atlasd_file *atlasd_registry_file_at(struct registry *registry, size_t index)
{
    return table_at(registry, &registry->files, index);
}

bool atlasd_registry_make_pages(struct atlasd_atlas *atlas, int count)
{
    if (count <= atlas->net.pages_made)
        return true;
    struct page **pages = realloc(atlas->net.pages, count * sizeof(struct page *));
    if (!pages)
        return false;
    atlas->net.pages = pages;
    for (int index = atlas->net.pages_made; index < count; index++) {
        pages[index] = malloc(sizeof(struct page));
        if (!pages[index])
            return false;
        *pages[index] = (struct page){ .atlas = atlas, .index = index };
        atlas->net.pages_made++;
    }
    return true;
}

const char *atlasd_atlas_name(const struct atlasd_atlas *atlas)
{
    return atlas->name;
}

const char *atlasd_sprite_name(const struct atlasd_sprite *sprite)
{
    return sprite->name;
}

struct atlasd_sprite *atlasd_sprite_at(struct atlasd_atlas *atlas, size_t index)
{
    return table_at(atlas->registry, &atlas->sprites, index);
}
