#include "source/tiled/numbers.h"

#include "base/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST = 1000000000 };
static const char SPACES[] = " \t\r\n";

/* Moves *text past the number and the spaces after it. */
static bool take_number(const char **text, double *value)
{
    char *end;
    *value = strtod(*text, &end);
    bool ok = end != *text && fabs(*value) <= LARGEST;
    *text = end + strspn(end, SPACES);
    return ok;
}

static bool read_real(const xmlNode *node, const char *name, double *value, struct error *err)
{
    const char *text = xml_attribute(node, name);
    const char *rest = text;
    if (!text || (take_number(&rest, value) && !*rest))
        return true;
    return error_at(err, line_of(node), "<%s> has %s=\"%.40s\", which is not a number up to %d",
                    node->name, name, text, LARGEST);
}

bool tiled_read(const xmlNode *node, const char *name, int least, int *value, struct error *err)
{
    double number = *value;
    if (!read_real(node, name, &number, err))
        return false;
    if (number < least || number != floor(number))
        return error_at(err, line_of(node), "<%s> needs a whole %s of %d or more", node->name, name,
                        least);
    *value = (int)number;
    return true;
}

bool tiled_read_tile_size(const xmlNode *node, struct size *size, struct error *err)
{
    *size = (struct size){ 0 };
    return tiled_read(node, "tilewidth", 1, &size->width, err) &&
           tiled_read(node, "tileheight", 1, &size->height, err);
}

void tiled_write(xmlNode *node, const char *name, double value)
{
    xmlSetProp(node, BAD_CAST name, BAD_CAST decimal_of(value).text);
}

void tiled_write_size(xmlNode *node, const char *width, const char *height, struct size size)
{
    tiled_write(node, width, size.width);
    tiled_write(node, height, size.height);
}

static bool scale_one(xmlNode *node, const char *name, double by, bool whole, struct error *err)
{
    double value = 0;
    if (!read_real(node, name, &value, err))
        return false;
    if (value != 0)
        tiled_write(node, name, whole ? round(value * by) : value * by);
    return true;
}

bool tiled_scale(xmlNode *node, const char *x, const char *y, struct ratio by, struct error *err)
{
    return scale_one(node, x, by.x, false, err) && scale_one(node, y, by.y, false, err);
}

bool tiled_scale_whole(xmlNode *node, const char *x, const char *y, struct ratio by,
                       struct error *err)
{
    return scale_one(node, x, by.x, true, err) && scale_one(node, y, by.y, true, err);
}

static bool append_number(struct buffer *out, double value, char after, struct error *err)
{
    struct decimal number = decimal_of(value);
    return buffer_append(out, number.text, strlen(number.text), err) &&
           buffer_append(out, &after, 1, err);
}

bool tiled_scale_points(xmlNode *node, struct ratio by, struct error *err)
{
    const char *text = xml_attribute(node, "points");
    if (!text)
        return true;
    struct buffer out = { 0 };
    bool ok = true;
    for (text += strspn(text, SPACES); ok && *text;) {
        double x, y;
        if (take_number(&text, &x) && *text++ == ',' && take_number(&text, &y))
            ok = append_number(&out, x * by.x, ',', err) &&
                 append_number(&out, y * by.y, *text ? ' ' : '\0', err);
        else
            ok = error_at(err, line_of(node), "the points of <%s> are not pairs such as \"4,-2\"",
                          node->name);
    }
    if (ok && out.size)
        xmlSetProp(node, BAD_CAST "points", out.data);
    buffer_free(&out);
    return ok;
}
