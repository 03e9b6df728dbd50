#include "export/folder.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/path.h"
#include "codec/optimize.h"
#include "export/line_ends.h"
#include "export/listing.h"
#include "export/spellings.h"
#include "os/lock.h"
#include "project/names.h"
#include "publish/text.h"

/* When an output is written, so that none names a file that is not there yet. */
enum turn { TURN_AT_ONCE, TURN_COPY, TURN_TEXT, TURN_ENTRY, TURN_COUNT };

/* A shared block: one path that the folder is to have. */
struct output {
    struct job job;
    struct folder *folder;
    char *path, *full_path;
    struct listed listed;
    int64_t size; /* Once it has been made. */
    enum turn turn;
    bool is_optimized;
    bool is_there;   /* The listed checksum is then known. */
    bool is_foreign; /* Someone else's file has these very bytes. It serves, and stays theirs. */

    /* Where its bytes come from: one of these. */
    struct content content;
    struct buffer *text;
    struct output *first; /* An earlier output with the same id. */
};

struct folder {
    const struct fence *fence;
    const char *path;
    struct engine *engine;
    struct workers *workers;
    struct index *index;
    struct folder_options options;
    struct map *listing;
    struct map *stamps;          /* Of output_row: how this machine's last build left each file. */
    struct line_ends *line_ends; /* Only if it checks. */
    struct map *listed_paths;    /* By id, one of those in the listing. */

    struct lock lock;
    struct condition is_quiet;
    struct map *outputs; /* By path. */
    struct map *by_id;
    struct spellings spellings;
    size_t running;
    atomic_size_t changes;
    atomic_bool has_failed;
};

static bool stamp_at(const struct folder *folder, const char *path, struct stamp *stamp)
{
    char *full = path_join(folder->path, path);
    struct fs_info info;
    bool exists = fs_info_at(FS_CWD, full, FS_READ, &info);
    if (exists)
        *stamp = info.stamp;
    free(full);
    return exists;
}

static struct shown_path shown(const struct folder *folder, const char *path)
{
    char *full = path_join(folder->path, path);
    struct shown_path shown = path_shown(full);
    free(full);
    return shown;
}

void folder_fail(struct folder *folder, const char *path, const struct error *err)
{
    log_error("%s: %s", shown(folder, path).text, err->message);
    folder->has_failed = true;
}

static void write_listing(struct folder *folder, const struct map *listing)
{
    struct error err;
    if (!folder->options.only_checks && !listing_write(folder->fence, listing, &err))
        folder_fail(folder, BUILT_LIST, &err);
}

struct folder *folder_open(const struct fence *fence, struct engine *engine,
                           struct folder_options options, struct error *err)
{
    struct index *index = store_index(engine_store(engine));
    const char *path = fence->path;
    if (!options.only_checks && !listing_recover(fence, err)) {
        error_set(err, 0, "%s/" BUILT_LIST ": %s", path, err->message);
        return NULL;
    }
    struct folder *folder = xcalloc(1, sizeof *folder);
    *folder = (struct folder){ .fence = fence,
                               .path = path,
                               .engine = engine,
                               .workers = engine_workers(engine),
                               .index = index,
                               .options = options,
                               .listing = listing_read(path),
                               .stamps = index_read_outputs(index, path) };
    if (options.only_checks)
        folder->line_ends = line_ends_new(folder->listing);
    MAP_EACH (entry, folder->listing)
        map_give(&folder->listed_paths, digest_hex(((struct listed *)entry->value)->id).text,
                 shared_text(entry->key));
    lock_init(&folder->lock, RANK_EXPORT_FOLDER);
    condition_init(&folder->is_quiet);
    /* First of all, so that a daemon that watches this folder never takes a page for art. */
    struct stamp stamp;
    if (!stamp_at(folder, BUILT_LIST, &stamp))
        write_listing(folder, NULL);
    spellings_open(&folder->spellings, fence, folder->listing);
    return folder;
}

static void wait_for_workers(struct folder *folder)
{
    lock_take(&folder->lock);
    while (folder->running)
        condition_wait(&folder->is_quiet, &folder->lock, NEVER);
    lock_drop(&folder->lock);
}

void folder_close(struct folder *folder)
{
    wait_for_workers(folder);
    release(folder->listing);
    release(folder->stamps);
    release(folder->line_ends);
    release(folder->listed_paths);
    release(folder->outputs);
    release(folder->by_id);
    spellings_close(&folder->spellings);
    condition_destroy(&folder->is_quiet);
    lock_destroy(&folder->lock);
    free(folder);
}

