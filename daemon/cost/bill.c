#include "cost/bill.h"

#include <stdlib.h>

void bill_add(struct bill *bill, struct bill_item item)
{
    item.path = xstrdup(item.path);
    item.name = item.name ? xstrdup(item.name) : NULL;
    content_retain(item.content);
    ARRAY_PUSH(bill->items, bill->count, item);
}

static void add_object(struct bill *bill, const char *prefix, const char *name,
                       struct content content)
{
    char *path = xformat("%s%s%s", prefix, digest_hex(content_id(content)).text,
                         content_extension(content).text);
    bill_add(bill, (struct bill_item){ .path = path, .name = name, .content = content });
    free(path);
}

void bill_add_objects(struct bill *bill, const struct snapshot *snapshot, const char *prefix)
{
    MAP_EACH (entry, snapshot->atlases) {
        const struct atlas *atlas = entry->value;
        for (size_t i = 0; i < atlas->page_count; i++)
            for (int plane = 0; plane < WIRE_MAX_PLANES; plane++)
                if (page_has_plane(atlas->pages[i], plane))
                    add_object(bill, prefix, entry->key,
                               (struct content){ .page = atlas->pages[i], .plane = plane });
    }
    MAP_EACH (entry, snapshot->files)
        for (struct loose_file *file = entry->value; file; file = file->metrics)
            add_object(bill, prefix, entry->key, (struct content){ .file = file });
}

void bill_free(struct bill *bill)
{
    for (size_t i = 0; i < bill->count; i++) {
        free((char *)bill->items[i].path);
        free((char *)bill->items[i].name);
        content_release(bill->items[i].content);
    }
    free(bill->items);
    *bill = (struct bill){ 0 };
}
