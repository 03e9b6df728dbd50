#include "image/outline/bitmap.h"

#include <stdlib.h>

#include "image/kernels.h"

bool bitmap_create(struct bitmap *bitmap, int width, int height)
{
    *bitmap = (struct bitmap){ width, height, width / 64 + 1, NULL };
    bitmap->words = calloc(bitmap->pitch * height, sizeof *bitmap->words);
    return bitmap->words;
}

bool bitmap_of_alpha(struct bitmap *bitmap, const struct image *image)
{
    enum { STRETCH = 1024 };
    uint8_t unused[4 * STRETCH];
    const struct kernels *kernels = kernels_for_this_cpu();
    if (!bitmap_create(bitmap, image->width, image->height))
        return false;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x += STRETCH)
            kernels->copy_visible(unused, image_at(image, x, y), MIN(STRETCH, image->width - x),
                                  bitmap_row(bitmap, y) + x / 64);
    return true;
}

bool bitmap_copy(struct bitmap *copy, const struct bitmap *bitmap)
{
    if (!bitmap_create(copy, bitmap->width, bitmap->height))
        return false;
    for (int y = 0; y < copy->height; y++)
        memcpy(bitmap_row(copy, y), bitmap_row(bitmap, y), copy->pitch * sizeof *copy->words);
    return true;
}

static uint64_t bits_below(unsigned x)
{
    return (UINT64_C(1) << x % 64) - 1;
}

void bitmap_grow(struct bitmap *bitmap)
{
    uint64_t above[IMAGE_MAX_SIDE / 64 + 1] = { 0 };
    int last = bitmap->width / 64;
    for (int y = 0; y < bitmap->height; y++) {
        uint64_t *row = bitmap_row(bitmap, y), before = 0;
        const uint64_t *below = bitmap_row(bitmap, MIN(y + 1, bitmap->height - 1));
        uint64_t here = above[0] | row[0] | below[0];
        for (int i = 0; i <= last; i++) {
            uint64_t after = i < last ? above[i + 1] | row[i + 1] | below[i + 1] : 0;
            above[i] = row[i];
            row[i] = here | here << 1 | before >> 63 | here >> 1 | after << 63;
            before = here;
            here = after;
        }
        row[last] &= bits_below(bitmap->width);
    }
}

static uint64_t halve_word(uint64_t word)
{
    word = (word | word >> 1) & 0x5555555555555555;
    word = (word | word >> 1) & 0x3333333333333333;
    word = (word | word >> 2) & 0x0f0f0f0f0f0f0f0f;
    word = (word | word >> 4) & 0x00ff00ff00ff00ff;
    word = (word | word >> 8) & 0x0000ffff0000ffff;
    return (word | word >> 16) & 0xffffffff;
}

void bitmap_halve(struct bitmap *bitmap)
{
    for (int y = 0; y < bitmap->height; y += 2) {
        const uint64_t *upper = bitmap_row(bitmap, y);
        const uint64_t *lower = bitmap_row(bitmap, MIN(y + 1, bitmap->height - 1));
        uint64_t *out = bitmap_row(bitmap, y / 2);
        for (size_t i = 0; i < bitmap->pitch; i++) {
            uint64_t half = halve_word(upper[i] | lower[i]);
            out[i] = 0;
            out[i / 2] |= half << i % 2 * 32;
        }
    }
    bitmap->width = (bitmap->width + 1) / 2;
    bitmap->height = (bitmap->height + 1) / 2;
}

void bitmap_draw_line(struct bitmap *bitmap, struct point from, struct point to)
{
    for (struct point at = from;;) {
        bitmap_set(bitmap, MIN(at.x, bitmap->width - 1), MIN(at.y, bitmap->height - 1));
        if (point_equal(at, to))
            return;
        struct point across = { at.x + (to.x > at.x ? 1 : -1), at.y };
        struct point down = { at.x, at.y + (to.y > at.y ? 1 : -1) };
        bool is_nearer = llabs(turn(from, to, across)) < llabs(turn(from, to, down));
        at = at.y == to.y || (at.x != to.x && is_nearer) ? across : down;
    }
}

/* Most words are all clear or all set, and not every CPU counts bits in one step. */
static int count_word(uint64_t word)
{
    return !word ? 0 : !~word ? 64 : __builtin_popcountll(word);
}

