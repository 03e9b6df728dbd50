/* The records that manifests and events are made of, and their JSON, for daemon and client alike.
 * docs/http.md describes the fields. Text and arrays are borrowed: from the caller when writing,
 * from the JSON value when reading. Writers return a new value, or NULL when memory runs out.
 * Readers trust nothing: they return NULL, or a constant text that says what is wrong. */
#ifndef PROTOCOL_WIRE_H
#define PROTOCOL_WIRE_H
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "protocol/texture.h"

enum { WIRE_MAX_PAGE_SIDE = 32768 };
#define WIRE_JSON_FLAGS (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12))

struct wire_rect {
    int x, y, width, height;
};

/* A page's planes are pictures of its size: the colour, and any of ETC1's alpha and the maps. */
enum { WIRE_MAX_MAPS = 4, MAP_SUFFIX_SIZE = 16 };
enum { PLANE_COLOUR, PLANE_ALPHA, PLANE_FIRST_MAP, WIRE_MAX_PLANES = 2 + WIRE_MAX_MAPS };

/* Which map each plane from PLANE_FIRST_MAP on is, such as "_n". All the rest is zero. */
struct map_suffixes {
    char at[WIRE_MAX_MAPS][MAP_SUFFIX_SIZE];
};
#define MAP_SUFFIXES_SYNTAX                                                                        \
    "1 to 4 different suffixes of up to 15 letters, digits or _-. such as _n,_e"
bool atlasd_map_suffixes_parse(const char *text, struct map_suffixes *maps);
int atlasd_map_suffixes_find(const struct map_suffixes *maps, const char *suffix); /* Or -1. */

struct wire_plane {
    const char *url;
    const char *raw; /* NULL in a built folder. */
};

/* How a page's `shipped` URL ends, and what takes its place to ask what the search found. */
#define SHIPPED_EXTENSION ".shipped"
#define VERDICT_EXTENSION ".verdict"

struct wire_page {
    int width, height;
    const char *texture;
    bool premultiplied;
    bool on_demand; /* One image's own page, which is loaded only when that image is asked for. */
    bool nearest;   /* "filter": "nearest" */
    bool repeat;    /* "wrap": "repeat" */
    struct wire_plane planes[WIRE_MAX_PLANES]; /* Those that it lacks have no URL. */
    const struct map_suffixes *maps;           /* For writing, if it has any. */
    int mip_levels;
    const char *preview; /* A PNG of a live page in a GPU container, or NULL. Not read back. */
    const char *shipped; /* A live page as it will ship, if that differs; or NULL. Likewise. */
};

struct wire_frame {
    int page;
    struct wire_rect rect; /* Upright. Of no area for a blank frame, whose page means nothing. */
    int offset[2], size[2];
    double units[2];
    double draw[2];
    bool rotated;
    bool nearest; /* "filter": "nearest" */
    bool has_pivot, has_slice, has_content, has_realrect;
    double pivot[2];
    int slice[4];
    int content[4]; /* A nine-patch's padding round its content; as `slice`. */
    double realrect[4];
    json_t *aliases;    /* An array of text, or NULL. */
    json_t *boxes;      /* An array of what atlasd_wire_box_read takes, or NULL. */
    const json_t *mesh; /* For atlasd_wire_mesh_of, or NULL. */
};

enum { WIRE_MAX_MESH_VERTICES = 256, WIRE_MAX_MESH_TRIANGLES = 2 * WIRE_MAX_MESH_VERTICES };

/* Flat arrays. Vertices are x and y in stored pixels of the frame's upright, untrimmed `size`, and
 * lie within the part that is stored. A triangle is three indices of those. */
struct wire_mesh {
    const json_t *vertices, *triangles;
    size_t vertex_count, index_count;
};

/* In stored pixels of the frame's upright, untrimmed `size`. */
struct wire_box {
    const char *name;
    const char *data, *color; /* Or NULL. */
    double rect[4], pivot[2];
    bool has_pivot;
};

struct wire_patch {
    int page;
    struct wire_rect rect;
    const char *raws[WIRE_MAX_PLANES]; /* One for each plane of its page. */
    const struct map_suffixes *maps;   /* For writing, if it has any. */
};

/* How a tileset's picture was cut in the source, and how its tiles lie now. Each is a tile's width
 * and height, the margin and the spacing. */
struct wire_grid {
    double units[4];
    int pixels[4];
};

struct wire_file {
    const char *url;
    int64_t bytes;
    double draw[2];        /* For a font or map: from its pixels to the profile's. */
    bool nearest;          /* "filter": "nearest" */
    bool is_data;          /* Its pictures are not colours, and so are never premultiplied. */
    double units[2];       /* A picture's size in art units, or 0 to go by `draw`. */
    struct wire_grid grid; /* Of a rescaled tileset, or all zero. */
    /* Or NULL. Of a BMFont: a file record for its metrics, whose `draw` is from their lengths to
     * the profile's pixels, and which has `pages`. */
    json_t *font;
    json_t *pages; /* An array of the names of files, or NULL. */
};

struct wire_problem {
    const char *path;
    int line; /* 0 for none. */
    const char *message;
};

/* Built up a frame at a time: start from atlasd_wire_animation_new(). */
json_t *atlasd_wire_animation_new(void);
bool atlasd_wire_animation_append(json_t *animation, const char *frame, int milliseconds);
const char *atlasd_wire_animation_read(const json_t *json, size_t *frame_count);
/* For an animation that atlasd_wire_animation_read has accepted. */
const char *atlasd_wire_animation_frame(const json_t *json, size_t index, int *milliseconds);

json_t *atlasd_wire_numbers_write(const double *values, size_t count);
json_t *atlasd_wire_page_write(const struct wire_page *page);
json_t *atlasd_wire_patch_write(const struct wire_patch *patch);
json_t *atlasd_wire_file_write(const struct wire_file *file);
json_t *atlasd_wire_problem_write(const struct wire_problem *problem);

/* Frames come by the ten thousand, so they go straight to text. False if `emit` or memory fails. */
bool atlasd_wire_frame_print(const struct wire_frame *frame, json_dump_callback_t emit,
                             void *context);

struct wire_mesh atlasd_wire_mesh_of(const struct wire_frame *frame); /* All zero for a quad. */

bool atlasd_wire_box_read(const json_t *json, struct wire_box *box);
const char *atlasd_wire_page_read(const json_t *json, struct wire_page *page);
const char *atlasd_wire_frame_read(const json_t *json, struct wire_frame *frame);
const char *atlasd_wire_patch_read(const json_t *json, struct wire_patch *patch);
/* These two follow the readers above, and add the planes of the wanted maps that are there. */
const char *atlasd_wire_page_read_maps(const json_t *json, const struct map_suffixes *wanted,
                                       struct wire_page *page);
void atlasd_wire_patch_read_maps(const json_t *json, const struct map_suffixes *wanted,
                                 struct wire_patch *patch);
const char *atlasd_wire_file_read(const json_t *json, struct wire_file *file);
const char *atlasd_wire_problem_read(const json_t *json, struct wire_problem *problem);

#endif
