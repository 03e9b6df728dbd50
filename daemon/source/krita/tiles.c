#include "source/krita/tiles.h"

#include <lzf.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { SIDE = KRITA_TILE_SIDE, FARTHEST = 1 << 28 };
enum { TILE_PLAIN, TILE_PACKED };

/* Once it has gone wrong, it stays so. */
struct cursor {
    const char *at, *end;
    bool is_wrong;
};

struct tile {
    struct rect place; /* On the canvas. */
    struct bytes bytes;
};

static bool damaged(struct error *err)
{
    return error_set(err, 0, "its pixels are damaged");
}

/* A number between two texts. */
static int take_number(struct cursor *in, const char *before, const char *after)
{
    in->is_wrong |= !has_prefix(in->at, before);
    if (in->is_wrong)
        return 0;
    char *end;
    long long number = strtoll(in->at + strlen(before), &end, 10);
    in->is_wrong = number < -FARTHEST || number > FARTHEST || !has_prefix(end, after);
    if (in->is_wrong)
        return 0;
    in->at = end + strlen(after);
    return (int)number;
}

/* Gives the number of tiles. */
static int take_header(const struct tiles *tiles, struct cursor *in)
{
    const char *text = (const char *)tiles->bytes.data;
    *in = (struct cursor){ text, text + tiles->bytes.size, false };
    int version = take_number(in, "VERSION ", "\n");
    int width = take_number(in, "TILEWIDTH ", "\n"), height = take_number(in, "TILEHEIGHT ", "\n");
    size_t pixel_size = take_number(in, "PIXELSIZE ", "\n");
    in->is_wrong |= version != 2 || width != SIDE || height != SIDE;
    in->is_wrong |= pixel_size != tiles->pixel_size;
    return take_number(in, "DATA ", "\n");
}

static bool take_tile(const struct tiles *tiles, struct cursor *in, struct tile *tile)
{
    int x = take_number(in, "", ","), y = take_number(in, "", ",");
    int size = take_number(in, "LZF,", "\n");
    in->is_wrong |= size < 2 || size > in->end - in->at || x % SIDE || y % SIDE;
    if (in->is_wrong)
        return false;
    *tile = (struct tile){ { tiles->x + x, tiles->y + y, SIDE, SIDE },
                           { (const uint8_t *)in->at, size } };
    in->at += size;
    return true;
}

bool tiles_measure(const struct tiles *tiles, struct rect within, struct rect *bounds,
                   struct error *err)
{
    struct cursor in;
    struct tile tile;
    int left = FARTHEST, top = FARTHEST, right = 0, bottom = 0;
    for (int rest = take_header(tiles, &in); rest > 0 && take_tile(tiles, &in, &tile); rest--) {
        struct rect piece = rect_intersect(tile.place, within);
        if (rect_is_empty(piece))
            continue;
        left = MIN(left, piece.x);
        top = MIN(top, piece.y);
        right = MAX(right, piece.x + piece.width);
        bottom = MAX(bottom, piece.y + piece.height);
    }
    *bounds =
        right > left ? (struct rect){ left, top, right - left, bottom - top } : (struct rect){ 0 };
    return !in.is_wrong || damaged(err);
}

/* A packed tile has the first byte of every pixel, then every second byte, and so on. `room` is for
 * two tiles. NULL if it is damaged. */
static const uint8_t *unpack(struct bytes stored, size_t pixel_size, uint8_t *room)
{
    size_t size = KRITA_TILE_AREA * pixel_size;
    if (stored.data[0] == TILE_PLAIN && stored.size - 1 == size)
        return stored.data + 1;
    uint8_t *planes = room + size;
    if (stored.data[0] != TILE_PACKED ||
        lzf_decompress(stored.data + 1, (unsigned)stored.size - 1, planes, (unsigned)size) != size)
        return NULL;
    for (size_t byte = 0; byte < pixel_size; byte++)
        for (size_t i = 0; i < KRITA_TILE_AREA; i++)
            room[i * pixel_size + byte] = *planes++;
    return room;
}

bool tiles_unpack(const struct tiles *tiles, struct rect part, tile_visitor *see, void *context,
                  struct error *err)
{
    struct buffer room = { 0 };
    if (!buffer_reserve(&room, 2 * tiles->pixel_size * KRITA_TILE_AREA, err))
        return false;
    struct cursor in;
    struct tile tile;
    size_t stride = SIDE * tiles->pixel_size;
    /* No two tiles have one place, so that the work is bounded by the part's area. */
    int places = (part.width / SIDE + 2) * (part.height / SIDE + 2);
    for (int rest = take_header(tiles, &in); rest > 0 && take_tile(tiles, &in, &tile); rest--) {
        struct rect piece = rect_intersect(tile.place, part);
        if (rect_is_empty(piece))
            continue;
        const uint8_t *pixels = places-- ? unpack(tile.bytes, tiles->pixel_size, room.data) : NULL;
        in.is_wrong = !pixels;
        if (!pixels)
            break;
        pixels += (piece.y - tile.place.y) * stride + (piece.x - tile.place.x) * tiles->pixel_size;
        see(context, pixels, stride,
            (struct rect){ piece.x - part.x, piece.y - part.y, piece.width, piece.height });
    }
    buffer_free(&room);
    return !in.is_wrong || damaged(err);
}
