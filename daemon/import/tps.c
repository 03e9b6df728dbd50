#include "import/tps.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/geometry.h"
#include "base/path.h"
#include "source/xml.h"

#define LARGEST_NUMBER 1e9

/* For the caller to free. NULL past the limit. */
static char *text_of(const xmlNode *node, struct error *err)
{
    xmlChar *content = xmlNodeGetContent(node);
    char *text = xstrdup(content ? (const char *)content : "");
    xmlFree(content);
    if (strlen(text) <= TPS_MAX_TEXT)
        return text;
    error_at(err, (int)xmlGetLineNo(node), "has a value longer than the limit of %d bytes",
             TPS_MAX_TEXT);
    free(text);
    return NULL;
}

static json_t *read_scalar(const xmlNode *node, struct error *err)
{
    if (xml_is(node, "true") || xml_is(node, "false"))
        return json_boolean(xml_is(node, "true"));
    char *text = text_of(node, err), *end;
    if (!text)
        return NULL;
    double number = strtod(text, &end);
    bool is_number = xml_is(node, "int") || xml_is(node, "uint") || xml_is(node, "double");
    json_t *value = NULL;
    if (!is_number)
        value = json_string(text);
    else if (end > text && !end[strspn(end, " \t\r\n")])
        value = json_real(MIN(MAX(number, -LARGEST_NUMBER), LARGEST_NUMBER));
    if (!value)
        error_at(err, (int)xmlGetLineNo(node), "\"%.64s\" is not a valid <%.64s>", text,
                 (const char *)node->name);
    free(text);
    return value;
}

static json_t *read_value(xmlNode *node, struct error *err);

/* Several keys in a row share the value that follows them. */
static bool read_members(xmlNode *node, json_t *container, struct error *err)
{
    xmlNode *first_key = xmlFirstElementChild(node);
    bool ok = true;
    for (xmlNode *child = first_key; ok && child; child = xmlNextElementSibling(child)) {
        if (xml_is(child, "key"))
            continue;
        json_t *value = read_value(child, err);
        ok = value;
        if (ok && json_is_array(container))
            json_array_append(container, value);
        for (; ok && first_key != child; first_key = xmlNextElementSibling(first_key)) {
            char *key = text_of(first_key, err);
            if ((ok = key))
                json_object_set(container, key, value);
            free(key);
        }
        first_key = xmlNextElementSibling(child);
        json_decref(value);
    }
    return ok;
}

static json_t *read_value(xmlNode *node, struct error *err)
{
    bool is_array = xml_is(node, "array");
    if (!is_array && !xmlFirstElementChild(node) && !xml_is(node, "map") && !xml_is(node, "struct"))
        return read_scalar(node, err);
    json_t *container = is_array ? json_array() : json_object();
    if (read_members(node, container, err))
        return container;
    json_decref(container);
    return NULL;
}

bool tps_read(struct tps *tps, const char *name, struct bytes text, struct error *err)
{
    *tps = (struct tps){ .name = xstrdup(name), .location = path_absolute(name) };
    xmlDoc *document = xml_parse(text, err);
    if (!document)
        return false;
    xmlNode *top = xmlDocGetRootElement(document);
    xmlNode *settings = xml_is(top, "data") ? xmlFirstElementChild(top) : NULL;
    const char *type =
        settings && xml_is(settings, "struct") ? xml_attribute(settings, "type") : NULL;
    if (type && strcmp(type, "Settings") == 0)
        tps->settings = read_value(settings, err);
    else
        error_set(err, 0, "is not a TexturePacker project: it has no settings");
    xmlFreeDoc(document);
    return tps->settings;
}

void tps_free(struct tps *tps)
{
    for (size_t i = 0; i < tps->source_count; i++) {
        free(tps->sources[i].written);
        free(tps->sources[i].location);
        free(tps->sources[i].path);
    }
    free(tps->sources);
    free(tps->name);
    free(tps->location);
    free(tps->atlas);
    json_decref(tps->settings);
    release(tps->notes);
}

void tps_note(struct tps *tps, const char *format, ...)
{
    char note[2 * TPS_MAX_TEXT];
    va_list args;
    va_start(args, format);
    vsnprintf(note, sizeof note, format, args);
    va_end(args);
    map_set(&tps->notes, note, NULL);
}

json_t *tps_at(const json_t *settings, const char *keys)
{
    size_t length = strcspn(keys, ".");
    json_t *member = json_object_getn(settings, keys, length);
    return keys[length] ? tps_at(member, keys + length + 1) : member;
}

const char *tps_text(const json_t *settings, const char *keys)
{
    const char *text = json_string_value(tps_at(settings, keys));
    return text ? text : "";
}

bool tps_is_on(const json_t *settings, const char *keys)
{
    const json_t *value = tps_at(settings, keys);
    return json_is_true(value);
}

double tps_number(const json_t *settings, const char *keys)
{
    return json_number_value(tps_at(settings, keys));
}
