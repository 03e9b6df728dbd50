/* What is looked for in a file of any kind: a reason to pass it over, keys, and other files' names.
 * An input is a path on a line of its own, and then the file. */
#include <stdlib.h>
#include <string.h>

#include "export/references.h"
#include "intake/keys.h"
#include "intake/secrets.h"
#include "intake/skip.h"
#include "source/mentions.h"
#include "tests/fuzz/fuzz.h"

static struct bytes take_piece(struct bytes *rest, size_t most)
{
    struct bytes piece = { rest->data, MIN(most, rest->size) };
    *rest = (struct bytes){ rest->data + piece.size, rest->size - piece.size };
    return piece;
}

/* Says whether it holds a key. */
static bool search(struct bytes file, size_t piece_size, struct facts *facts)
{
    struct mentions *mentions = mentions_new();
    struct secrets *secrets = secrets_new();
    /* The first piece says which encoding it is. */
    for (size_t most = SOURCE_START_SIZE; file.size; most = piece_size) {
        struct bytes piece = take_piece(&file, most);
        mentions_read(mentions, piece);
        secrets_read(secrets, piece);
    }
    mentions_finish(mentions, facts);
    return secrets_finish(secrets);
}

/* With a longer path in each place, the text is longer by just that much. */
static void rewrite_references(const char *name, struct bytes file)
{
    struct references found = references_find(name, file);
    char longer[] = "../a path that no input has/hero.0123456789abcdef.png";
    char **paths = xcalloc(found.count + 1, sizeof *paths);
    size_t size = file.size;
    for (size_t i = 0; i < found.count; i++) {
        const struct reference *reference = &found.items[i];
        REQUIRE(reference->end <= file.size && (!i || reference[-1].end <= reference->start));
        if (strcmp(reference->path, longer) == 0)
            continue;
        paths[i] = longer;
        size += strlen(longer) - (reference->end - reference->start);
    }
    struct buffer out = { 0 };
    REQUIRE(references_write(&found, file, paths, &out, &(struct error){ 0 }) && out.size == size);
    buffer_free(&out);
    free(paths);
    references_free(&found);
}

void fuzz_content(struct bytes input)
{
    struct buffer path = copy_of(take_until(&input, "\n"));
    struct bytes start = { input.data, MIN(input.size, SOURCE_START_SIZE) };
    skip_by_name((const char *)path.data);
    skip_by_start((const char *)path.data, start, (int64_t)input.size);
    keys_is_bare_token(start);
    keys_are_in_environment(start);
    rewrite_references((const char *)path.data, input);
    buffer_free(&path);

    /* Repeated past the finders' windows, it must give the same however it is cut into pieces. */
    static uint8_t repeated[20 << 10];
    fill_by_repeating(repeated, sizeof repeated, input);
    struct bytes file = { repeated, sizeof repeated };
    struct facts whole = { .kind = &source_plain }, cut = whole;
    REQUIRE(search(file, file.size, &whole) == search(file, 1 + input.size % 97, &cut));
    REQUIRE(whole.details == cut.details || json_equal(whole.details, cut.details));
    json_decref(whole.details);
    json_decref(cut.details);
}
