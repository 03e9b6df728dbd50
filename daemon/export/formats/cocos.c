/* cocos2d's sprite sheets: a plist for each page, in format 3 or 2, and an index of page counts. */
#include "export/format.h"
#include "export/formats/cocos_sheet.h"
#include "export/formats/escape.h"
#include "export/formats/polygon.h"

extern const struct format cocos2_format;

static void plist_begin(struct export_text *text)
{
    export_text_begin(text);
    text_add(text->out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                        "<!DOCTYPE plist PUBLIC \"-//Apple//DTD PLIST 1.0//EN\" "
                        "\"http://www.apple.com/DTDs/PropertyList-1.0.dtd\">\n"
                        "<plist version=\"1.0\">\n<dict>\n");
}

static void plist_end(struct export *export, struct export_text *text, const char *path,
                      const char *origin)
{
    text_add(text->out, "</dict>\n</plist>\n");
    export_text_end(export, text, path, origin);
}

static void write_between(struct buffer *out, const char *before, const char *text,
                          const char *after)
{
    text_add(out, before);
    write_xml_text(out, text);
    text_add(out, after);
}

static const char *alias_at(const struct cocos_frame *cocos, size_t index)
{
    return json_string_value(json_array_get(cocos->frame->wire.aliases, index));
}

static bool names_fit(const struct cocos_frame *cocos)
{
    for (size_t i = 0; alias_at(cocos, i); i++)
        if (!xml_can_hold(alias_at(cocos, i)))
            return false;
    return xml_can_hold(cocos->name);
}

static void write_frame_3(struct buffer *out, const struct cocos_frame *cocos)
{
    const struct wire_frame *wire = &cocos->frame->wire;
    struct wire_rect rect = cocos->rect;
    /* cocos2d-x crashes without the array of aliases. */
    write_between(out, "\t\t<key>", cocos->name, "</key>\n\t\t<dict>\n");
    text_add(out, "\t\t\t<key>aliases</key><array>");
    for (size_t i = 0; alias_at(cocos, i); i++)
        write_between(out, "<string>", alias_at(cocos, i), "</string>");
    text_add(out, "</array>\n");
    if (wire->has_pivot) {
        text_add(out, "\t\t\t<key>anchor</key><string>{");
        write_number(out, wire->pivot[0]);
        text_add_char(out, ',');
        write_number(out, 1 - wire->pivot[1]);
        text_add(out, "}</string>\n");
    }
    text_add_format(out,
                    "\t\t\t<key>spriteOffset</key><string>{%s,%s}</string>\n"
                    "\t\t\t<key>spriteSize</key><string>{%d,%d}</string>\n"
                    "\t\t\t<key>spriteSourceSize</key><string>{%d,%d}</string>\n"
                    "\t\t\t<key>textureRect</key><string>{{%d,%d},{%d,%d}}</string>\n"
                    "\t\t\t<key>textureRotated</key><%s/>\n",
                    cocos->offset[0], cocos->offset[1], rect.width, rect.height, wire->size[0],
                    wire->size[1], rect.x, rect.y, rect.width, rect.height,
                    wire->rotated ? "true" : "false");
    /* cocos2d-x splits these at every single space. */
    static const struct polygon_syntax syntax = { "\t\t\t<key>", "</key><string>", " ", " ",
                                                  "</string>\n" };
    polygon_write(out, cocos->frame, &syntax);
    text_add(out, "\t\t</dict>\n");
}

static void write_entry_2(struct buffer *out, const char *name, const struct cocos_frame *cocos)
{
    const struct wire_frame *wire = &cocos->frame->wire;
    struct wire_rect rect = cocos->rect;
    write_between(out, "\t\t<key>", name, "</key>\n\t\t<dict>\n");
    text_add_format(out,
                    "\t\t\t<key>frame</key><string>{{%d,%d},{%d,%d}}</string>\n"
                    "\t\t\t<key>offset</key><string>{%s,%s}</string>\n"
                    "\t\t\t<key>rotated</key><%s/>\n"
                    "\t\t\t<key>sourceColorRect</key><string>{{%d,%d},{%d,%d}}</string>\n"
                    "\t\t\t<key>sourceSize</key><string>{%d,%d}</string>\n\t\t</dict>\n",
                    rect.x, rect.y, rect.width, rect.height, cocos->offset[0], cocos->offset[1],
                    wire->rotated ? "true" : "false", wire->offset[0], wire->offset[1], rect.width,
                    rect.height, wire->size[0], wire->size[1]);
}

