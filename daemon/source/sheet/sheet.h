/* A sheet that another packer made, whatever its syntax, and the cutting of it into frames. */
#ifndef SOURCE_SHEET_SHEET_H
#define SOURCE_SHEET_SHEET_H
#include "project/document.h"
#include "source/source.h"

/* Lengths are in the texture's pixels, y down, and are taken on no trust. */
struct sheet_frame {
    char *name;
    size_t texture;             /* Its index. */
    double x, y, width, height; /* In the texture, with the size that it has upright. */
    bool is_rotated;            /* Clockwise. */
    double full[2];             /* The untrimmed size; 0 where it was not trimmed. */
    double corner[2];           /* Of the stored pixels, within that. */
    int milliseconds;           /* How long it is shown, or 0. */
    const char *bad_key;        /* Or NULL. Static: a key whose value is of the wrong type. */
    json_t *notes;              /* An object; see struct part. */
    /* Flat arrays of numbers, or NULL: x and y within `full`, and three indices a triangle. */
    json_t *vertices, *triangles;
};

/* All zero is empty. It owns what it points to. */
struct sprite_sheet {
    struct texts textures; /* As written. An empty one stands for the sheet's name with `.png`. */
    bool is_premultiplied;
    struct sheet_frame *frames;
    size_t frame_count;
    /* Or NULL. By name, the "frames" and "durations" of a PART_ANIMATION. "" is the sheet's name.
     */
    json_t *animations;
    json_t *tags; /* Likewise, for aseprite_add_tags. */
};

/* Fills an empty sheet, or leaves it without frames if the bytes are something else. */
typedef bool sheet_reader(struct bytes bytes, struct sprite_sheet *sheet, struct error *err);

/* Adds a frame of the last texture. The pointer is good until the next is added. */
struct sheet_frame *sprite_sheet_add(struct sprite_sheet *sheet, const char *name);
void sheet_frame_add_alias(struct sheet_frame *frame, const char *alias); /* Accepts NULL. */

/* Refuses a frame that cannot be used, and fills in `full`. Its lengths then fit an int. */
bool sheet_frame_check(struct sheet_frame *frame, struct error *err);

/* The steps of an animation. */
json_t *sheet_steps_new(void);
void sheet_steps_add(json_t *steps, const struct sheet_frame *frame);

/* Reads the tags and slices in the "meta" of Aseprite's JSON, for a sheet that has its frames. */
bool sprite_sheet_read_aseprite(const json_t *meta, struct sprite_sheet *sheet, struct error *err);

/* A kind's two functions, given its reader. What is no sheet becomes source_plain. */
bool sprite_sheet_inspect(sheet_reader *read, const char *path, struct bytes bytes,
                          struct facts *facts, struct error *err);
bool sprite_sheet_render(sheet_reader *read, const struct source_input *input,
                         const struct order *orders, size_t count, struct product *products,
                         struct error *err);

/* The untrimmed size, grown about its centre if the stored pixels stick out of it. */
struct size sheet_frame_size(const struct sheet_frame *frame);

/* A new value: the "polygon" in a part's notes, for the picture that is cut. */
json_t *sheet_frame_polygon(const struct sheet_frame *frame);

/* Makes the upright, untrimmed picture, clear outside the frame's polygon, with straight alpha. */
bool sheet_frame_cut(const struct sheet_frame *frame, const struct image *texture,
                     bool is_premultiplied, struct image *picture, struct error *err);

#endif