struct engine *folder_engine(const struct folder *folder)
{
    return folder->engine;
}

const char *folder_listed_extension(const struct folder *folder, struct digest id)
{
    const char *path = map_get(folder->listed_paths, digest_hex(id).text);
    return path && folder->options.only_checks ? path_extension(path) : NULL;
}

void folder_report_names(struct folder *folder, struct map **problems)
{
    lock_take(&folder->lock);
    spellings_report(&folder->spellings, problems);
    lock_drop(&folder->lock);
}

size_t folder_change_count(const struct folder *folder)
{
    return folder->changes;
}

static int64_t size_of(const struct output *output)
{
    struct stamp stamp;
    if (output->is_there && stamp_at(output->folder, output->path, &stamp))
        return stamp.size;
    return output->first ? size_of(output->first) : output->size;
}

int64_t folder_size_of(const struct folder *folder, const char *path)
{
    const struct output *output = map_get(folder->outputs, path);
    return output ? size_of(output) : -1;
}

int64_t folder_size(const struct folder *folder)
{
    int64_t size = 0;
    MAP_EACH (entry, folder->outputs)
        size += size_of(entry->value);
    return size;
}

static bool is_as_left(const struct folder *folder, const char *path, struct digest id)
{
    const struct output_row *row = map_get(folder->stamps, path);
    struct stamp stamp;
    return row && digest_equal(row->id, id) && stamp_at(folder, path, &stamp) &&
           stamp_equal(stamp, row->stamp);
}

bool folder_is_current(const struct folder *folder, struct digest fingerprint)
{
    bool is_current = is_as_left(folder, BUILT_LIST, fingerprint);
    MAP_EACH (entry, folder->listing)
        is_current =
            is_current && is_as_left(folder, entry->key, ((struct listed *)entry->value)->id);
    return is_current;
}

static bool is_already_right(struct output *output)
{
    const struct listed *listed = map_get(output->folder->listing, output->path);
    if (!listed || !digest_equal(listed->id, output->listed.id) ||
        !(is_as_left(output->folder, output->path, listed->id) ||
          file_has_digest(output->full_path, listed->checksum)))
        return false;
    output->listed = *listed;
    return true;
}

static bool copy_original(struct art_file *original, int parent, const char *name,
                          struct error *err)
{
    int fd = art_file_open(original, err);
    if (fd < 0)
        return error_set(err, 0, "%s %s", original->path, err->message);
    struct fs_info before, after;
    bool ok = fs_info(fd, &before) && file_write_stream_at(parent, name, fd, err);
    if (ok && (!fs_info(fd, &after) || after.stamp.size != original->row.stamp.size ||
               before.stamp.mtime != after.stamp.mtime)) {
        fs_remove(parent, name);
        ok = error_set(err, 0, "%s was changed while it was copied", original->path);
    }
    fs_close(fd);
    return ok;
}

static struct art_file *original_of(const struct output *output)
{
    return output->content.file ? loose_file_original(output->content.file) : NULL;
}

static bool is_searched(struct content content)
{
    return content.page && content.page->live && content.plane == PLANE_COLOUR;
}

static bool make_content(const struct folder *folder, struct content content, struct buffer *made,
                         struct error *err)
{
    if (!is_searched(content))
        return content_make(folder->workers, content, made, err);
    struct page_verdict verdict;
    if (!objects_obtain_shipped(engine_objects(folder->engine), content.page->live, made, &verdict,
                                err))
        return false;
    const struct container_format *found = &atlasd_containers[verdict.container];
    return strcmp(found->extension, content_extension(content).text) == 0 ||
           error_set(err, 0, "has come out as %s this time; build again", found->name);
}

/* Finds its checksum, and makes its bytes unless they lie somewhere already. */
static bool make_output(struct output *output, struct buffer *made, struct error *err)
{
    const struct art_file *original = original_of(output);
    bool ok = true;
    if (!output->text && !output->first && !original)
        ok = make_content(output->folder, output->content, made, err);
    if (ok && output->is_optimized)
        ok = png_optimize(made, err);
    struct bytes bytes = buffer_bytes(output->text ? output->text : made);
    output->listed.checksum = output->first ? output->first->listed.checksum
                              : original    ? original->row.content
                                            : digest_of(bytes.data, bytes.size);
    output->size = original ? original->row.stamp.size : (int64_t)bytes.size;
    return ok;
}