/* It has no aliases, so each is a frame of its own. */
static void write_frame_2(struct buffer *out, const struct cocos_frame *cocos)
{
    write_entry_2(out, cocos->name, cocos);
    for (size_t i = 0; alias_at(cocos, i); i++)
        write_entry_2(out, alias_at(cocos, i), cocos);
}

static void write_sheet(struct export *export, const char *atlas_name,
                        const struct cocos_sheet *sheet, const struct page *page)
{
    int version = export->format == &cocos2_format ? 2 : 3;
    struct export_text text;
    plist_begin(&text);
    text_add(text.out, "\t<key>frames</key>\n\t<dict>\n");
    for (size_t i = 0; i < sheet->count; i++) {
        const struct cocos_frame *cocos = &sheet->frames[i];
        if (!names_fit(cocos))
            export_refuse(export, cocos->name, cocos->frame, XML_CANNOT_HOLD);
        else if (version == 2)
            write_frame_2(text.out, cocos);
        else
            write_frame_3(text.out, cocos);
    }
    text_add_format(text.out,
                    "\t</dict>\n\t<key>metadata</key>\n\t<dict>\n"
                    "\t\t<key>format</key><integer>%d</integer>\n"
                    "\t\t<key>premultiplyAlpha</key><false/>\n"
                    "\t\t<key>size</key><string>{%d,%d}</string>\n",
                    version, page->area.width, page->area.height);
    const char *pixel_format = export_16_bit_name(page->style.texturing.texture);
    if (pixel_format)
        text_add_format(text.out, "\t\t<key>pixelFormat</key><string>%s</string>\n", pixel_format);
    write_between(text.out, "\t\t<key>textureFileName</key><string>", sheet->image,
                  "</string>\n\t</dict>\n");
    plist_end(export, &text, sheet->plist, atlas_name);
}

static void write_atlas(struct export *export, const char *name, const struct atlas *atlas)
{
    if (!xml_can_hold(name)) {
        export_refuse(export, name, NULL, XML_CANNOT_HOLD);
        return;
    }
    struct cocos_sheet *sheets = cocos_sheets_of(export, name, atlas);
    for (size_t i = 0; i < atlas->page_count; i++)
        write_sheet(export, name, &sheets[i], atlas->pages[i]);
    cocos_sheets_free(sheets, atlas);
}

static void write_index(struct export *export)
{
    struct export_text text;
    plist_begin(&text);
    MAP_EACH (entry, export->atlases) {
        const struct atlas *atlas = entry->value;
        if (!xml_can_hold(entry->key))
            continue;
        write_between(text.out, "\t<key>", entry->key, "</key>");
        text_add_format(text.out, "<integer>%zu</integer>\n", atlas->page_count);
    }
    plist_end(export, &text, "atlases.plist", NULL);
}

/* cocos2d-x's. cocos2d-html5 reads the same plists, but only with images. */
static const struct loader loader = {
    .containers[TEXTURE_RGBA8] = IN_PNG | IN_WEBP | IN_ANY_PVR,
    .containers[TEXTURE_RGBA4444] = IN_ANY_PVR,
    .containers[TEXTURE_RGB565] = IN_ANY_PVR,
    .containers[TEXTURE_ETC1] = IN_PKM | IN_PVR3 | IN_PVR_CCZ,
    .containers[TEXTURE_PVRTC4] = IN_ANY_PVR,
    .plane_containers = IN_PKM,
    .miscounts_small_mipmaps = true,
};

const struct format cocos_format = { .name = "cocos",
                                     .overrides = COCOS_OVERRIDES,
                                     .loader = &loader,
                                     .write_atlas = write_atlas,
                                     .write_profile = write_index };

const struct format cocos2_format = { .name = "cocos2",
                                      .overrides = COCOS_OVERRIDES,
                                      .loader = &loader,
                                      .write_atlas = write_atlas,
                                      .write_profile = write_index };
