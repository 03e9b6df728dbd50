/* Between a manifest's frames and animations, and the edits that are for them. */
#ifndef PUBLISH_EDITS_H
#define PUBLISH_EDITS_H
#include "model/snapshot.h"
#include "project/edit_request.h"

/* Adds the changes that fulfil a wish. err->code is ENOENT if it names what is not there. */
bool edits_for_wish(struct map **changes, const struct snapshot *snapshot,
                    const struct edit_wish *wish, struct error *err);

/* Lists each saved value, with the frame or animation that it is for. */
json_t *edits_describe(const struct snapshot *snapshot);

#endif
