/* Whether the client can decode the pages in a container, for the choice of a built profile. */
#ifndef CLIENT_IO_SUPPORT_H
#define CLIENT_IO_SUPPORT_H
#include "protocol/texture.h"

/* All zero if it can. */
struct support {
    const char *lack; /* A constant text that says why it cannot, and what to do. */
    bool is_doubtful; /* That is up to the game's own decoder, which may know only PNG and JPEG. */
};

typedef struct support (*support_test)(enum container container, bool has_hook);

#endif
