/* Property lists, XML or binary. A cocos2d particle system keeps its texture a file.
 * libplist 2.2 recurses without a limit, and copies a binary list's shared objects once for each
 * use, so it is given only what has been measured first. Separate parses share no state. */
#include "source/plist.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "project/lines.h"
#include "source/source.h"

enum {
    MAX_DEPTH = 256,
    MAX_KEYS = 65536, /* Of one dictionary in XML, where adding a key takes longer with each. */
    MAX_TREE_BYTES = 64 << 20,
    NODE_BYTES = 160, /* About what libplist allocates for a value. */
    TRAILER_BYTES = 32,
};

/* The high half of an object's first byte, in a binary list. */
enum { TYPE_DATA = 4, TYPE_ASCII, TYPE_UTF16, TYPE_ARRAY = 10, TYPE_SET = 12, TYPE_DICT };

struct binary {
    struct bytes bytes;
    unsigned offset_size, reference_size;
    uint64_t table;
    bool is_damaged;
};

/* An object's size, and where its content starts. */
struct extent {
    uint64_t at, references, text_bytes;
};

static uint64_t read_big_endian(struct binary *list, uint64_t at, unsigned size)
{
    if (size < 1 || size > 8 || at > list->bytes.size || size > list->bytes.size - at) {
        list->is_damaged = true;
        return 0;
    }
    uint64_t number = 0;
    for (unsigned i = 0; i < size; i++)
        number = number << 8 | list->bytes.data[at + i];
    return number;
}

static struct extent measure_object(struct binary *list, uint64_t index)
{
    uint64_t at = read_big_endian(list, list->table + index * list->offset_size, list->offset_size);
    uint64_t marker = read_big_endian(list, at++, 1);
    uint64_t type = marker >> 4, count = marker & 15;
    bool is_text = type >= TYPE_DATA && type <= TYPE_UTF16;
    if (!is_text && type != TYPE_ARRAY && type != TYPE_SET && type != TYPE_DICT)
        return (struct extent){ 0 };
    if (count == 15) {
        unsigned size = 1U << (read_big_endian(list, at++, 1) & 15);
        count = read_big_endian(list, at, size);
        at += size;
    }
    list->is_damaged |= count > list->bytes.size;
    count *= type == TYPE_UTF16 || type == TYPE_DICT ? 2 : 1;
    /* libplist aborts when asked for a key with a NUL in it. */
    for (uint64_t i = 0; type == TYPE_UTF16 && i < count && !list->is_damaged; i += 2)
        if (read_big_endian(list, at + i, 2) == 0)
            list->is_damaged = true;
    return (struct extent){ at, is_text ? 0 : count, is_text ? count : 0 };
}

static bool binary_is_within_limits(struct bytes bytes)
{
    struct binary list = { .bytes = bytes };
    uint64_t trailer = bytes.size - TRAILER_BYTES;
    list.offset_size = read_big_endian(&list, trailer + 6, 1);
    list.reference_size = read_big_endian(&list, trailer + 7, 1);
    list.table = read_big_endian(&list, trailer + 24, 8);

    struct extent open[MAX_DEPTH];
    int depth = 0;
    uint64_t tree_bytes = 0;
    for (uint64_t index = read_big_endian(&list, trailer + 16, 8);;) {
        open[depth] = measure_object(&list, index);
        tree_bytes += NODE_BYTES + open[depth++].text_bytes;
        if (list.is_damaged || depth == MAX_DEPTH || tree_bytes > MAX_TREE_BYTES)
            return false;
        while (depth > 0 && open[depth - 1].references == 0)
            depth--;
        if (depth == 0)
            return true;
        struct extent *parent = &open[depth - 1];
        index = read_big_endian(&list, parent->at, list.reference_size);
        parent->at += list.reference_size;
        parent->references--;
    }
}

/* Moves *end to the close of a comment or the like, if one opens here. */
static void note_aside(const char *at, const char *opening, const char *closing, const char **end)
{
    if (!has_prefix(at, opening) || at + strlen(opening) <= *end)
        return;
    const char *found = strstr(at + strlen(opening), closing);
    *end = found ? found : at + strlen(at);
}

/* Never less than the depth that libplist reaches: a start tag counts wherever it is, and an end
 * tag only where nothing can hide it. */
static bool xml_is_within_limits(const char *text)
{
    const char *comment_end = text, *cdata_end = text;
    int depth = 0, keys[MAX_DEPTH] = { 0 };
    for (const char *at = text; (at = strchr(at, '<')); at++) {
        note_aside(at, "<!--", "-->", &comment_end);
        note_aside(at, "<![CDATA[", "]]>", &cdata_end);
        const char *end = at + 1 + strcspn(at + 1, "<>\"");
        bool is_aside = has_prefix(at, "<!--") || has_prefix(at, "<![CDATA[");
        if (depth > 0 && !is_aside && (*end == '"' || at[1] == '?' || at[1] == '!'))
            return false;
        if (has_prefix(at, "<dict") || has_prefix(at, "<array"))
            depth += !has_prefix(end - 1, "/>");
        else if (has_prefix(at, "</dict") || has_prefix(at, "</array"))
            depth -= depth > 0 && at > comment_end && at > cdata_end;
        if (depth == MAX_DEPTH || (has_prefix(at, "<key") && ++keys[depth] > MAX_KEYS))
            return false;
        if (depth + 1 < MAX_DEPTH)
            keys[depth + 1] = 0;
    }
    return true;
}

plist_t property_list_parse(struct bytes bytes)
{
    plist_t root = NULL;
    if (bytes.size > PLIST_MAX_MEBIBYTES << 20 || bytes.size < TRAILER_BYTES)
        return NULL;
    bytes = without_bom(bytes);
    const char *text = (const char *)bytes.data;
    bool is_binary = plist_is_binary(text, bytes.size);
    if (is_binary && bytes.size >= TRAILER_BYTES && binary_is_within_limits(bytes))
        plist_from_bin(text, bytes.size, &root);
    else if (!is_binary && xml_is_within_limits(text))
        plist_from_xml(text, strlen(text), &root);
    return root;
}

plist_t property_in(plist_t dictionary, const char *key)
{
    return plist_get_node_type(dictionary) == PLIST_DICT ? plist_dict_get_item(dictionary, key)
                                                         : NULL;
}

const char *property_text(plist_t value)
{
    return plist_get_node_type(value) == PLIST_STRING ? plist_get_string_ptr(value, NULL) : NULL;
}

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path, (void)err;
    plist_t root = property_list_parse(bytes);
    const char *texture = property_text(property_in(root, "textureFileName"));
    if (texture && *texture) {
        facts_add_link(facts, texture, LINK_KEEPS);
        /* Editors write a folder there, which cocos2d-x replaces with the list's own. */
        if (path_name(texture) != texture)
            facts_add_link(facts, path_name(texture), LINK_KEEPS);
    } else {
        facts->kind = &source_plain;
    }
    plist_free(root);
    return true;
}

/* Tried for a list that is no sprite sheet. */
const struct source_kind source_particles = {
    .name = "particles", .extensions = "", .yield = YIELDS_ITSELF, .inspect = inspect
};
