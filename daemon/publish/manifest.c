#include "publish/manifest.h"

#include "protocol/built.h"
#include "publish/text.h"

#define FILES_KEY KEY_JOIN /* No atlas has this name. */

/* Where an atlas, or the files, stand in a manifest's text. A shared block. */
struct passage {
    uint64_t revision;
    size_t start, size;
};

struct writer {
    struct buffer text;
    struct object_urls urls;
    const struct manifest *earlier;
    struct map *passages;
};

static void write_atlas(struct writer *writer, const void *subject)
{
    const struct atlas *atlas = subject;
    json_t *pages = json_array();
    for (size_t i = 0; i < atlas->page_count; i++)
        json_array_append_new(pages, describe_page(atlas->pages[i], writer->urls));
    TEXT_ADD(&writer->text, "{");
    text_add_member(&writer->text, "pages", pages);
    describe_frames(&writer->text, atlas->frames);
    describe_animations(&writer->text, atlas->animations);
    TEXT_ADD(&writer->text, "}");
}

static void write_files(struct writer *writer, const void *files)
{
    describe_files(&writer->text, files, writer->urls);
}

/* Copies it instead, if the earlier manifest has it at this revision. */
static void write_passage(struct writer *writer, const char *key, uint64_t revision,
                          void (*write)(struct writer *writer, const void *subject),
                          const void *subject)
{
    struct passage passage = { revision, writer->text.size, 0 };
    const struct passage *old = writer->earlier ? map_get(writer->earlier->passages, key) : NULL;
    if (old && old->revision == revision)
        text_add_bytes(&writer->text, writer->earlier->text->data + old->start, old->size);
    else
        write(writer, subject);
    passage.size = writer->text.size - passage.start;
    map_give(&writer->passages, key, shared_copy(&passage, sizeof passage));
}

static void write_profile_and_atlases(struct writer *writer, const struct snapshot *snapshot,
                                      const struct map *only)
{
    struct buffer *text = &writer->text;
    text_add_member(text, "profile", describe_profile(&snapshot->profile));
    TEXT_ADD(text, ",\"atlases\":{");
    MAP_EACH (entry, only ? only : snapshot->atlases) {
        const struct atlas *atlas = only ? map_get(snapshot->atlases, entry->key) : entry->value;
        if (!atlas)
            continue;
        text_add_key(text, entry->key);
        write_passage(writer, entry->key, atlas->revision, write_atlas, atlas);
    }
    TEXT_ADD(text, "}");
}

static void write_manifest(struct writer *writer, const char *revision,
                           const struct snapshot *snapshot, const struct map *only)
{
    struct buffer *text = &writer->text;
    TEXT_ADD(text, MANIFEST_START, revision, "\"");
    write_profile_and_atlases(writer, snapshot, only);
    write_passage(writer, FILES_KEY, snapshot->loose_revision, write_files, snapshot->files);
    struct map *errors = snapshot_errors(snapshot);
    text_add_member(text, "errors", describe_problems(errors, SEVERITY_ERROR));
    release(errors);
    TEXT_ADD(text, "}");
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
    write_manifest(&writer, revision_text(snapshot->run, manifest->revision).text, snapshot, only);
    manifest->digest = digest_of(writer.text.data, writer.text.size);
    manifest->text = buffer_share(&writer.text);
    manifest->passages = writer.passages;
    return manifest;
}

struct buffer *manifest_built(const struct snapshot *snapshot)
{
    struct writer writer = { .urls = { BUILT_TO_ROOT BUILT_OBJECTS, false } };
    write_manifest(&writer, digest_hex((struct digest){ 0 }).text, snapshot, NULL);
    struct digest revision = digest_of(writer.text.data, writer.text.size);
    atlasd_built_set_revision((char *)writer.text.data, digest_hex(revision).text);
    TEXT_ADD(&writer.text, "\n");
    release(writer.passages);
    return buffer_share(&writer.text);
}

struct buffer manifest_draft(const struct snapshot *draft, const struct map *only)
{
    struct writer writer = { .urls = live_urls };
    TEXT_ADD(&writer.text, "{");
    write_profile_and_atlases(&writer, draft, only);
    TEXT_ADD(&writer.text, "}");
    release(writer.passages);
    return writer.text;
}
