#include "export/hashed/survey.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "export/references.h"
#include "source/mentions.h"

/* Any name in these is a tag, such as that of the file which it was exported from. */
#define MEDIA_EXTENSIONS                                                                           \
    ".png .jpg .jpeg .webp .avif .apng .gif .bmp .tga .qoi .dds .ktx .ktx2 .pkm .astc .basis "     \
    ".pvr .pvr.ccz .pvr.gz .ogg .oga .opus .mp3 .m4a .aac .wav .flac .aif .aiff .caf .mp4 .m4v "   \
    ".mov .webm .ogv .ttf .otf .woff .woff2"

struct surveying {
    struct folder *folder;
    struct surveyed **items;
    size_t count;
    struct map *names;  /* Of all that can be mentioned, folded. */
    struct buffer list; /* Of their extensions, for mentions_new_of. */
};

static void surveyed_clear(void *block)
{
    struct surveyed *surveyed = block;
    release(surveyed->bytes);
    release(surveyed->mentions);
}

char *survey_fold(const char *path)
{
    return path_fold(path_name(path));
}

/* Sheets, fonts and Spine's atlases are full of frames' names, and name no file but their pages. */
static bool may_mention(const struct export_file *file)
{
    const struct source_kind *kind = version_facts(file->loose->asset->version)->kind;
    bool has_only_pages = kind->is_sheet || kind == &source_font || kind == &source_font_sizes ||
                          kind == &source_regions;
    return !has_only_pages && !path_has_extension(file->own_path, MEDIA_EXTENSIONS);
}

static bool is_in_word(char c)
{
    return (unsigned char)c < 0x80 && (isalnum((unsigned char)c) || c == '_' || c == '-');
}

/* The longest name that ends it. In binary data any byte may stand before one, such as a length. */
static void add_mention(const struct map *names, const char *mention, bool is_binary,
                        struct map **mentions)
{
    char *folded = survey_fold(mention);
    const char *start = folded;
    while (*start &&
           !((is_binary || start == folded || !is_in_word(start[-1])) && map_find(names, start)))
        start++;
    if (*start)
        map_set(mentions, start, NULL);
    free(folded);
}

static void read_piece(void *mentions, struct bytes piece)
{
    mentions_read(mentions, piece);
}

static bool read_original(struct art_file *original, struct mentions *finder, struct error *err)
{
    struct digest digest;
    uint64_t size;
    int fd = art_file_open(original, err);
    bool ok = fd >= 0 && digest_of_pieces(fd, read_piece, finder, &digest, &size, err);
    fs_close(fd);
    return ok;
}

static bool find_mentions(const struct surveying *surveying, struct surveyed *surveyed,
                          struct error *err)
{
    struct mentions *finder = mentions_new_of((const char *)surveying->list.data);
    bool ok = true, is_binary;
    if (surveyed->bytes)
        mentions_read(finder, buffer_bytes(surveyed->bytes));
    else
        ok = read_original(loose_file_original(surveyed->file->loose), finder, err);
    struct map *found = mentions_take(finder, &is_binary);
    MAP_EACH (entry, found)
        add_mention(surveying->names, entry->key, is_binary, &surveyed->mentions);
    release(found);
    return ok;
}

static void survey_one(void *context, size_t index)
{
    const struct surveying *surveying = context;
    struct surveyed *surveyed = surveying->items[index];
    const struct export_file *file = surveyed->file;
    struct art_file *original = loose_file_original(file->loose);
    struct error err;
    bool ok = true;
    if (!original) {
        surveyed->bytes = folder_obtain(surveying->folder, (struct content){ .file = file->loose },
                                        file->own_path);
        if (!surveyed->bytes)
            return;
    } else if (references_may_be_in(file->loose)) {
        ok = (surveyed->bytes = art_file_read(original, &err));
    }
    if (surveyed->bytes)
        surveyed->checksum = digest_of(surveyed->bytes->data, surveyed->bytes->size);
    else if (original)
        surveyed->checksum = original->row.content;
    if (!ok || (may_mention(file) && !find_mentions(surveying, surveyed, &err)))
        folder_fail(surveying->folder, file->own_path, &err);
}

/* The same bytes are read otherwise as a copy than as what atlasd has made. */
static struct digest_hex key_of(const struct export_file *file)
{
    struct digest key = file->loose->id;
    digest_mix_number(&key, file->loose->asset->is_copy);
    digest_mix_text(&key, version_facts(file->loose->asset->version)->kind->name);
    return digest_hex(key);
}

static void add_name(struct surveying *surveying, const char *path, struct map **extensions)
{
    char *name = survey_fold(path);
    const char *extension = path_extension(name);
    map_set(&surveying->names, name, NULL);
    if (!map_find(*extensions, extension))
        TEXT_ADD(&surveying->list, extension, " ");
    map_set(extensions, extension, NULL);
    free(name);
}

struct map *survey_take(struct folder *folder, const struct parcels *parcels)
{
    struct surveying surveying = { .folder = folder };
    struct map *survey = NULL, *extensions = NULL;
    PARCELS_EACH (parcel, parcels) {
        MAP_EACH (entry, parcel->is_hashed ? parcel->export->files : NULL) {
            const struct export_file *file = entry->value;
            if (!file->page)
                add_name(&surveying, entry->key, &extensions);
            if (!file->loose || survey_get(survey, file))
                continue;
            struct surveyed *surveyed = shared_new(sizeof *surveyed, surveyed_clear);
            surveyed->file = file;
            map_give(&survey, key_of(file).text, surveyed);
            ARRAY_PUSH(surveying.items, surveying.count, surveyed);
        }
    }
    text_add_char(&surveying.list, 0);
    pool_share(engine_workers(folder_engine(folder))->bulk, surveying.count, survey_one,
               &surveying);
    free(surveying.items);
    buffer_free(&surveying.list);
    release(surveying.names);
    release(extensions);
    return survey;
}

const struct surveyed *survey_get(const struct map *survey, const struct export_file *file)
{
    return map_get(survey, key_of(file).text);
}
