#include "export/output.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "codec/optimize.h"
#include "export/line_ends.h"

static bool is_already_right(struct output *output)
{
    const struct listed *listed = map_get(output->folder->listing, output->path);
    if (!listed || !digest_equal(listed->id, output->listed.id) ||
        !(folder_is_as_left(output->folder, output->path, listed->id) ||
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

/* The page is NULL for a loose file. */
static bool optimize(const struct page *page, struct buffer *file, struct error *err)
{
    enum { BYTES_A_TEXEL = 10 }; /* Decoded, filtered and packed. */
    if (page)
        page_reserve(page, BYTES_A_TEXEL * size_area(page_size(page)));
    bool ok = png_optimize(file, err);
    if (page)
        page_release(page);
    return ok;
}

/* Finds its checksum, and makes its bytes unless they lie somewhere already. */
static bool make_output(struct output *output, struct buffer *made, struct error *err)
{
    const struct art_file *original = original_of(output);
    bool ok = true;
    if (!output->text && !output->first && !original)
        ok = make_content(output->folder, output->content, made, err);
    if (ok && output->is_optimized)
        ok = optimize(output->content.page, made, err);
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
        folder_report_difference(folder, output->path, "is missing or out of date");
        examine_line_ends(output);
    }
    if (!output->is_there && !output->size && folder->options.measures &&
        !make_output(output, &made, &err))
        folder_report_failure(folder, output->path, &err);
    buffer_free(&made);
}

void output_bring_up_to_date(struct output *output)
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
        folder_report_failure(folder, output->path, &err);
    fs_close(parent);
    buffer_free(&made);
}

struct output output_proposal(struct folder *folder, struct content content)
{
    struct output proposal = { .folder = folder,
                               .listed.id = content_id(content),
                               .content = content };
    proposal.is_optimized = folder->options.optimizes && !is_searched(content) &&
                            !original_of(&proposal) &&
                            strcasecmp(content_extension(content).text, ".png") == 0;
    if (content.plane)
        digest_mix_text(&proposal.listed.id, page_plane_name(content.page, content.plane));
    if (proposal.is_optimized)
        digest_mix_text(&proposal.listed.id, "optimized");
    return proposal;
}

/* A search may have come out as another container where the file was made. */
static bool read_listed(const struct output *proposal, struct buffer *out)
{
    const struct folder *folder = proposal->folder;
    const char *path = map_get(folder->listed_paths, digest_hex(proposal->listed.id).text);
    if (!path || (is_searched(proposal->content) &&
                  !path_has_extension(path, content_extension(proposal->content).text)))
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

bool output_obtain(struct output *proposal, struct buffer *out, struct error *err)
{
    assert(!original_of(proposal));
    return read_listed(proposal, out) || make_output(proposal, out, err);
}
