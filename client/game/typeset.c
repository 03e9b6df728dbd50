/* From a string to lines, and from lines to quads. Lengths are the font's own until a quad is made,
 * so that lines break at the same places in every profile. */
#include <math.h>

#include "client/game/characters.h"
#include "client/game/fonts.h"
#include "client/game/quads.h"
#include "client/io/sized.h"
#include "protocol/metrics.h"

enum { SPACES_IN_A_TAB = 4, SPACES_IN_A_LINE_HEIGHT = 4 };

/* So that text fits the width that it was measured to have. */
static const double WIDTH_SLACK = 1 + 1e-6;

struct typesetter {
    struct typeface face;
    struct atlasd_text_style style;
    double width; /* To wrap at, or 0. */
    double line_height, line_step, space;
    const uint8_t *stand_in; /* Or NULL. */
};

static bool typesetter_init(struct typesetter *setter, const struct atlasd_font *font,
                            const struct atlasd_text_style *style, size_t style_size)
{
    static const uint32_t stand_ins[] = { METRICS_STAND_IN, REPLACEMENT_CHARACTER, '?', 0 };
    struct typeface *face = &setter->face;
    if (!atlasd_typeface_of(font, face))
        return false;
    atlasd_copy_sized(&setter->style, sizeof setter->style, style, style_size);
    setter->width = setter->style.width > 0 ? (double)setter->style.width / face->units[0] : 0;
    setter->line_height = metrics_length(face->header, METRICS_LINE_HEIGHT);
    setter->line_step =
        setter->line_height * (setter->style.line_spacing != 0 ? setter->style.line_spacing : 1);
    const uint8_t *space = atlasd_typeface_glyph(face, ' ');
    setter->space = space ? metrics_length(space, METRICS_ADVANCE)
                          : setter->line_height / SPACES_IN_A_LINE_HEIGHT;
    setter->stand_in = NULL;
    for (size_t i = 0; !setter->stand_in && i < sizeof stand_ins / sizeof *stand_ins; i++)
        setter->stand_in = atlasd_typeface_glyph(face, stand_ins[i]);
    return true;
}

/* Goes along one line. */
struct pen {
    const char *text;     /* What is still to come. */
    uint32_t code;        /* Of the last character that took room, or 0. */
    const uint8_t *glyph; /* What the last step is to draw, or NULL. */
    double start, end;    /* Of that character. */
};

/* Steps over a character, and gives its code. */
static uint32_t pen_step(const struct typesetter *setter, struct pen *pen)
{
    uint32_t code = atlasd_character_take(&pen->text);
    pen->glyph = NULL;
    if (atlasd_character_is_invisible(code))
        return code;
    pen->start = pen->end;
    if (pen->code)
        pen->start += atlasd_typeface_kerning(&setter->face, pen->code, code);
    pen->code = code;
    if (code == '\t') {
        double tab = SPACES_IN_A_TAB * setter->space;
        pen->end = tab > 0 ? (floor(pen->start / tab) + 1) * tab : pen->start;
        return code;
    }
    pen->glyph = atlasd_typeface_glyph(&setter->face, code);
    if (!pen->glyph && !atlasd_character_is_space(code) && code != NO_BREAK_SPACE)
        pen->glyph = setter->stand_in;
    pen->end =
        pen->start + (pen->glyph ? metrics_length(pen->glyph, METRICS_ADVANCE) : setter->space);
    return code;
}

struct text_line {
    const char *end;
    const char *next; /* NULL after the last line. */
    double width;
};

static struct text_line break_line(const struct typesetter *setter, const char *text)
{
    struct pen pen = { .text = text };
    struct text_line inked = { text, NULL, 0 }; /* So far, less the spaces at its end. */
    struct text_line parted = { 0 };            /* As it would be if it ended at its last chance. */
    double limit = setter->width > 0 ? setter->width * WIDTH_SLACK : INFINITY;
    for (uint32_t before = 0; *pen.text && *pen.text != '\n' && *pen.text != '\r';) {
        inked.next = pen.text;
        uint32_t code = pen_step(setter, &pen);
        if (atlasd_character_is_space(code)) {
            before = code;
        } else if (!atlasd_character_is_invisible(code)) {
            bool has_ink = inked.end != text;
            if (has_ink && atlasd_characters_may_part(before, code))
                parted = inked;
            if (has_ink && pen.end > limit)
                return parted.next ? parted : inked;
            inked = (struct text_line){ pen.text, NULL, pen.end };
            before = code;
        }
    }
    const char *end = pen.text;
    return (struct text_line){ end, *end ? end + 1 + (end[0] == '\r' && end[1] == '\n') : NULL,
                               pen.end > limit ? inked.width : pen.end };
}

