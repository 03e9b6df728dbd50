#include "source/json_kinds.h"

#include <stdlib.h>
#include <string.h>

#include "source/utf16.h"

/* The first row whose words are both there is tried. */
static const struct hint {
    const struct source_kind *kind;
    const char *words[2];
    bool is_sure; /* So a file that fails is broken, and is not some other data. */
} hints[] = {
    { &source_ldtk, { "\"LDtk Project JSON\"", "\"jsonVersion\"" }, true },
    { &source_tiled, { "\"tiledversion\"", "\"tilewidth\"" }, true },
    { &source_tiled, { "\"compressionlevel\"", "\"infinite\"" }, true },
    { &source_tiled, { "\"tilewidth\"", "\"tileheight\"" }, false },
    { &source_tiled, { "\"template\"", "\"rotation\"" }, false },
    { &source_tiled_world, { "\"world\"", "\"fileName\"" }, false },
    { &source_tiled_world, { "\"world\"", "\"regexp\"" }, false },
};

static const struct hint *hint_in(struct bytes text)
{
    for (const struct hint *hint = hints; text.size && hint < hints + ARRAY_LEN(hints); hint++)
        if (memmem(text.data, text.size, hint->words[0], strlen(hint->words[0])) &&
            memmem(text.data, text.size, hint->words[1], strlen(hint->words[1])))
            return hint;
    return NULL;
}

bool json_hints_at_map(struct bytes piece)
{
    return hint_in(piece);
}

bool json_inspect_map(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    char *decoded = utf16_decode(bytes);
    const struct hint *hint =
        hint_in(decoded ? (struct bytes){ (const uint8_t *)decoded, strlen(decoded) } : bytes);
    free(decoded);
    if (!hint || bytes.size >> 20 >= (size_t)hint->kind->max_mebibytes)
        return true;
    struct facts found = { .kind = hint->kind };
    bool ok = hint->kind->inspect(path, bytes, &found, err);
    if (ok && found.kind != &source_plain)
        *facts = found;
    else
        json_decref(found.details);
    return ok || !hint->is_sure;
}
