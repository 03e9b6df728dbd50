#include "export/formats/cocos_sheet.h"

#include <stdlib.h>
#include <string.h>

#include "export/formats/labels.h"

#define NINE_PATCH ".9.png"

/* cocos2d-x would take the outermost pixels of a .9.png for markers, but those are gone.
 * NULL if both x.png and x_9.png are taken. */
static char *engine_name(const struct atlas *atlas, const char *name, const struct frame *frame)
{
    int stem = (int)strlen(name) - (int)strlen(NINE_PATCH);
    if (stem <= 0 || strcmp(name + stem, NINE_PATCH) != 0 || !frame_is_nine_patch(frame))
        return xstrdup(name);
    for (int choice = 0; choice < 2; choice++) {
        char *plain = xformat("%.*s%s.png", stem, name, choice ? "_9" : "");
        if (!map_find(atlas->frames, plain))
            return plain;
        free(plain);
    }
    return NULL;
}

static void print_halves(char *text, size_t size, int halves)
{
    snprintf(text, size, "%s%d%s", halves < 0 ? "-" : "", abs(halves) / 2, halves % 2 ? ".5" : "");
}

static void measure(struct cocos_frame *cocos)
{
    const struct wire_frame *wire = &cocos->frame->wire;
    /* To cocos2d-html5, a rect with neither width nor height means the whole texture. */
    cocos->rect = frame_is_blank(cocos->frame) ? (struct wire_rect){ .width = 1 } : wire->rect;
    int halves[2] = { 2 * wire->offset[0] + cocos->rect.width - wire->size[0],
                      wire->size[1] - 2 * wire->offset[1] - cocos->rect.height };
    for (int axis = 0; axis < 2; axis++)
        print_halves(cocos->offset[axis], sizeof cocos->offset[axis], halves[axis]);
}

struct cocos_sheet *cocos_sheets_of(struct export *export, const char *name,
                                    const struct atlas *atlas)
{
    struct cocos_sheet *sheets = xcalloc(atlas->page_count, sizeof *sheets);
    struct page_frames *pages = frames_by_page(atlas);
    for (size_t number = 0; number < atlas->page_count; number++) {
        struct cocos_sheet *sheet = &sheets[number];
        sheet->plist = xformat("%s%zu.plist", name, number);
        sheet->image = export_page_name(export, name, atlas, number);
        for (size_t i = 0; i < pages[number].count; i++) {
            const struct map *entry = pages[number].entries[i];
            struct cocos_frame cocos = { .frame = entry->value,
                                         .name = engine_name(atlas, entry->key, entry->value) };
            if (!cocos.name) {
                export_refuse(export, entry->key, entry->value,
                              "it has to lose its \".9\", and another frame has that name");
                continue;
            }
            measure(&cocos);
            ARRAY_PUSH(sheet->frames, sheet->count, cocos);
        }
    }
    frames_by_page_free(pages, atlas);
    return sheets;
}

void cocos_sheets_free(struct cocos_sheet *sheets, const struct atlas *atlas)
{
    for (struct cocos_sheet *sheet = sheets; sheet < sheets + atlas->page_count; sheet++) {
        for (size_t i = 0; i < sheet->count; i++)
            free(sheet->frames[i].name);
        free(sheet->frames);
        free(sheet->image);
        free(sheet->plist);
    }
    free(sheets);
}
