/* For tests that hold a map's JSON once, for two scales. A single quote stands for a double one,
 * and
 * `<16|8>` for 16 in the source and 8 in what is served. */
#ifndef SYSTEM_MAP_TEXTS_H
#define SYSTEM_MAP_TEXTS_H
#include "tests/support/expect.h"

enum side { AS_SAVED, AS_SERVED };

static inline const char *text_as(enum side side, const char *both)
{
    char *text = (char *)text_of("%s", both), *out = text;
    for (const char *at = both; *at; at++) {
        const char *bar = at + 1 + strcspn(at + 1, "|<>");
        if (*at != '<' || *bar != '|') {
            *out++ = *at;
            continue;
        }
        const char *end = strchr(bar, '>'), *start = side == AS_SAVED ? at + 1 : bar + 1;
        size_t length = (side == AS_SAVED ? bar : end) - start;
        memcpy(out, start, length);
        out += length;
        at = end;
    }
    *out = '\0';
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text;
}

static inline void save_map_text(const char *name, const char *both)
{
    write_text(text_of("art/%s", name), text_as(AS_SAVED, both));
}

static inline struct blob at_half(struct daemon *atlasd, const char *name)
{
    return http_body(atlasd, text_of("/v1/p/half/files/%s", name));
}

#define assert_at_half(atlasd, name, side, both)                                                   \
    ck_assert_str_eq(at_half(atlasd, name).data, text_as(side, both))

#endif