int bitmap_count_row(const struct bitmap *bitmap, int y, int end)
{
    const uint64_t *row = bitmap_row(bitmap, y);
    int count = count_word(row[end / 64] & bits_below(end));
    for (int i = 0; i < end / 64; i++)
        count += count_word(row[i]);
    return count;
}

int64_t bitmap_count(const struct bitmap *bitmap)
{
    int64_t count = 0;
    for (int y = 0; y < bitmap->height; y++)
        count += bitmap_count_row(bitmap, y, bitmap->width);
    return count;
}

/* The pixels that reach the box round a triangle. */
static struct rect pixels_near(const struct point t[3])
{
    int left = MIN(t[0].x, MIN(t[1].x, t[2].x)), right = MAX(t[0].x, MAX(t[1].x, t[2].x));
    int top = MIN(t[0].y, MIN(t[1].y, t[2].y)), bottom = MAX(t[0].y, MAX(t[1].y, t[2].y));
    return rect_grow((struct rect){ left, top, right - left, bottom - top }, 1);
}

/* Positive if a pixel reaches to the right of the line. It grows by 2 * (from.y - to.y) with each
 * pixel across, and by 2 * (to.x - from.x) with each down. */
static int64_t reach_past(struct point pixel, struct point from, struct point to)
{
    struct point along = point_minus(to, from);
    struct point centre = { 2 * (pixel.x - from.x) + 1, 2 * (pixel.y - from.y) + 1 };
    return cross(along, centre) + 2 * (abs(along.x) + abs(along.y)) + point_equal(from, to);
}

bool pixel_reaches(struct point pixel, const struct point triangle[3])
{
    return reach_past(pixel, triangle[0], triangle[1]) > 0 &&
           reach_past(pixel, triangle[1], triangle[2]) > 0 &&
           reach_past(pixel, triangle[2], triangle[0]) > 0 &&
           rect_contains(pixels_near(triangle), (struct rect){ pixel.x, pixel.y, 1, 1 });
}

/* How many columns a side of a triangle leaves out at one end of a row, and how that changes with
 * each row. Both are rounded up, by too little for any sum to pass a whole number wrongly. */
enum { FRACTION_BITS = 32 };
struct inset {
    int64_t columns, step;
};

static int64_t fraction(int64_t number, int64_t divisor)
{
    int64_t one = INT64_C(1) << FRACTION_BITS, whole = divide_down(number, divisor);
    return whole * one + divide_up((number - whole * divisor) * one, divisor);
}

/* `pixel` is at that end of the first row. */
static struct inset inset_of(struct point pixel, struct point from, struct point to)
{
    int slope = 2 * abs(to.y - from.y);
    return (struct inset){ fraction(slope - reach_past(pixel, from, to), slope),
                           fraction(2 * (from.x - to.x), slope) };
}

static inline int next_inset(struct inset insets[2])
{
    int64_t columns = MAX(insets[0].columns, insets[1].columns);
    insets[0].columns += insets[0].step;
    insets[1].columns += insets[1].step;
    return (int)(MAX(columns, 0) >> FRACTION_BITS);
}

bool bitmap_reaches(const struct bitmap *bitmap, const struct point triangle[3],
                    struct point *pixel)
{
    struct rect box =
        rect_intersect(pixels_near(triangle), (struct rect){ 0, 0, bitmap->width, bitmap->height });
    int right = box.x + box.width - 1;
    struct inset lefts[2] = { 0 }, rights[2] = { 0 };
    for (int i = 0, left_count = 0, right_count = 0; i < 3; i++) {
        struct point from = triangle[i], to = triangle[(i + 1) % 3];
        if (to.y < from.y)
            lefts[left_count++] = inset_of((struct point){ box.x, box.y }, from, to);
        else if (to.y > from.y)
            rights[right_count++] = inset_of((struct point){ right, box.y }, from, to);
    }
    for (int y = box.y; y < box.y + box.height; y++) {
        int first = box.x + next_inset(lefts), last = right - next_inset(rights);
        for (int x = first; x <= last; x = (x | 63) + 1) {
            uint64_t word = bitmap_row(bitmap, y)[(unsigned)x / 64] >> (unsigned)x % 64;
            if (word && x + __builtin_ctzll(word) <= last) {
                *pixel = (struct point){ x + __builtin_ctzll(word), y };
                return true;
            }
        }
    }
    return false;
}
