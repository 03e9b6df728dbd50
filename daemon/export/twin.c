#include "export/twin.h"

#include <stdlib.h>

#include "base/path.h"
#include "export/references.h"

static void add_if_shipped(const struct export *export, const char *name, struct map **names)
{
    if (map_find(export->snapshot->files, name))
        map_set(names, name, NULL);
}

/* Adds to *names the files that this one is made together with, unless it is a picture or a plain
 * copy. */
static void list_targets(const struct export *export, const struct export_file *file,
                         struct map **names)
{
    if (!file->loose || loose_file_original(file->loose) ||
        path_has_extension(file->own_path,
                           ".png .jpg .jpeg .webp .apng .gif .bmp .tga .qoi .pvr .ccz .gz .road"))
        return;
    const struct asset *asset = file->loose->asset;
    const struct linked *linked = asset->recipe.linked;
    for (size_t i = 1; linked && i < linked->count; i++)
        add_if_shipped(export, linked->inputs[i].name, names);
    const struct product *product = &asset->rendition->product;
    for (const struct part *part = product->parts; part < product->parts + product->count; part++)
        if (part != file->loose->part && part->name && part->name[0] == '/')
            add_if_shipped(export, part->name + 1, names);
}

/* Fills the empty *out with the file, with the suffix in each of its references to the targets. */
static bool write_twin(const struct export *export, const struct export_file *file,
                       const struct map *targets, struct buffer *out, struct error *err)
{
    struct buffer made = { 0 };
    if (!loose_file_read(file->loose, &made, err))
        return false;
    struct references references = references_find(file->own_path, buffer_bytes(&made));
    const char *base = references_base(file->own_path, file->loose);
    char **paths = xcalloc(references.count + 1, sizeof *paths);
    for (size_t i = 0; i < references.count; i++)
        if (references_follow(targets, base, references.items[i].path))
            paths[i] = export_suffixed(export->naming, references.items[i].path);
    bool ok = references_write(&references, buffer_bytes(&made), paths, out, err);
    for (size_t i = 0; i < references.count; i++)
        free(paths[i]);
    free(paths);
    references_free(&references);
    buffer_free(&made);
    return ok;
}

static void put_twin(struct folder *folder, const char *path, const struct export *export,
                     const struct export_file *file, struct map **problems)
{
    struct map *targets = NULL;
    list_targets(export, file, &targets);
    struct buffer text = { 0 };
    struct error err;
    if (targets && write_twin(export, file, targets, &text, &err)) {
        struct buffer *shared = buffer_share(&text);
        folder_put_text(folder, path, shared, digest_of(shared->data, shared->size));
        release(shared);
    } else if (targets) {
        problems_put(problems, path,
                     problem_new(SEVERITY_ERROR, file->own_path, 0, "%s", err.message));
    } else {
        folder_put_file(folder, path, file->loose);
    }
    buffer_free(&text);
    release(targets);
}

/* Of the parcels that share a folder, the one whose loose files lie under their own paths. */
static const struct parcel *plain_parcel(const struct parcels *parcels, const struct parcel *parcel)
{
    const struct parcel *plain = parcel;
    PARCELS_EACH (other, parcels) {
        if (other->format != parcel->format)
            continue;
        if (!*other->suffix)
            return other;
        if (other->profile.scale < plain->profile.scale ||
            (other->profile.scale == plain->profile.scale && other < plain))
            plain = other;
    }
    return plain;
}

/* Texts that atlasd cannot rewrite name files by their own paths, so one profile's lie there. A
 * sound needs no @2x twin: an engine that finds none takes the plain file. */
void twin_put_files(struct folder *folder, const struct parcels *parcels, struct parcel *parcel,
                    const struct map *snapshots, struct map **problems)
{
    const struct export *export = parcel->export;
    const struct parcel *plain = plain_parcel(parcels, parcel);
    const struct snapshot *plain_snapshot = map_get(snapshots, plain->profile.name);
    struct map *named_by_twins = NULL;
    MAP_EACH (entry, export->files)
        list_targets(export, entry->value, &named_by_twins);
    MAP_EACH (entry, export->files) {
        const struct export_file *file = entry->value;
        if (!file->loose)
            continue;
        const struct loose_file *same = map_get(plain_snapshot->files, file->own_path);
        char *own_path = xformat("%s/%s", parcel->folder, file->own_path);
        char *path = xformat("%s/%s", parcel->folder, entry->key);
        if (parcel == plain)
            folder_put_file(folder, own_path, file->loose);
        if (!same || !loose_file_original(file->loose) ||
            !digest_equal(same->id, file->loose->id) || map_find(named_by_twins, file->own_path))
            put_twin(folder, path, export, file, problems);
        else
            map_give(&parcel->places, entry->key, shared_text(own_path));
        free(path);
        free(own_path);
    }
    release(named_by_twins);
}
