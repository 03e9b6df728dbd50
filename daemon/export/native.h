/* The native format: for each profile a manifest, over one folder of objects that all share. */
#ifndef EXPORT_NATIVE_H
#define EXPORT_NATIVE_H
#include "export/folder.h"

void native_put_pages(struct folder *folder, const struct atlas *atlas);
void native_put_profile(struct folder *folder, const struct snapshot *snapshot);

/* index.json, which lists what the folder holds in any format. Putting it takes it over. */
json_t *native_index_new(void);
void native_index_add(json_t *index, const char *profile, const struct snapshot *snapshot,
                      const char *format, const char *folder, const char *suffix);
void native_put_index(struct folder *folder, json_t *index);

#endif
