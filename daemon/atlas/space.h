/* The free part of one bin, kept as all of its maximal rectangles. Private to atlas/.
 * That set depends only on what is free, so freed neighbours merge and nothing fragments. */
#ifndef ATLAS_SPACE_H
#define ATLAS_SPACE_H
#include "atlas/place.h"

struct space;

struct space *space_new(struct size bin); /* All free. */
void space_free(struct space *space);

/* False, with nothing changed, unless all of it is free. */
bool space_take(struct space *space, struct rect rect);
/* None of it may be free. */
void space_give(struct space *space, struct rect rect);

/* Takes the snuggest free place, and sets all of *place but its page. False if there is none. */
bool space_insert(struct space *space, struct size slot, bool rotate, struct place *place);

#endif
