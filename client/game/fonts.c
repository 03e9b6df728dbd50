#include "client/game/fonts.h"

#include "client/game/files.h"
#include "client/game/game.h"
#include "client/game/sprites.h"
#include "client/io/sized.h"
#include "protocol/metrics.h"

struct atlasd_font *atlasd_load_font(struct atlasd_client *client, const char *name)
{
    struct atlasd_file *file = atlasd_registry_font(&client->registry, name);
    return (struct atlasd_font *)atlasd_files_hold(file, NULL, NULL);
}

void atlasd_release_font(struct atlasd_font *font)
{
    atlasd_release_file(font ? &font->file : NULL, NULL);
}

bool atlasd_typeface_of(const struct atlasd_font *font, struct typeface *face)
{
    if (!font || font->file.game.bytes.size < metrics_size(0, 0))
        return false;
    const uint8_t *header = (const uint8_t *)font->file.game.bytes.data;
    uint32_t glyphs = metrics_word(header, METRICS_GLYPH_COUNT);
    uint32_t kernings = metrics_word(header, METRICS_KERNING_COUNT);
    if (metrics_word(header, METRICS_MAGIC) != METRICS_SIGNATURE ||
        metrics_size(glyphs, kernings) != font->file.game.bytes.size)
        return false;
    *face = (struct typeface){ .header = header,
                               .glyphs = header + metrics_size(0, 0),
                               .kernings = header + metrics_size(glyphs, 0),
                               .glyph_count = glyphs,
                               .kerning_count = kernings,
                               .units = font->file.game.draw,
                               .pages = &font->file.game.pages };
    return true;
}

/* The last record that starts with the key's words, or NULL. */
static const uint8_t *find_record(const uint8_t *records, size_t count, size_t words,
                                  const uint32_t *key, size_t key_words)
{
    const uint8_t *found = NULL;
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2, same = 0;
        const uint8_t *record = records + middle * words * METRICS_WORD;
        while (same < key_words && metrics_word(record, same) == key[same])
            same++;
        if (same == key_words)
            found = record;
        if (same == key_words || metrics_word(record, same) < key[same])
            low = middle + 1;
        else
            high = middle;
    }
    return found;
}

const uint8_t *atlasd_typeface_glyph(const struct typeface *face, uint32_t code)
{
    return find_record(face->glyphs, face->glyph_count, METRICS_GLYPH_WORDS, &code, 1);
}

float atlasd_typeface_kerning(const struct typeface *face, uint32_t first, uint32_t second)
{
    const uint32_t pair[2] = { first, second };
    const uint8_t *kerning =
        find_record(face->kernings, face->kerning_count, METRICS_KERNING_WORDS, pair, 2);
    return kerning ? metrics_length(kerning, METRICS_AMOUNT) : 0;
}

static bool check_font_page(const struct atlasd_font *font, const struct atlasd_sprite *picture,
                            struct atlasd_error *error)
{
    const struct page *page = picture->game.placement.page;
    if (page && page->game.bytes)
        return true;
    const char *why = !page ? "it must be a PNG or JPEG file, and no region of a skin"
                      : page->game.failure ? page->game.failure
                                           : "it has not arrived yet";
    atlasd_error_set(error, "the font \"%s\" lacks its page \"%s\": %s", font->file.name,
                     picture->name, why);
    return false;
}

static bool check_font(const struct atlasd_font *font, struct atlasd_error *error)
{
    const struct atlasd_file *file = font ? &font->file : NULL;
    struct typeface face;
    if (!file) {
        atlasd_error_set(error, "the font is NULL");
    } else if (!file->game.known) {
        atlasd_error_set(error, "the font \"%s\" %s", file->name,
                         file->game.holds ? "has not arrived yet" : "has been released");
    } else if (file->game.lacks_metrics) {
        atlasd_error_set(error,
                         "\"%s\" has no metrics: it is no BMFont file, or an older atlasd made it, "
                         "and the folder must be built again",
                         file->name);
    } else if (!file->game.bytes.data) {
        if (!atlasd_blame_problem(file->registry->client, file->name, error))
            atlasd_file_has_bytes(file, error);
    } else if (!atlasd_typeface_of(font, &face)) {
        atlasd_error_set(error, "the metrics of \"%s\" are damaged, or need a newer libatlasd",
                         file->name);
    } else if (metrics_word(face.header, METRICS_IS_PACKED)) {
        atlasd_error_set(error,
                         "\"%s\" packs its glyphs by channel, which quads cannot pick out; export "
                         "it without packing",
                         file->name);
    } else {
        for (size_t i = 0; i < face.pages->count; i++)
            if (!check_font_page(font, face.pages->at[i], error))
                return false;
        return true;
    }
    return false;
}

bool atlasd_font_check_sized(const struct atlasd_font *font, struct atlasd_error *error,
                             size_t error_size)
{
    struct atlasd_error why;
    return check_font(font, &why) || atlasd_fail_sized(error, error_size, &why);
}
