#include "client/net/diff_files.h"

#include <stdlib.h>
#include <string.h>

static void assign(json_t **to, json_t *value)
{
    json_incref(value);
    json_decref(*to);
    *to = value;
}

/* Null if there is no such file. */
static json_t *description_of(const struct atlasd_file *file)
{
    json_t *json = json_object_get(file->registry->net.files, file->name);
    return json ? json : json_null();
}

/* Turns a font's record into that of its metrics, if it has any. */
static const char *read_font(struct file_step *step, struct wire_file *wire)
{
    struct registry *registry = step->file->registry;
    const json_t *font = wire->font;
    step->lacks_metrics = wire->url && !font;
    *wire = (struct wire_file){ 0 };
    const char *wrong = font ? atlasd_wire_file_read(font, wire) : NULL;
    if (wrong || !font)
        return wrong;
    for (int axis = 0; axis < 2 && !registry->pixel_quads; axis++)
        wire->draw[axis] /= registry->net.scale;
    size_t count = json_array_size(wire->pages);
    step->pages.at = calloc(count + 1, sizeof(struct atlasd_sprite *));
    for (; step->pages.at && step->pages.count < count; step->pages.count++) {
        const char *name = json_string_value(json_array_get(wire->pages, step->pages.count));
        struct atlasd_atlas *picture = atlasd_registry_picture(registry, name);
        struct atlasd_sprite *sprite = picture ? atlasd_registry_sprite(picture, name) : NULL;
        if (!sprite)
            return OUT_OF_MEMORY;
        picture->net.is_font_page = true;
        step->pages.at[step->pages.count] = sprite;
    }
    return step->pages.at ? NULL : OUT_OF_MEMORY;
}

const char *atlasd_diff_read(struct atlasd_file *file, struct update *update)
{
    json_t *description = description_of(file);
    struct wire_file wire = { 0 };
    const char *wrong =
        json_is_null(description) ? NULL : atlasd_wire_file_read(description, &wire);
    if (wrong)
        return wrong;
    struct file_step *step = malloc(sizeof *step);
    if (!step)
        return OUT_OF_MEMORY;
    *step = (struct file_step){ .next = update->files,
                                .file = file,
                                .epoch = file->net.epoch,
                                .source = json_incref(description),
                                .update = update };
    update->files = step;
    assign(&file->net.description, description);
    wrong = file->is_font ? read_font(step, &wire) : NULL;
    step->draw[0] = (float)wire.draw[0];
    step->draw[1] = (float)wire.draw[1];
    step->size = wire.bytes;
    step->request.path = wire.url;
    return wrong;
}

bool atlasd_diff_needs_read(struct atlasd_file *file)
{
    unsigned epoch = atomic_load(&file->epoch);
    if (file->net.epoch != epoch) {
        file->net.epoch = epoch;
        assign(&file->net.description, NULL);
        assign(&file->net.delivered, NULL);
    }
    return !file->net.description && atomic_load(&file->wish.wanted);
}

static const char *merge_changes(json_t *all, json_t *changes)
{
    const char *name;
    json_t *json;
    json_object_foreach (changes, name, json) {
        if (json_is_null(json))
            json_object_del(all, name);
        else if (json_object_set_nocheck(all, name, json) < 0)
            return OUT_OF_MEMORY;
    }
    return NULL;
}

const char *atlasd_diff_files(struct registry *registry, json_t *files, struct update *update)
{
    if (files && !json_is_object(files))
        return "the files are not an object";
    bool whole = update->change.caught_up;
    if (whole) {
        json_decref(registry->net.files);
        registry->net.files = files ? json_incref(files) : json_object();
    } else if (json_object_size(files) == 0) {
        return NULL;
    }
    /* A copy, since later events change the list before this update is handed over. */
    update->file_list = json_copy(whole ? registry->net.files : files);
    if (!update->file_list)
        return OUT_OF_MEMORY;
    const char *wrong = whole ? NULL : merge_changes(registry->net.files, files);
    struct atlasd_file *file;
    for (size_t i = 0; !wrong && (file = atlasd_registry_file_at(registry, i)); i++) {
        if (whole)
            assign(&file->net.description, file->net.delivered);
        if (!atlasd_diff_needs_read(file) && file->net.description &&
            !json_equal(file->net.description, description_of(file)))
            wrong = atlasd_diff_read(file, update);
    }
    return wrong;
}

/* Either description may be NULL or null. Without memory the change goes unlisted. */
static void list_change(struct update *update, const char *name, json_t *before, json_t *after)
{
    bool existed = json_is_object(before), exists = json_is_object(after);
    if ((!existed && !exists) || json_equal(before, after))
        return;
    struct file_change change = { strdup(name), exists ? ATLASD_ADDED : ATLASD_REMOVED };
    if (existed && exists)
        change.effect = ATLASD_REPAINTED;
    if (change.name &&
        !atlasd_text_append(&update->file_changes, (const char *)&change, sizeof change))
        free(change.name);
}

static void list_changes(json_t **delivered, struct update *update)
{
    const char *name;
    json_t *json;
    json_object_foreach (update->file_list, name, json)
        list_change(update, name, json_object_get(*delivered, name), json);
    if (!update->change.caught_up) {
        merge_changes(*delivered, update->file_list);
        return;
    }
    json_object_foreach (*delivered, name, json)
        if (!json_object_get(update->file_list, name))
            list_change(update, name, json, NULL);
    assign(delivered, update->file_list);
}

void atlasd_diff_files_delivered(struct registry *registry, struct update *update)
{
    list_changes(&registry->net.files_delivered, update);
    assign(&update->file_list, NULL);
    for (struct file_step *step = update->files; step; step = step->next) {
        /* False equals no description, so the next manifest tries a failed file again. */
        if (step->epoch == step->file->net.epoch)
            assign(&step->file->net.delivered, step->failure.message ? json_false() : step->source);
        assign(&step->source, NULL);
    }
}
