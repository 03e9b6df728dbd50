/* Profile strings, such as `half` or `hd,max=4096`, and the settings that they stand for. */
#ifndef PROTOCOL_PROFILE_H
#define PROTOCOL_PROFILE_H
#include <stdbool.h>
#include <stddef.h>

enum {
    PROFILE_TEXT_SIZE = 200,
    PROFILE_NAME_SIZE = 32,
    PROFILE_MAX_SCALE = 16,
    PROFILE_MAX_SCREEN = 16384,
    PROFILE_MIN_PAGE = 16,
    PROFILE_MAX_PAGE = 16384,
    PROFILE_MAX_PADDING = 64,
};

struct profile {
    char name[PROFILE_TEXT_SIZE];
    int screen[2];
    double scale;
    int max;
    bool max_is_limit; /* `max` was stated, so no page of any kind may be larger. */
    int padding;
    bool trim, pot, square, rotate, premultiply;
};

struct profile_base {
    char name[PROFILE_NAME_SIZE];
    double scale;
};

/* The bases in turn, and then NULL. */
const struct profile_base *atlasd_profile_base(size_t index);

/* On failure `why` names the cause and lists what would be valid. */
bool atlasd_profile_parse(const char *text, struct profile *profile, char *why, size_t why_size);

#endif
