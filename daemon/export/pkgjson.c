/* cocos2d-html5's pkgJson: every sheet in one object, under the name that its plist would have. */
#include "export/cocos_sheet.h"
#include "export/escape.h"
#include "export/format.h"

extern const struct format pkgjson_format;

static void write_aliases(FILE *out, const char *before, const json_t *aliases)
{
    if (!json_array_size(aliases))
        return;
    fputs(before, out);
    json_dumpf(aliases, out, JSON_COMPACT);
}

static void write_parsed_frame(FILE *out, const struct cocos_frame *cocos)
{
    const struct wire_frame *wire = &cocos->frame->wire;
    fprintf(out,
            ":{\"rect\":{\"x\":%d,\"y\":%d,\"width\":%d,\"height\":%d},\"rotated\":%s,"
            "\"offset\":{\"x\":%s,\"y\":%s},\"size\":{\"width\":%d,\"height\":%d}",
            cocos->rect.x, cocos->rect.y, cocos->rect.width, cocos->rect.height,
            wire->rotated ? "true" : "false", cocos->offset[0], cocos->offset[1], wire->size[0],
            wire->size[1]);
    write_aliases(out, ",\"aliases\":", wire->aliases);
    fputc('}', out);
}

static void write_compact_frame(FILE *out, const struct cocos_frame *cocos)
{
    const struct wire_frame *wire = &cocos->frame->wire;
    fprintf(out, ":[[%d,%d,%d,%d],[%d,%d],[%s,%s]", cocos->rect.x, cocos->rect.y, cocos->rect.width,
            cocos->rect.height, wire->size[0], wire->size[1], cocos->offset[0], cocos->offset[1]);
    if (wire->rotated)
        fputs(",1", out);
    write_aliases(out, wire->rotated ? "," : ",0,", wire->aliases);
    fputc(']', out);
}

struct form {
    const char *before_frames, *before_image, *end;
    void (*write_frame)(FILE *out, const struct cocos_frame *cocos);
};

static const struct form parsed = { ":{\"_inited\":true,\"frames\":{",
                                    "},\"meta\":{\"image\":", "}}", write_parsed_frame };
static const struct form compact = { ":[{", "},[", "]]", write_compact_frame };

static void write_sheet(FILE *out, const struct form *form, const struct cocos_sheet *sheet,
                        size_t *written)
{
    fputs((*written)++ ? ",\n" : "\n", out);
    write_json_string(out, sheet->plist);
    fputs(form->before_frames, out);
    for (size_t i = 0; i < sheet->count; i++) {
        fputs(i ? ",\n" : "\n", out);
        write_json_string(out, sheet->frames[i].name);
        form->write_frame(out, &sheet->frames[i]);
    }
    fputs(form->before_image, out);
    write_json_string(out, sheet->image);
    fputs(form->end, out);
}

static void write_package(struct export *export)
{
    const struct form *form = export->format == &pkgjson_format ? &parsed : &compact;
    struct export_text text;
    size_t written = 0;
    export_text_begin(&text);
    fputc('{', text.out);
    MAP_EACH (entry, export->snapshot->atlases) {
        const struct atlas *atlas = entry->value;
        struct cocos_sheet *sheets = cocos_sheets_of(export, entry->key, atlas);
        for (size_t i = 0; i < atlas->page_count; i++)
            write_sheet(text.out, form, &sheets[i], &written);
        cocos_sheets_free(sheets, atlas);
    }
    fputs("\n}\n", text.out);
    export_text_end(export, &text, "assets.pkgJson", NULL);
}

const struct format pkgjson_format = { .name = "pkgjson",
                                       .overrides = COCOS_OVERRIDES,
                                       .write_profile = write_package };

const struct format pkgjson_compact_format = { .name = "pkgjson-compact",
                                               .overrides = COCOS_OVERRIDES,
                                               .write_profile = write_package };
