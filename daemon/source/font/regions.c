/* The atlas of a libGDX skin or a Spine rig. It is passed on as it is; the names of its regions are
 * noted, since a font's page may be one of them. */
#include <stdlib.h>
#include <string.h>

#include "project/fields.h"
#include "project/lines.h"
#include "source/source.h"

static bool inspect(const char *path, struct bytes bytes, struct facts *facts, struct error *err)
{
    (void)path;
    json_t *regions = json_object();
    char *text = lines_copy(bytes, err);
    /* Every other line is `key: values`, or names a page. */
    for (char *rest = text, *line; text && (line = lines_take(&rest));)
        if (!strchr(line, ':'))
            json_object_set_new(regions, fields_trim(line), json_true());
    free(text);
    facts->details = json_pack("{so}", "regions", regions);
    return true;
}

const struct source_kind source_regions = { .name = "regions",
                                            .extensions = ".atlas",
                                            .yield = YIELDS_ITSELF,
                                            .max_mebibytes = 16,
                                            .passes_on_larger = true,
                                            .inspect = inspect };
