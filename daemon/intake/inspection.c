#include "intake/inspection.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/path.h"
#include "intake/secrets.h"
#include "os/fs.h"
#include "source/json_kinds.h"
#include "source/mentions.h"

#define ASKED_FOR "asked for"

struct reading {
    const struct inquiry *inquiry;
    int fd;
    struct file_row row;
    struct buffer bytes; /* For a kind that looks at them. */
    struct mentions *mentions;
    struct secrets *secrets;
    enum skip skip;
    bool needs_rule, was_written_meanwhile;
};

bool row_was_asked_for(const struct file_row *row)
{
    return json_object_get(row->facts.details, ASKED_FOR);
}

/* False if the file is to be passed over. */
static bool admit(struct reading *reading, enum skip skip)
{
    struct admission admission = reading->inquiry->admission;
    if (skip == SKIP_KEY ? !admission.is_named : skip && admission.access == ACCESS_SCREENED)
        reading->skip = skip;
    reading->needs_rule |= skip != SKIP_NONE;
    return !reading->skip;
}

static bool is_lfs_pointer(struct bytes start)
{
    static const char first_line[] = "version https://git-lfs.github.com/spec/";
    return start.size >= strlen(first_line) && start.size < 1024 &&
           memcmp(start.data, first_line, strlen(first_line)) == 0;
}

/* A large JSON file is most likely a game's own data, which is not to be held in memory. */
static bool may_be_sheet_or_map(int fd, int64_t file_size)
{
    static const char key[] = "\"frame\"";
    uint8_t *piece = xcalloc(MEBIBYTE, 1);
    int64_t size = fs_read_at(fd, piece, MEBIBYTE, 0);
    bool may_be = size > 0 && (memmem(piece, size, key, strlen(key)) ||
                               json_hints_at_map((struct bytes){ piece, size }));
    /* Tiled sorts its keys, which puts the telling ones after the layers. */
    size = may_be ? 0 : fs_read_at(fd, piece, MEBIBYTE, file_size - MEBIBYTE);
    may_be |= size > 0 && json_hints_at_map((struct bytes){ piece, size });
    free(piece);
    return may_be;
}

static int most_mebibytes(const struct source_kind *kind)
{
    return kind->max_mebibytes ? kind->max_mebibytes : SOURCE_MAX_MEBIBYTES;
}

static bool choose_kind(struct reading *reading, struct error *err)
{
    uint8_t data[SOURCE_START_SIZE];
    int64_t got = fs_read_at(reading->fd, data, sizeof data, 0);
    struct bytes start = { data, MAX(got, 0) };

    const struct source_kind *by_name = reading->inquiry->kind;
    int64_t size = reading->row.stamp.size;
    /* What is no picture under a picture's name is an error instead. */
    if (by_name->yield != YIELDS_PICTURE && by_name != &source_settings &&
        !admit(reading, skip_by_start(reading->inquiry->path, start, size)))
        return false;
    if (is_lfs_pointer(start))
        return error_set(err, 0, "the file is a Git LFS pointer; `git lfs pull` fetches it");

    const struct source_kind *kind = reading->needs_rule        ? &source_plain
                                     : by_name == &source_plain ? source_kind_by_start(start)
                                                                : by_name;
    bool is_too_large = kind->inspect && size > most_mebibytes(kind) * MEBIBYTE;
    if (is_too_large && kind == by_name && !kind->passes_on_larger)
        return error_set(err, 0, "is larger than the limit of %d MiB", most_mebibytes(kind));
    bool is_large_level = kind == &source_json_sheet && size > LARGEST_COPIED &&
                          !may_be_sheet_or_map(reading->fd, size);
    reading->row.facts.kind = is_too_large || is_large_level ? &source_plain : kind;
    return true;
}

static void read_piece(void *context, struct bytes piece)
{
    struct reading *reading = context;
    mentions_read(reading->mentions, piece);
    secrets_read(reading->secrets, piece);
}

static bool read_content(struct reading *reading, struct error *err)
{
    struct file_row *row = &reading->row;
    uint64_t size;
    if (!row->facts.kind->inspect)
        return digest_of_pieces(reading->fd, read_piece, reading, &row->content, &size, err);
    if (!file_read_stream(reading->fd, row->stamp.size, &reading->bytes, err))
        return false;
    row->content = digest_of(reading->bytes.data, reading->bytes.size);
    return true;
}

static bool find_facts(struct reading *reading, struct error *err)
{
    struct facts *facts = &reading->row.facts;
    const struct source_kind *kind = facts->kind;
    if (!kind->inspect)
        return true;
    struct bytes bytes = buffer_bytes(&reading->bytes);
    if (!kind->inspect(reading->inquiry->path, bytes, facts, err)) {
        if (reading->inquiry->admission.access != ACCESS_AS_FILE || source_reads_all_of(kind))
            return false;
        json_decref(facts->details);
        *facts = (struct facts){ .kind = &source_plain };
        reading->needs_rule = true;
    }
    if (facts->kind->yield != YIELDS_PICTURE && facts->kind->yield != YIELDS_FRAMES &&
        facts->kind != &source_settings)
        read_piece(reading, bytes);
    return true;
}

