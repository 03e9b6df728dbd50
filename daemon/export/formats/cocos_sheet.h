/* A page's frames as the cocos2d engines see them, for the plists and the pkgJson alike. */
#ifndef EXPORT_FORMATS_COCOS_SHEET_H
#define EXPORT_FORMATS_COCOS_SHEET_H
#include "export/export.h"

/* The engines multiply colour by alpha as they load a page, and have no field for `draw`. */
#define COCOS_OVERRIDES "premultiply=no,enlarge=yes"

struct cocos_frame {
    const struct frame *frame;
    char *name;
    struct wire_rect rect; /* Upright. */
    /* From the untrimmed picture's centre to the rect's, y up, as a number that all can read. */
    char offset[2][16];
};

struct cocos_sheet {
    char *plist; /* Its path, without the suffix. */
    char *image;
    struct cocos_frame *frames;
    size_t count;
};

/* One for each page. Frames that the engines cannot hold are refused and left out. */
struct cocos_sheet *cocos_sheets_of(struct export *export, const char *name,
                                    const struct atlas *atlas);
void cocos_sheets_free(struct cocos_sheet *sheets, const struct atlas *atlas);

#endif
