#include "export/folder.h"

#include <stdlib.h>

#include "base/log.h"
#include "export/line_ends.h"
#include "export/output.h"
#include "export/stale.h"
#include "protocol/built.h"
#include "publish/text.h"

void folder_fail(struct folder *folder, const char *path, const struct error *err)
{
    folder_report_failure(folder, path, err);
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
    if (!folder_stamp_at(folder, BUILT_LIST, &stamp))
        write_listing(folder, NULL);
    spellings_open(&folder->spellings, fence, folder->listing);
    return folder;
}

bool folder_wait(struct folder *folder)
{
    lock_take(&folder->lock);
    while (folder->running)
        condition_wait(&folder->is_quiet, &folder->lock, NEVER);
    lock_drop(&folder->lock);
    return !folder->has_failed;
}

void folder_close(struct folder *folder)
{
    folder_wait(folder);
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
    if (output->is_there && folder_stamp_at(output->folder, output->path, &stamp))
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

bool folder_is_current(const struct folder *folder, struct digest fingerprint)
{
    bool is_current = folder_is_as_left(folder, BUILT_LIST, fingerprint);
    MAP_EACH (entry, folder->listing)
        is_current = is_current &&
                     folder_is_as_left(folder, entry->key, ((struct listed *)entry->value)->id);
    return is_current;
}

static void run_output(struct job *job)
{
    struct output *output = (struct output *)job;
    struct folder *folder = output->folder;
    output_bring_up_to_date(output);
    if (output->content.page)
        page_drop(output->content.page);
    content_release(output->content);
    output->content = (struct content){ 0 };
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
static void put(struct folder *folder, const char *path, struct output proposal)
{
    struct digest_hex id = digest_hex(proposal.listed.id);
    lock_take(&folder->lock);
    struct output *output = NULL;
    if (!map_find(folder->outputs, path) &&
        spellings_add(&folder->spellings, path, proposal.listed.id)) {
        struct output *first = proposal.text ? NULL : map_get(folder->by_id, id.text);
        output = shared_new(sizeof *output, output_clear);
        *output = (struct output){ .job.finish = run_output,
                                   .folder = folder,
                                   .path = xstrdup(path),
                                   .full_path = path_join(folder->path, path),
                                   .listed = proposal.listed,
                                   .turn = first ? TURN_COPY : proposal.turn,
                                   .text = retain(proposal.text),
                                   .first = first };
        map_give(&folder->outputs, path, output);
    }
    bool starts = output && output->turn == TURN_AT_ONCE;
    if (starts) {
        output->content = content_retain(proposal.content);
        output->is_optimized = proposal.is_optimized;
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

void folder_put_plane(struct folder *folder, const char *path, struct page *page, int plane)
{
    put(folder, path, output_proposal(folder, (struct content){ .page = page, .plane = plane }));
}

void folder_put_file(struct folder *folder, const char *path, struct loose_file *file)
{
    put(folder, path, output_proposal(folder, (struct content){ .file = file }));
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

struct buffer *folder_obtain(struct folder *folder, struct content content, const char *name)
{
    struct output proposal = output_proposal(folder, content);
    struct buffer bytes = { 0 };
    struct error err;
    if (output_obtain(&proposal, &bytes, &err))
        return buffer_share(&bytes);
    folder_fail(folder, name, &err);
    buffer_free(&bytes);
    return NULL;
}

void folder_put_obtained(struct folder *folder, const char *path, struct content content,
                         struct buffer *bytes)
{
    put(folder, path,
        (struct output){ .listed = output_proposal(folder, content).listed, .text = bytes });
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
    if (folder_stamp_at(folder, path, &row.stamp))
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
    folder_wait(folder);
    /* A failure stops it before the texts, which then still describe the last build. */
    for (enum turn turn = TURN_COPY; turn < TURN_COUNT; turn++)
        MAP_EACH (entry, folder->outputs)
            if (((struct output *)entry->value)->turn == turn && !folder->has_failed)
                output_bring_up_to_date(entry->value);

    MAP_EACH (entry, folder->listing) {
        if (folder->has_failed || map_find(folder->outputs, entry->key))
            continue;
        if (folder->options.only_checks)
            folder_report_difference(folder, entry->key, "is stale");
        else if (!spellings_is_in_use(&folder->spellings, entry->key))
            stale_remove(folder, entry->key, entry->value);
    }
    if (!folder->has_failed && !folder->options.only_checks)
        respell(folder);
    if (!folder->has_failed && !folder->options.only_checks)
        finish_listing(folder, fingerprint ? *fingerprint : (struct digest){ 0 });
    return !folder->has_failed;
}
