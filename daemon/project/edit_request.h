/* The body of a request to edit, and the one that undoes it. Pure. See docs/http.md. */
#ifndef PROJECT_EDIT_REQUEST_H
#define PROJECT_EDIT_REQUEST_H
#include "project/edits.h"

enum { LARGEST_EDIT_REQUEST = 1 << 20, MOST_EDIT_CHANGES = 4096 };

/* One value for a frame or an animation, in a manifest's names and numbers. */
struct edit_wish {
    const char *atlas, *frame, *animation; /* One of the last two is NULL. */
    enum edit_key key;
    bool takes_away;
    double numbers[4];
};

struct edit_request {
    json_t *body; /* It holds the wishes' names. */
    bool saves;
    struct edit_wish *wishes;
    size_t wish_count;
    struct map *changes; /* Those that came as rules. The wishes are for the caller to add. */
};

/* On failure, too, the caller frees the request. */
bool edit_request_read(struct edit_request *request, struct bytes body, struct error *err);
void edit_request_free(struct edit_request *request);

bool edit_request_check_count(size_t count, struct error *err);

/* For changes that have been applied. NULL if it would be too large to be sent. */
json_t *edit_request_undoing(const struct map *changes, struct error *err);

#endif