/* A hard link would tie the output to a file that someone else may edit. */
static bool copy_first(const struct output *first, int parent, const char *name, struct error *err)
{
    if (!first->is_foreign && !first->folder->options.shuns_links)
        return file_link_at(first->full_path, parent, name, err);
    struct stamp stamp;
    int fd = file_open(first->full_path, &stamp, err);
    bool ok = fd >= 0 && file_write_stream_at(parent, name, fd, err);
    fs_close(fd);
    return ok;
}

static bool is_own(struct folder *folder, const char *path)
{
    lock_take(&folder->lock);
    bool is_own = map_find(folder->listing, path) || spellings_is_own(&folder->spellings, path);
    lock_drop(&folder->lock);
    return is_own;
}

static bool write_output(struct output *output, int parent, const struct buffer *made,
                         struct error *err)
{
    struct folder *folder = output->folder;
    const char *name = path_name(output->path);
    struct fs_info info;
    bool exists = fs_info_at(parent, name, FS_READ, &info);
    output->is_foreign = exists && !is_own(folder, output->path);
    if (exists && file_has_digest(output->full_path, output->listed.checksum))
        return true;
    if (output->is_foreign)
        return error_set(
            err, 0, "is in the way, and atlasd did not write it; move it, or pass another --out");
    folder->changes++;
    lock_take(&folder->lock); /* Not every file system appends in one step. */
    bool is_claimed = listing_claim(folder->fence, output->path, err);
    lock_drop(&folder->lock);
    if (!is_claimed)
        return false;
    if (output->first)
        return copy_first(output->first, parent, name, err);
    if (original_of(output))
        return copy_original(original_of(output), parent, name, err);
    return file_write_at(parent, name, buffer_bytes(output->text ? output->text : made), err);
}

static void report_difference(struct folder *folder, const char *path, const char *how)
{
    log_info("%s: %s", shown(folder, path).text, how);
    folder->changes++;
}

/* In the file that is there, and in the art that it would be made from. */
static void examine_line_ends(const struct output *output)
{
    struct line_ends *line_ends = output->folder->line_ends;
    struct loose_file *file = output->content.file;
    struct buffer made = { 0 };
    struct error err;
    if (original_of(output))
        line_ends_examine_file(line_ends, original_of(output)->location);
    else if (file && loose_file_read(file, &made, &err))
        line_ends_examine(line_ends, file->asset->recipe.file->location, buffer_bytes(&made));
    if (!output->content.page)
        line_ends_examine_file(line_ends, output->full_path);
    buffer_free(&made);
}

static void check_output(struct output *output)
{
    struct folder *folder = output->folder;
    struct buffer made = { 0 };
    struct error err;
    output->is_there =
        is_already_right(output) ||
        (!map_find(folder->listing, output->path) && folder_has(folder->path, output->path) &&
         make_output(output, &made, &err) &&
         file_has_digest(output->full_path, output->listed.checksum));
    if (!output->is_there) {
        report_difference(folder, output->path, "is missing or out of date");
        examine_line_ends(output);
    }
    if (!output->is_there && !output->size && folder->options.measures &&
        !make_output(output, &made, &err))
        folder_fail(folder, output->path, &err);
    buffer_free(&made);
}

static void bring_up_to_date(struct output *output)
{
    struct folder *folder = output->folder;
    if (folder->options.only_checks) {
        check_output(output);
        return;
    }
    struct buffer made = { 0 };
    struct error err;
    /* Even for a file that is right, since a list may name one that is art by now. */
    int parent = fence_enter(folder->fence, output->path, true, &err);
    output->is_there =
        parent >= 0 && (is_already_right(output) || (make_output(output, &made, &err) &&
                                                     write_output(output, parent, &made, &err)));
    if (!output->is_there)
        folder_fail(folder, output->path, &err);
    fs_close(parent);
    buffer_free(&made);
}

static void run_output(struct job *job)
{
    struct output *output = (struct output *)job;
    struct folder *folder = output->folder;
    bring_up_to_date(output);
    if (output->content.page)
        page_drop(output->content.page);
    release(output->text);
    output->text = NULL;
    lock_take(&folder->lock);
    if (--folder->running == 0)
        condition_broadcast(&folder->is_quiet);
    lock_drop(&folder->lock);
}

