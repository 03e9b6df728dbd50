#include "tests/system/formats_readers.h"

#include <libxml/parser.h>
#include <stdlib.h>
#include <unistd.h>

struct folder built(const char *profile, const char *format)
{
    must_run(text_of("atlasd build art --profile %s --format %s --out out", profile, format));
    return (struct folder){ NULL, text_of("out/%s/%s", profile, format) };
}

struct folder served(const char *profile, const char *format)
{
    return (struct folder){ daemon_start("art"), text_of("/v1/p/%s/%s", profile, format) };
}

struct blob fetch(struct folder folder, const char *name)
{
    if (!folder.atlasd)
        return read_file(text_of("%s/%s", folder.path, name));
    const char *url = text_of("%s/", folder.path);
    for (; *name; name++)
        url = text_of("%s%%%02X", url, (unsigned char)*name);
    return http_body(folder.atlasd, url);
}

static bool has_file(struct folder folder, const char *name)
{
    if (!folder.atlasd)
        return access(text_of("%s/%s", folder.path, name), F_OK) == 0;
    json_t *files = json_at(parse_json(fetch(folder, "").data), "files");
    for (size_t i = 0; i < json_array_size(files); i++)
        if (strcmp(json_string_value(json_array_get(files, i)), name) == 0)
            return true;
    return false;
}

/* The file that a browser would ask for. */
static const char *file_at_url(const json_t *url)
{
    const char *name = "";
    for (const char *at = json_string_value(url); *at && *at != '#' && *at != '?'; at++) {
        long byte = (unsigned char)*at;
        if (byte == '%') {
            byte = strtol(text_of("%.2s", at + 1), NULL, 16);
            at += 2;
        }
        name = text_of("%s%c", name, (int)byte);
    }
    return name;
}

int member(json_t *object, const char *outer, const char *inner)
{
    return (int)json_integer_value(json_at(object, outer, inner));
}

static void add_json_frame(json_t *frames, const char *name, json_t *frame, json_t *image)
{
    bool trimmed = json_is_true(json_at(frame, "trimmed"));
    const char *size = trimmed ? "sourceSize" : "frame";
    json_object_set_new(frames, name,
                        json_pack("{ss s[iiii] s[ii] s[ii] sO}", "image", file_at_url(image),
                                  "rect", member(frame, "frame", "x"), member(frame, "frame", "y"),
                                  member(frame, "frame", "w"), member(frame, "frame", "h"),
                                  "offset", trimmed * member(frame, "spriteSourceSize", "x"),
                                  trimmed * member(frame, "spriteSourceSize", "y"), "size",
                                  member(frame, size, "w"), member(frame, size, "h"), "rotated",
                                  json_at(frame, "rotated")));
}

static json_t *read_pixi_sheet(struct folder folder, const char *file, json_t *frames)
{
    json_t *sheet = parse_json(fetch(folder, file).data);
    const char *name;
    json_t *value;
    json_object_foreach (json_at(sheet, "frames"), name, value)
        add_json_frame(frames, name, value, json_at(sheet, "meta", "image"));
    json_object_foreach (json_at(sheet, "animations"), name, value)
        for (size_t i = 0; i < json_array_size(value); i++)
            ck_assert(json_at(sheet, "frames", json_string_value(json_array_get(value, i))));
    return json_at(sheet, "meta", "related_multi_packs");
}

void read_pixi(struct folder folder, const char *atlas, json_t *frames)
{
    json_t *related = read_pixi_sheet(folder, text_of("%s.json", atlas), frames);
    for (size_t i = 0; i < json_array_size(related); i++)
        read_pixi_sheet(folder, file_at_url(json_array_get(related, i)), frames);
}

void read_phaser(struct folder folder, const char *atlas, json_t *frames)
{
    json_t *pages = json_at(parse_json(fetch(folder, text_of("%s.json", atlas)).data), "textures");
    for (size_t i = 0; i < json_array_size(pages); i++) {
        json_t *page = json_array_get(pages, i);
        for (size_t j = 0; j < json_array_size(json_at(page, "frames")); j++) {
            json_t *frame = json_array_get(json_at(page, "frames"), j);
            assert_json(json_at(frame, "rotated"), "false");
            add_json_frame(frames, json_string_value(json_at(frame, "filename")), frame,
                           json_at(page, "image"));
        }
    }
}

static void add_libgdx_region(json_t *frames, const char *image, json_t *region)
{
    int height = number_in(region, "bounds", 3);
    ck_assert_int_gt(height, 0);
    if (!json_at(region, "offsets"))
        json_object_set_new(region, "offsets",
                            json_pack("[iiii]", 0, 0, number_in(region, "bounds", 2), height));
    const char *name = json_string_value(json_at(region, "name"));
    int full_height = number_in(region, "offsets", 3);
    json_object_set_new(
        frames,
        json_at(region, "index") ? text_of("%s[%d]", name, number_in(region, "index", 0)) : name,
        json_pack("{ss sO s[ii] s[ii]}", "image", image, "rect", json_at(region, "bounds"),
                  "offset", number_in(region, "offsets", 0),
                  full_height - height - number_in(region, "offsets", 1), "size",
                  number_in(region, "offsets", 2), full_height));
}

void read_libgdx(struct folder folder, const char *atlas, json_t *frames)
{
    char *rest = fetch(folder, text_of("%s.atlas", atlas)).data;
    const char *image = NULL;
    json_t *region = NULL;
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *colon = strchr(line, ':');
        if (colon && region)
            json_object_set(region, text_of("%.*s", (int)(colon - line), line),
                            parse_json(text_of("[%s]", colon + 1)));
        if (colon)
            continue;
        if (region)
            add_libgdx_region(frames, image, region);
        region = *line && image ? keep_json(json_pack("{ss}", "name", line)) : NULL;
        if (!region)
            image = *line ? line : NULL;
    }
}

static const char *attribute(xmlNode *node, const char *name, const char *otherwise)
{
    xmlChar *value = xmlGetProp(node, (const xmlChar *)name);
    return value ? keep(value) : otherwise;
}

void read_starling(struct folder folder, const char *atlas, json_t *frames)
{
    for (int page = 0;; page++) {
        const char *file = page ? text_of("%s.%d.xml", atlas, page) : text_of("%s.xml", atlas);
        if (page && !has_file(folder, file))
            return;
        struct blob xml = fetch(folder, file);
        xmlDoc *document = xmlReadMemory(xml.data, (int)xml.size, NULL, NULL, XML_PARSE_NONET);
        ck_assert(document);
        xmlNode *root = xmlDocGetRootElement(document);
        for (xmlNode *at = xmlFirstElementChild(root); at; at = xmlNextElementSibling(at)) {
            bool rotated = strcmp(attribute(at, "rotated", ""), "true") == 0;
            const char *width = attribute(at, rotated ? "height" : "width", "");
            const char *height = attribute(at, rotated ? "width" : "height", "");
            json_t *frame = parse_json(text_of(
                "{\"rect\":[%s,%s,%s,%s],\"offset\":[%ld,%ld],\"size\":[%s,%s],\"rotated\":%s}",
                attribute(at, "x", ""), attribute(at, "y", ""), width, height,
                -strtol(attribute(at, "frameX", "0"), NULL, 10),
                -strtol(attribute(at, "frameY", "0"), NULL, 10), attribute(at, "frameWidth", width),
                attribute(at, "frameHeight", height), rotated ? "true" : "false"));
            json_object_set_new(frame, "image", json_string(attribute(root, "imagePath", "")));
            json_object_set(frames, attribute(at, "name", ""), frame);
        }
        xmlFreeDoc(document);
    }
}
