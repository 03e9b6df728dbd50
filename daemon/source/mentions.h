/* Finds the names of pictures in a text of any kind, such as a level or a script, so that those
 * pictures can ship beside it. Pure; the text may come in pieces of any size. */
#ifndef SOURCE_MENTIONS_H
#define SOURCE_MENTIONS_H
#include "source/source.h"

struct mentions;

struct mentions *mentions_new(void);
/* For files of other kinds. It borrows the list, which is as for path_has_extension. */
struct mentions *mentions_new_of(const char *extensions);
void mentions_read(struct mentions *mentions, struct bytes piece);

/* Frees the finder. Adds the names to *facts, if that is of a kind whose text ships. */
void mentions_finish(struct mentions *mentions, struct facts *facts);
/* Frees it too. Gives, as keys for the caller to release, each name with whatever stood before it.
 */
struct map *mentions_take(struct mentions *mentions, bool *is_binary);

#endif
