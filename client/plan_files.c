/* The part of planning that is about files. The registry keeps the list of all that the source has,
 * and only those that the game holds get steps. */
#include <stdlib.h>

#include "client/plan.h"

static void assign(json_t **to, json_t *value)
{
    json_incref(value);
    json_decref(*to);
    *to = value;
}

/* Null if there is no such file. */
static json_t *description_of(const struct atlasd_file *file)
{
    json_t *json = json_object_get(file->registry->planned.files, file->name);
    return json ? json : json_null();
}

const char *atlasd_plan_read(struct atlasd_file *file, struct update *update)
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
                                .epoch = file->planned.epoch,
                                .size = wire.bytes,
                                .request = { .path = wire.url },
                                .source = json_incref(description),
                                .update = update };
    update->files = step;
    assign(&file->planned.description, description);
    return NULL;
}

bool atlasd_plan_needs_read(struct atlasd_file *file)
{
    unsigned epoch = atomic_load(&file->epoch);
    if (file->planned.epoch != epoch) {
        file->planned.epoch = epoch;
        assign(&file->planned.description, NULL);
        assign(&file->planned.delivered, NULL);
    }
    return !file->planned.description && atomic_load(&file->wish.wanted);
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

const char *atlasd_plan_files(struct registry *registry, json_t *files, struct update *update)
{
    if (files && !json_is_object(files))
        return "the files are not an object";
    bool whole = update->change.caught_up;
    if (whole) {
        json_decref(registry->planned.files);
        registry->planned.files = files ? json_incref(files) : json_object();
    } else if (json_object_size(files) == 0) {
        return NULL;
    }
    const char *wrong = whole ? NULL : merge_changes(registry->planned.files, files);
    struct atlasd_file *file;
    for (size_t i = 0; !wrong && (file = atlasd_registry_file_at(registry, i)); i++) {
        if (whole)
            assign(&file->planned.description, file->planned.delivered);
        if (!atlasd_plan_needs_read(file) && file->planned.description &&
            !json_equal(file->planned.description, description_of(file)))
            wrong = atlasd_plan_read(file, update);
    }
    return wrong;
}

void atlasd_plan_files_delivered(struct update *update)
{
    for (struct file_step *step = update->files; step; step = step->next) {
        /* False equals no description, so the next manifest tries a failed file again. */
        if (step->epoch == step->file->planned.epoch)
            assign(&step->file->planned.delivered, step->failure ? json_false() : step->source);
        assign(&step->source, NULL);
    }
}
