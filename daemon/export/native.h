/* The native format: for each profile a manifest, over one folder of objects that all share. */
#ifndef EXPORT_NATIVE_H
#define EXPORT_NATIVE_H
#include "export/folder.h"

void native_put_pages(struct folder *folder, const struct atlas *atlas);
void native_put_files(struct folder *folder, const struct map *files);
void native_put_manifest(struct folder *folder, const struct snapshot *snapshot);

/* index.json, from a map of snapshots. */
void native_put_index(struct folder *folder, const struct map *snapshots);

#endif
