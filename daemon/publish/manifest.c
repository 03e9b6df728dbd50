#include "publish/manifest.h"

#include <string.h>

#include "publish/text.h"

#define FILES_KEY KEY_JOIN /* No atlas has this name. */

/* A shared block. */
struct passage {
    uint64_t revision;
    size_t start, size;
    size_t frame_count;
    /* From `start`: where each frame's member begins, with its comma, and where the last ends. */
    size_t marks[];
};

struct writer {
    struct buffer text;
    struct object_urls urls;
    const struct manifest *earlier;
    struct map *passages;
    size_t mark_count;
};

static struct passage *passage_begin(struct writer *writer, const char *key, uint64_t revision,
                                     size_t frame_count)
{
    struct passage *passage =
        shared_new(sizeof *passage + (frame_count + 1) * sizeof *passage->marks, NULL);
    passage->revision = revision;
    passage->start = writer->text.size;
    passage->frame_count = frame_count;
    map_give(&writer->passages, key, passage);
    writer->mark_count += frame_count + 1;
    return passage;
}

static const struct passage *earlier_passage(const struct writer *writer, const char *key)
{
    return writer->earlier ? map_get(writer->earlier->passages, key) : NULL;
}

static void copy_from(struct writer *writer, const struct passage *old, size_t from, size_t to)
{
    text_add_bytes(&writer->text, writer->earlier->text->data + old->start + from, to - from);
}

/* False if the earlier manifest does not have it at this revision. */
static bool copy_passage(struct writer *writer, struct passage *passage, const struct passage *old)
{
    if (!old || old->revision != passage->revision)
        return false;
    passage->size = old->size;
    memcpy(passage->marks, old->marks, (old->frame_count + 1) * sizeof *old->marks);
    copy_from(writer, old, 0, old->size);
    return true;
}

static void copy_frames(struct writer *writer, struct passage *passage, size_t to,
                        const struct passage *old, size_t from, size_t count)
{
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        passage->marks[to + i] =
            writer->text.size - passage->start + (old->marks[from + i] - old->marks[from]);
    copy_from(writer, old, old->marks[from], old->marks[from + count]);
}

/* Those numbered from `from` up to `to`, of a subtree whose first frame has the number `first`. */
static void write_frames(struct writer *writer, struct passage *passage, const struct map *frames,
                         size_t first, size_t from, size_t to)
{
    for (; frames && first < to && first + frames->count > from; frames = frames->child[1]) {
        __builtin_prefetch(frames->value);
        __builtin_prefetch(frames->child[1]);
        write_frames(writer, passage, frames->child[0], first, from, to);
        first += map_count(frames->child[0]);
        if (first >= from && first < to) {
            passage->marks[first] = writer->text.size - passage->start;
            text_add_key(&writer->text, frames->key);
            text_add_frame(&writer->text, &((const struct frame *)frames->value)->wire);
        }
        first++;
    }
}

/* From the end of an atlas's frames to its own. */
static void write_animations(struct buffer *text, const struct map *animations)
{
    TEXT_ADD(text, "},\"animations\":{");
    MAP_EACH (entry, animations) {
        text_add_key(text, entry->key);
        text_add_json(text, json_incref(((const struct animation *)entry->value)->wire));
    }
    TEXT_ADD(text, "}}");
}

static struct kinship kinship_with(const struct atlas *atlas, const struct passage *old)
{
    for (size_t i = 0; old && i < ARRAY_LEN(atlas->kin); i++) {
        struct kinship kin = atlas->kin[i];
        if (kin.revision != old->revision)
            continue;
        /* The first frame has no comma, so it cannot be in the tail of either. */
        size_t fewest = MIN(old->frame_count, map_count(atlas->frames));
        kin.tail = MIN(kin.tail, fewest - MIN(MAX(kin.head, 1), fewest));
        return kin;
    }
    return (struct kinship){ 0 };
}