/* Asking fails once the file has been yielded to another program. */
static bool is_as_opened(const struct reading *reading)
{
    struct fs_info info;
    return fs_info(reading->fd, &info) && info.stamp.size == reading->row.stamp.size &&
           info.stamp.mtime == reading->row.stamp.mtime;
}

static bool read_and_check(struct reading *reading, struct error *err)
{
    struct file_row *row = &reading->row;
    const struct file_row *before = reading->inquiry->before;
    reading->mentions = mentions_new();
    reading->secrets = secrets_new();
    bool ok = choose_kind(reading, err) && read_content(reading, err);
    reading->was_written_meanwhile = !is_as_opened(reading);
    fs_let_go(reading->fd);
    bool is_known =
        ok && before && digest_equal(before->content, row->content) && !row_was_asked_for(before);
    ok = ok && (is_known || find_facts(reading, err));

    mentions_finish(reading->mentions, &row->facts);
    ok = admit(reading, secrets_finish(reading->secrets) ? SKIP_KEY : SKIP_NONE) && ok;
    if (is_known) {
        json_decref(row->facts.details);
        row->facts = before->facts;
        json_incref(row->facts.details);
    } else if (ok && reading->needs_rule) {
        row->facts.details = row->facts.details ? row->facts.details : json_object();
        json_object_set_new(row->facts.details, ASKED_FOR, json_true());
    }
    return ok;
}

static bool is_whole_picture(const struct reading *reading)
{
    struct source_input input = { .name = reading->inquiry->path,
                                  .bytes = buffer_bytes(&reading->bytes),
                                  .facts = &reading->row.facts };
    struct image picture;
    struct error err;
    bool is_whole = source_decode(&input, &picture, &err);
    if (is_whole)
        image_free(&picture);
    return is_whole;
}

static bool is_whole_json(struct bytes text)
{
    json_t *json = json_loadb((const char *)text.data, text.size, 0, NULL);
    bool is_whole = json;
    json_decref(json);
    return is_whole;
}

/* Whether a file that has passed its inspection shows by itself that it has reached its end. */
static bool is_whole(const struct reading *reading)
{
    /* Some writers give a file its size first. */
    static const uint8_t zeros[16];
    struct bytes bytes = buffer_bytes(&reading->bytes);
    if (bytes.size >= sizeof zeros &&
        memcmp(bytes.data + bytes.size - sizeof zeros, zeros, sizeof zeros) == 0)
        return false;

    const struct source_kind *kind = reading->row.facts.kind;
    /* Every codec refuses a file that is cut short, an animation included. */
    if (kind->decode)
        return is_whole_picture(reading);
    /* These are inspected to their last byte. */
    if (kind == &source_svg || kind == &source_ninepatch || kind == &source_tiled ||
        kind == &source_tiled_world || kind == &source_ldtk || kind == &source_ldtk_level ||
        kind->is_sheet)
        return true;
    return bytes.size && path_has_extension(reading->inquiry->path, ".json") &&
           is_whole_json(bytes);
}

static bool read_if_finished(struct reading *reading, struct error *err)
{
    const struct inquiry *inquiry = reading->inquiry;
    enum writer writer = writer_of(reading->fd, reading->row.stamp, inquiry->clues);
    bool is_open = writer == WRITER_SURE || (writer == WRITER_LIKELY && !inquiry->is_awaited);
    const struct source_kind *kind = reading->row.facts.kind;
    bool may_prove_whole =
        writer == WRITER_SURE ? inquiry->is_awaited && kind->decode : kind->inspect != NULL;
    bool is_unfinished = is_open && !may_prove_whole;
    bool ok = false;
    if (!is_unfinished) {
        ++*inquiry->read_count;
        ok = read_and_check(reading, err);
        is_unfinished = reading->was_written_meanwhile || (is_open && !(ok && is_whole(reading)));
    }
    if (is_unfinished)
        reading->skip = SKIP_BEING_WRITTEN;
    return ok && !is_unfinished;
}

struct art_file *inspect_file(struct art_files *all, const struct inquiry *inquiry, enum skip *skip,
                              struct error *err)
{
    if (!inquiry->is_awaited &&
        writer_is_at_work(inquiry->location, inquiry->clues, inquiry->kind->inspect != NULL)) {
        *skip = SKIP_BEING_WRITTEN;
        return NULL;
    }
    struct reading reading = { .inquiry = inquiry, .row.facts.kind = inquiry->kind };
    int64_t read_at = clock_wall();
    reading.fd = file_open_location(inquiry->location, inquiry->is_patient ? FS_READ : FS_AT_ONCE,
                                    &reading.row.stamp, err);
    /* Live, one that is busy is tried again for as long as it takes. */
    *skip =
        reading.fd < 0 && err->code == EBUSY && all->are_copied ? SKIP_BEING_WRITTEN : SKIP_NONE;
    if (reading.fd < 0)
        return NULL;
    reading.row.settled = stamp_is_settled(reading.row.stamp, read_at);
    bool ok = read_if_finished(&reading, err);
    fs_close(reading.fd);

    *skip = reading.skip;
    struct art_file *file =
        ok ? art_file_new(all, inquiry->path, inquiry->location, &reading.row, &reading.bytes)
           : NULL;
    json_decref(reading.row.facts.details);
    buffer_free(&reading.bytes);
    return file;
}