bool atlasd_font_measure_sized(const struct atlasd_font *font, const char *text,
                               const struct atlasd_text_style *style, size_t style_size,
                               struct atlasd_text_size *size, size_t size_size)
{
    struct typesetter setter;
    struct atlasd_text_size ours = { 0 };
    bool is_there = typesetter_init(&setter, font, style, style_size);
    if (is_there) {
        const float *units = setter.face.units;
        for (text = text && *text ? text : NULL; text; ours.lines++) {
            struct text_line line = break_line(&setter, text);
            ours.width = fmaxf(ours.width, (float)(line.width * units[0]));
            ours.height = (float)((setter.line_height + ours.lines * setter.line_step) * units[1]);
            text = line.next;
        }
        ours.line_height = (float)(setter.line_step * units[1]);
        ours.baseline = metrics_length(setter.face.header, METRICS_BASE) * units[1];
    }
    atlasd_copy_sized(size, size_size, &ours, sizeof ours);
    return is_there;
}

/* `x` is the pen's, and `y` the top of the line. False if there is nothing to draw. */
static bool glyph_quad(const struct typeface *face, const uint8_t *glyph, double x, double y,
                       struct atlasd_quad *quad)
{
    uint32_t number = metrics_word(glyph, METRICS_PAGE);
    uint32_t corner = metrics_word(glyph, METRICS_CORNER), size = metrics_word(glyph, METRICS_SIZE);
    int width = (int)(size & 0xffff), height = (int)(size >> 16);
    const struct page *page =
        number < face->pages->count ? face->pages->at[number]->game.placement.page : NULL;
    if (!page || !page->game.textures.colour || width == 0 || height == 0)
        return false;
    struct atlasd_frame frame = {
        .texture = page->game.textures.colour,
        .page_width = page->game.width,
        .page_height = page->game.height,
        .rect = { (int)(corner & 0xffff), (int)(corner >> 16), width, height },
        .size = { width, height },
    };
    struct atlasd_box box = {
        (float)((x + metrics_length(glyph, METRICS_LEFT)) * face->units[0]),
        (float)((y + metrics_length(glyph, METRICS_TOP)) * face->units[1]),
        (float)width * metrics_length(face->header, METRICS_TEXEL_WIDTH) * face->units[0],
        (float)height * metrics_length(face->header, METRICS_TEXEL_HEIGHT) * face->units[1],
    };
    atlasd_fill_box(&frame, box, quad);
    return true;
}

/* Rounded to the font's pixels, or centred text would be blurred half of the time. */
static double indent_of(const struct typesetter *setter, struct text_line line)
{
    double room = setter->width - line.width;
    return setter->style.align == ATLASD_CENTRE  ? floor(room / 2 + 0.25)
           : setter->style.align == ATLASD_RIGHT ? room
                                                 : 0;
}

/* False if `take` is. */
static bool set_text(const struct typesetter *setter, const char *text,
                     const struct atlasd_pose *pose, size_t pose_size,
                     bool (*take)(void *context, const struct atlasd_quad *quad), void *context)
{
    if (metrics_word(setter->face.header, METRICS_IS_PACKED))
        return true;
    struct atlasd_pose our_pose;
    atlasd_copy_sized(&our_pose, sizeof our_pose, pose, pose_size);
    for (size_t row = 0; text; row++) {
        struct text_line line = break_line(setter, text);
        double indent = indent_of(setter, line), top = (double)row * setter->line_step;
        for (struct pen pen = { .text = text }; pen.text < line.end;) {
            struct atlasd_quad quad;
            pen_step(setter, &pen);
            if (!pen.glyph || !glyph_quad(&setter->face, pen.glyph, indent + pen.start, top, &quad))
                continue;
            atlasd_pose_quad(&our_pose, &quad);
            if (!take(context, &quad))
                return false;
        }
        text = line.next;
    }
    return true;
}

struct quad_array {
    char *quads;
    size_t quad_size, capacity, count;
};

static bool store_quad(void *context, const struct atlasd_quad *quad)
{
    struct quad_array *array = context;
    if (array->count < array->capacity)
        atlasd_copy_sized(array->quads + array->count * array->quad_size, array->quad_size, quad,
                          sizeof *quad);
    array->count++;
    return true;
}

size_t atlasd_font_quads_sized(const struct atlasd_font *font, const char *text,
                               const struct atlasd_text_style *style, size_t style_size,
                               const struct atlasd_pose *pose, size_t pose_size,
                               struct atlasd_quad *quads, size_t quad_size, size_t capacity)
{
    struct typesetter setter;
    struct quad_array array = { (char *)quads, quad_size, capacity, 0 };
    if (typesetter_init(&setter, font, style, style_size))
        set_text(&setter, text, pose, pose_size, store_quad, &array);
    return array.count;
}

static bool batch_quad(void *batch, const struct atlasd_quad *quad)
{
    return atlasd_batch_add_quad(batch, quad);
}

bool atlasd_batch_add_text_sized(struct atlasd_batch *batch, const struct atlasd_font *font,
                                 const char *text, const struct atlasd_text_style *style,
                                 size_t style_size, const struct atlasd_pose *pose,
                                 size_t pose_size)
{
    struct typesetter setter;
    return !typesetter_init(&setter, font, style, style_size) ||
           set_text(&setter, text, pose, pose_size, batch_quad, batch);
}
