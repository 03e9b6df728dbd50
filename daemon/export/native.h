/* The native format: for each profile a manifest, over one folder of objects that all share. */
#ifndef EXPORT_NATIVE_H
#define EXPORT_NATIVE_H
#include "export/folder.h"
#include "protocol/built.h"

void native_put_page(struct folder *folder, struct page *page);
void native_put_profile(struct folder *folder, const struct snapshot *snapshot);
struct built_needs native_needs(const struct snapshot *snapshot);

#endif