static void write_atlas(struct writer *writer, const char *name, const struct atlas *atlas)
{
    struct buffer *text = &writer->text;
    size_t count = map_count(atlas->frames);
    text_add_key(text, name);
    struct passage *passage = passage_begin(writer, name, atlas->revision, count);
    const struct passage *old = earlier_passage(writer, name);
    if (copy_passage(writer, passage, old))
        return;

    TEXT_ADD(text, "{\"pages\":[");
    for (size_t i = 0; i < atlas->page_count; i++) {
        TEXT_ADD(text, i ? "," : "");
        text_add_json(text, describe_page(atlas->pages[i], writer->urls));
    }
    TEXT_ADD(text, "],\"frames\":{");
    struct kinship kin = kinship_with(atlas, old);
    copy_frames(writer, passage, 0, old, 0, kin.head);
    write_frames(writer, passage, atlas->frames, 0, kin.head, count - kin.tail);
    if (kin.tail)
        copy_frames(writer, passage, count - kin.tail, old, old->frame_count - kin.tail, kin.tail);
    passage->marks[count] = text->size - passage->start;
    if (kin.has_same_animations)
        copy_from(writer, old, old->marks[old->frame_count], old->size);
    else
        write_animations(text, atlas->animations);
    passage->size = text->size - passage->start;
}

static void write_files(struct writer *writer, const struct snapshot *snapshot)
{
    struct passage *passage = passage_begin(writer, FILES_KEY, snapshot->loose_revision, 0);
    if (copy_passage(writer, passage, earlier_passage(writer, FILES_KEY)))
        return;
    MAP_EACH (entry, snapshot->files) {
        text_add_key(&writer->text, entry->key);
        text_add_json(&writer->text, describe_file(entry->value, writer->urls));
    }
    passage->size = writer->text.size - passage->start;
}

/* All that follows the revision. */
static void write_rest(struct writer *writer, const struct snapshot *snapshot,
                       const struct map *only)
{
    TEXT_ADD(&writer->text, "\"profile\":");
    text_add_json(&writer->text, describe_profile(&snapshot->profile));
    TEXT_ADD(&writer->text, ",\"atlases\":{");
    MAP_EACH (entry, only ? only : snapshot->atlases) {
        const struct atlas *atlas = only ? map_get(snapshot->atlases, entry->key) : entry->value;
        if (atlas)
            write_atlas(writer, entry->key, atlas);
    }
    TEXT_ADD(&writer->text, "},\"files\":{");
    write_files(writer, snapshot);
    TEXT_ADD(&writer->text, "},\"errors\":");
    text_add_json(&writer->text, describe_errors(snapshot));
    TEXT_ADD(&writer->text, "}");
}

static void manifest_clear(void *block)
{
    struct manifest *manifest = block;
    release(manifest->text);
    release(manifest->passages);
}

struct manifest *manifest_live(const struct snapshot *snapshot, const struct map *only,
                               const struct manifest *earlier)
{
    struct manifest *manifest = shared_new(sizeof *manifest, manifest_clear);
    manifest->revision = snapshot_revision(snapshot, only);
    struct writer writer = { .urls = live_urls, .earlier = earlier };
    struct error err;
    if (earlier && !buffer_reserve(&writer.text, earlier->text->size * 17 / 16, &err))
        out_of_memory();
    TEXT_ADD(&writer.text, "{\"revision\":\"",
             revision_text(snapshot->run, manifest->revision).text, "\",");
    write_rest(&writer, snapshot, only);
    manifest->digest = digest_of(writer.text.data, writer.text.size);
    manifest->bytes = writer.text.size + writer.mark_count * sizeof(size_t);
    manifest->text = buffer_share(&writer.text);
    manifest->passages = writer.passages;
    return manifest;
}

struct buffer *manifest_built(const struct snapshot *snapshot, struct object_urls urls)
{
    struct writer writer = { .urls = urls };
    TEXT_ADD(&writer.text, "{\"revision\":\"");
    size_t revision_at = writer.text.size;
    TEXT_ADD(&writer.text, digest_hex((struct digest){ 0 }).text, "\",");
    write_rest(&writer, snapshot, NULL);
    struct digest revision = digest_of(writer.text.data, writer.text.size);
    memcpy(writer.text.data + revision_at, digest_hex(revision).text, DIGEST_HEX_LENGTH);
    TEXT_ADD(&writer.text, "\n");
    release(writer.passages);
    return buffer_share(&writer.text);
}