static void output_clear(void *block)
{
    struct output *output = block;
    free(output->path);
    free(output->full_path);
    content_release(output->content);
    release(output->text);
}

/* Of two things for one path, the first stays; the export reports the clash. */
static void put(struct folder *folder, const char *path, struct output draft)
{
    struct digest_hex id = digest_hex(draft.listed.id);
    lock_take(&folder->lock);
    struct output *output = NULL;
    if (!map_find(folder->outputs, path) &&
        spellings_add(&folder->spellings, path, draft.listed.id)) {
        struct output *first = draft.text ? NULL : map_get(folder->by_id, id.text);
        output = shared_new(sizeof *output, output_clear);
        *output = (struct output){ .job.finish = run_output,
                                   .folder = folder,
                                   .path = xstrdup(path),
                                   .full_path = path_join(folder->path, path),
                                   .listed = draft.listed,
                                   .turn = first ? TURN_COPY : draft.turn,
                                   .text = retain(draft.text),
                                   .first = first };
        map_give(&folder->outputs, path, output);
    }
    bool starts = output && output->turn == TURN_AT_ONCE;
    if (starts) {
        output->content = content_retain(draft.content);
        output->is_optimized = draft.is_optimized;
        map_set(&folder->by_id, id.text, output);
        folder->running++;
    }
    lock_drop(&folder->lock);

    if (starts && output->content.page)
        page_hold(output->content.page);
    /* Ahead of further decoding, so that pixels leave memory as fast as they come. */
    if (starts)
        pool_cut_in(folder->workers->bulk, &output->job);
}

static struct output draft_of(struct folder *folder, struct content content)
{
    struct output draft = { .folder = folder,
                            .listed.id = content_id(content),
                            .content = content };
    draft.is_optimized = folder->options.optimizes && !is_searched(content) &&
                         !original_of(&draft) &&
                         strcasecmp(content_extension(content).text, ".png") == 0;
    if (content.plane)
        digest_mix_text(&draft.listed.id, page_plane_name(content.page, content.plane));
    if (draft.is_optimized)
        digest_mix_text(&draft.listed.id, "optimized");
    return draft;
}

void folder_put_plane(struct folder *folder, const char *path, struct page *page, int plane)
{
    put(folder, path, draft_of(folder, (struct content){ .page = page, .plane = plane }));
}

void folder_put_file(struct folder *folder, const char *path, struct loose_file *file)
{
    put(folder, path, draft_of(folder, (struct content){ .file = file }));
}

void folder_put_text(struct folder *folder, const char *path, struct buffer *text,
                     struct digest digest)
{
    put(folder, path, (struct output){ .listed.id = digest, .turn = TURN_TEXT, .text = text });
}

void folder_put_entry(struct folder *folder, const char *path, json_t *json)
{
    struct buffer *text = buffer_share(&(struct buffer){ 0 });
    text_add_json(text, json);
    put(folder, path,
        (struct output){
            .listed.id = digest_of(text->data, text->size), .turn = TURN_ENTRY, .text = text });
    release(text);
}

/* A search may have come out as another container where the file was made. */
static bool read_listed(const struct output *draft, struct buffer *out)
{
    const struct folder *folder = draft->folder;
    const char *path = map_get(folder->listed_paths, digest_hex(draft->listed.id).text);
    if (!path || (is_searched(draft->content) &&
                  !path_has_extension(path, content_extension(draft->content).text)))
        return false;
    const struct listed *listed = map_get(folder->listing, path);
    char *full = path_join(folder->path, path);
    bool ok = file_read(full, out, &(struct error){ 0 }) &&
              digest_equal(digest_of(out->data, out->size), listed->checksum);
    free(full);
    if (!ok)
        buffer_free(out);
    return ok;
}

struct buffer *folder_obtain(struct folder *folder, struct content content, const char *name)
{
    struct output draft = draft_of(folder, content);
    assert(!original_of(&draft));
    struct buffer bytes = { 0 };
    struct error err;
    if (read_listed(&draft, &bytes) || make_output(&draft, &bytes, &err))
        return buffer_share(&bytes);
    folder_fail(folder, name, &err);
    buffer_free(&bytes);
    return NULL;
}

void folder_put_obtained(struct folder *folder, const char *path, struct content content,
                         struct buffer *bytes)
{
    put(folder, path, (struct output){ .listed = draft_of(folder, content).listed, .text = bytes });
}

