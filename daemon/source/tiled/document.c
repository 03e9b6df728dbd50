#include "source/tiled/document.h"

#include "base/memory.h"
#include "base/path.h"
#include "source/tiled/json.h"

static void document_clear(void *block)
{
    struct tiled_document *document = block;
    xmlFreeDoc(document->tree);
    json_text_free(&document->json);
}

static bool parse_xml(struct tiled_document *document, const char *path, struct bytes bytes,
                      struct error *err)
{
    const char *name = path_has_extension(path, ".tmx")   ? "map"
                       : path_has_extension(path, ".tsx") ? "tileset"
                                                          : "template";
    document->tree = xml_parse(bytes, err);
    if (!document->tree)
        return !xml_may_open_with(bytes.size ? (const char *)bytes.data : "", name);
    xmlNode *root = xmlDocGetRootElement(document->tree);
    document->root = xml_is(root, name) ? root : NULL;
    return true;
}

static bool parse_json(struct tiled_document *document, const char *path, struct bytes bytes,
                       struct error *err)
{
    if (!json_text_parse(bytes, &document->json, err))
        return !json_text_opens_object(&document->json);
    const char *name = tiled_json_root_name(path, document->json.root);
    if (name) {
        document->tree = tiled_json_tree(document->json.root, name);
        document->root = xmlDocGetRootElement(document->tree);
    }
    return true;
}

struct tiled_document *tiled_document_parse(const char *path, struct bytes bytes, struct error *err)
{
    struct tiled_document *document = shared_new(sizeof *document, document_clear);
    bool is_xml = path_has_extension(path, ".tmx .tsx .tx");
    if ((is_xml ? parse_xml : parse_json)(document, path, bytes, err))
        return document;
    release(document);
    return NULL;
}

bool tiled_document_write(const struct tiled_document *document, struct buffer *out,
                          struct error *err)
{
    return document->json.root ? tiled_json_write(&document->json, document->tree, out, err)
                               : xml_write(document->tree, out, err);
}
