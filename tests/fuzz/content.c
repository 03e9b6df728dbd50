/* What is looked for in a file of any kind: a reason to pass it over, keys, and pictures' names.
 * An input is a path on a line of its own, and then the file. */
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

void fuzz_content(struct bytes input)
{
    struct buffer path = copy_of(take_until(&input, "\n"));
    struct bytes start = { input.data, MIN(input.size, SOURCE_START_SIZE) };
    skip_by_name((const char *)path.data);
    skip_by_start((const char *)path.data, start, (int64_t)input.size);
    keys_is_bare_token(start);
    keys_are_in_environment(start);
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