/* One that was claimed, or pulled, has no checksum to tell by. */
static bool is_as_written(const struct folder *folder, const char *path,
                          const struct listed *listed)
{
    char *full = path_join(folder->path, path);
    bool is_as_written = digest_equal(listed->checksum, (struct digest){ 0 }) ||
                         is_as_left(folder, path, listed->id) ||
                         file_has_digest(full, listed->checksum);
    free(full);
    return is_as_written;
}

static void remove_empty_parents(const struct folder *folder, const char *path)
{
    char *way = xstrdup(path);
    bool is_removed = true;
    for (char *slash; is_removed && (slash = strrchr(way, '/'));) {
        struct error err;
        *slash = 0;
        int parent = fence_enter(folder->fence, way, false, &err);
        is_removed = parent >= 0 && fs_remove_folder(parent, path_name(way));
        fs_close(parent);
    }
    free(way);
}

/* What the fence keeps it from is someone else's, and only leaves the list. */
static void remove_stale(struct folder *folder, const char *path, const struct listed *listed)
{
    struct error err;
    int parent = fence_enter(folder->fence, path, false, &err);
    if (parent < 0) {
        if (err.code && err.code != ENOENT && err.code != ENOTDIR)
            folder_fail(folder, path, &err);
        return;
    }
    if (folder_has(folder->path, path) && !is_as_written(folder, path, listed)) {
        log_warning("%s: is no longer built, but stays, since it is not as atlasd wrote it",
                    shown(folder, path).text);
    } else if (fs_remove(parent, path_name(path))) {
        folder->changes++;
    } else if (errno != ENOENT) {
        error_set(&err, errno, "cannot be removed");
        folder_fail(folder, path, &err);
    }
    fs_close(parent);
    remove_empty_parents(folder, path);
}

static void respell(struct folder *folder)
{
    size_t changes = 0;
    struct error err;
    if (!spellings_rename(&folder->spellings, folder->listing, &changes, &err)) {
        log_error("in %s, %s", path_shown(folder->path).text, err.message);
        folder->has_failed = true;
    }
    folder->changes += changes;
}

static void note_stamp(const struct folder *folder, const char *path, struct digest id,
                       struct map **rows)
{
    struct output_row row = { .id = id };
    if (stamp_at(folder, path, &row.stamp))
        map_give(rows, path, shared_copy(&row, sizeof row));
}

/* Last of all, since making or removing a hard link changes the stamp of its other names. */
static void finish_listing(struct folder *folder, struct digest fingerprint)
{
    struct map *listing = NULL;
    struct map *rows = NULL;
    MAP_EACH (entry, folder->outputs) {
        const struct output *output = entry->value;
        /* No stamp would tell that it has gone, so the next build must look again. */
        if (output->is_foreign) {
            fingerprint = (struct digest){ 0 };
            continue;
        }
        map_give(&listing, entry->key, shared_copy(&output->listed, sizeof output->listed));
        note_stamp(folder, entry->key, output->listed.id, &rows);
    }
    write_listing(folder, listing);
    note_stamp(folder, BUILT_LIST, folder->has_failed ? (struct digest){ 0 } : fingerprint, &rows);

    struct index *index = folder->index;
    struct error err;
    index_begin(index);
    index_put_outputs(index, folder->path, rows);
    if (!index_commit(index, &err))
        log_warning("%s", err.message);
    release(rows);
    release(listing);
}

bool folder_commit(struct folder *folder, const struct digest *fingerprint)
{
    wait_for_workers(folder);
    /* A failure stops it before the texts, which then still describe the last build. */
    for (enum turn turn = TURN_COPY; turn < TURN_COUNT; turn++)
        MAP_EACH (entry, folder->outputs)
            if (((struct output *)entry->value)->turn == turn && !folder->has_failed)
                bring_up_to_date(entry->value);

    MAP_EACH (entry, folder->listing) {
        if (folder->has_failed || map_find(folder->outputs, entry->key))
            continue;
        if (folder->options.only_checks)
            report_difference(folder, entry->key, "is stale");
        else if (!spellings_is_in_use(&folder->spellings, entry->key))
            remove_stale(folder, entry->key, entry->value);
    }
    if (!folder->has_failed && !folder->options.only_checks)
        respell(folder);
    if (!folder->has_failed && !folder->options.only_checks)
        finish_listing(folder, fingerprint ? *fingerprint : (struct digest){ 0 });
    return !folder->has_failed;
}
