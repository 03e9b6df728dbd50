/* Sheets in the layout of TexturePacker's "JSON (Hash)": one to a page, with its frames by name.
 * Pure; any thread. */
#ifndef EXPORT_FORMATS_HASH_SHEETS_H
#define EXPORT_FORMATS_HASH_SHEETS_H
#include "export/formats/web_json.h"

struct hash_dialect {
    const char *pivot_key;
    /* Adds a member to the frame. `scale` is the page's pixels to an art unit. */
    void (*write_slice)(struct buffer *out, const struct frame *frame, double scale);
    const char *more_meta; /* Or NULL. Members, each with a comma after it. */
    bool quotes_scale;
    bool has_polygons;
    bool relates_every_page; /* Otherwise only the first sheet names the others. */
};

void hash_sheets_write(struct export *export, const char *name, const struct atlas *atlas,
                       const struct hash_dialect *dialect);

#endif
