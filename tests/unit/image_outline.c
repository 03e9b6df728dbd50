/* Outlines keep their promises, as checked by geometry that is not theirs, and are tight. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "image/outline.h"
#include "tests/support/harness.h"

enum { SAMPLES = 4 }; /* Across a pixel. */

static int64_t side_of(struct outline_vertex a, struct outline_vertex b, int x, int y)
{
    return (int64_t)(b.x - a.x) * (y - SAMPLES * a.y) - (int64_t)(b.y - a.y) * (x - SAMPLES * a.x);
}

/* Of a point in samples, against one side of a triangle: positive is inwards. */
static int64_t depth_in(const struct outline *outline, int triangle, int side, int x, int y)
{
    const uint8_t *corners = outline->triangles[triangle];
    return side_of(outline->vertices[corners[side]], outline->vertices[corners[(side + 1) % 3]], x,
                   y);
}

static int64_t depth_of_vertex(const struct outline *outline, int triangle, int side, int vertex)
{
    struct outline_vertex at = outline->vertices[vertex];
    return depth_in(outline, triangle, side, SAMPLES * at.x, SAMPLES * at.y);
}

static bool holds(const struct outline *outline, int triangle, int x, int y)
{
    return depth_in(outline, triangle, 0, x, y) >= 0 && depth_in(outline, triangle, 1, x, y) >= 0 &&
           depth_in(outline, triangle, 2, x, y) >= 0;
}

static double area_of(const struct outline *outline)
{
    int64_t sum = 0;
    for (int i = 0; i < outline->triangle_count; i++)
        sum += depth_of_vertex(outline, i, 0, outline->triangles[i][2]);
    return (double)sum / (2 * SAMPLES);
}

static bool has_side_between(const struct outline *outline, int triangle, int other)
{
    for (int side = 0; side < 3; side++) {
        int outside = 0;
        for (int i = 0; i < 3; i++)
            outside += depth_of_vertex(outline, triangle, side, outline->triangles[other][i]) <= 0;
        if (outside == 3)
            return true;
    }
    return false;
}

static const char *fault_of_triangles(const struct outline *outline)
{
    for (int i = 0; i < outline->triangle_count; i++) {
        const uint8_t *corners = outline->triangles[i];
        if (MAX(corners[0], MAX(corners[1], corners[2])) >= outline->vertex_count)
            return "an index is out of range";
        if (depth_of_vertex(outline, i, 0, corners[2]) <= 0)
            return "a triangle is not clockwise";
        for (int j = 0; j < i; j++)
            if (!has_side_between(outline, i, j) && !has_side_between(outline, j, i))
                return "triangles overlap";
        /* A GPU may leave cracks along such a side. */
        for (int j = 0; j < outline->vertex_count; j++)
            if (!memchr(corners, j, 3) && holds(outline, i, SAMPLES * outline->vertices[j].x,
                                                SAMPLES * outline->vertices[j].y))
                return "a vertex lies on another triangle's side";
    }
    return NULL;
}

static bool covers(const struct outline *outline, struct rect samples, int *last)
{
    int right = samples.x + samples.width, bottom = samples.y + samples.height;
    if (holds(outline, *last, samples.x, samples.y) && holds(outline, *last, right, samples.y) &&
        holds(outline, *last, samples.x, bottom) && holds(outline, *last, right, bottom))
        return true;
    for (int y = samples.y; y <= bottom; y++)
        for (int x = samples.x; x <= right; x++)
            for (int tries = 1; !holds(outline, *last, x, y); tries++) {
                if (tries == outline->triangle_count)
                    return false;
                *last = (*last + 1) % outline->triangle_count;
            }
    return true;
}

static const char *fault_of(const struct outline *outline, const struct image *image, int margin)
{
    for (int i = 0; i < outline->vertex_count; i++)
        if (outline->vertices[i].x > image->width || outline->vertices[i].y > image->height)
            return "a vertex is outside the image";
    const char *fault = fault_of_triangles(outline);
    struct rect whole = { 0, 0, SAMPLES * image->width, SAMPLES * image->height };
    int last = 0;
    for (int y = 0; !fault && y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            if (!image_at(image, x, y)[3])
                continue;
            struct rect pixel = { SAMPLES * x, SAMPLES * y, SAMPLES, SAMPLES };
            struct rect reach = rect_grow(pixel, SAMPLES * margin + SAMPLES / 2);
            if (!covers(outline, rect_intersect(reach, whole), &last))
                return "a pixel is clipped";
        }
    return fault;
}

/* Frees the image, and gives the area that is drawn. */
static double checked_area(struct image image, int max_vertices, int margin)
{
    struct outline outline;
    double area = image.width * image.height;
    if (outline_find(&image, max_vertices, margin, &outline)) {
        ck_assert(outline.triangle_count > 0 && outline.vertex_count <= max_vertices);
        const char *fault = fault_of(&outline, &image, margin);
        ck_assert_msg(!fault, "%s: %dx%d, %d vertices, margin %d", fault, image.width, image.height,
                      max_vertices, margin);
        ck_assert(area_of(&outline) <= 0.9 * area + 0.5);
        area = area_of(&outline);
    } else {
        ck_assert(!outline.vertex_count && !outline.triangle_count);
    }
    image_free(&image);
    return area;
}

static struct image blank(int width, int height)
{
    struct image image;
    struct error err;
    ck_assert(image_create_blank(&image, (struct size){ width, height }, &err));
    return image;
}

static void fill(const struct image *image, struct rect area, uint8_t alpha)
{
    area = rect_intersect(area, (struct rect){ 0, 0, image->width, image->height });
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            image_at(image, x, y)[3] = alpha;
}

static void fill_disc(const struct image *image, int x, int y, int radius, uint8_t alpha)
{
    for (int dy = -radius; dy <= radius; dy++) {
        int dx = radius;
        while (dx * dx + dy * dy > radius * radius)
            dx--;
        fill(image, (struct rect){ x - dx, y + dy, 2 * dx + 1, 1 }, alpha);
    }
}

static void fill_line(const struct image *image, int x, int y, int dx, int dy, int width,
                      uint8_t alpha)
{
    int steps = MAX(1, MAX(abs(dx), abs(dy)));
    for (int i = 0; i <= steps; i++)
        fill(image, (struct rect){ x + dx * i / steps, y + dy * i / steps, width, width }, alpha);
}

static void add_random_shape(uint64_t *seed, const struct image *image)
{
    int x = random_below(seed, image->width);
    int y = random_below(seed, image->height);
    int dx = random_below(seed, image->width) - x;
    int dy = random_below(seed, image->height) - y;
    int radius = random_below(seed, 1 + MIN(image->width, image->height) / 2);
    int kind = random_below(seed, 6);
    uint8_t alpha = random_below(seed, 4) > 0;
    if (kind == 0) {
        fill(image, (struct rect){ x, y, abs(dx), abs(dy) }, alpha);
    } else if (kind == 1) {
        fill_disc(image, x, y, radius, alpha);
    } else if (kind == 2) {
        fill_disc(image, x, y, radius, 255);
        fill_disc(image, x, y, radius * 4 / 5, 0);
    } else if (kind == 3) {
        for (int i = 0; i < radius; i++) {
            int across = random_below(seed, abs(dx) + 1);
            fill(image, (struct rect){ x + across, y + random_below(seed, abs(dy) + 1), 1, 1 }, 1);
        }
    } else {
        fill_line(image, x, y, dx, dy, kind == 4 ? 1 : 1 + radius / 4, alpha);
    }
}

static struct image random_shapes(uint64_t *seed, int width, int height)
{
    struct image image = blank(width, height);
    for (int count = 1 + random_below(seed, 10); count; count--)
        add_random_shape(seed, &image);
    return image;
}

START_TEST(random_shapes_are_covered_once_from_within_the_image)
{
    static const int budgets[] = { 3, 4, 5, 8, 8, 14, 14, 23, 32, 64 };
    enum { CASES = 300 };
    uint64_t seed = 1;
    int meshes = 0;
    for (int i = 0; i < CASES; i++) {
        int width = 1 + random_below(&seed, i % 13 ? 140 : 1500);
        int height = 1 + random_below(&seed, i % 17 ? 140 : 1500);
        int margin = random_below(&seed, 3) ? 0 : random_below(&seed, 5);
        struct image image = random_shapes(&seed, width, height);
        meshes += checked_area(image, budgets[i % ARRAY_LEN(budgets)], margin) < width * height;
    }
    ck_assert_int_gt(meshes, CASES * 2 / 3);
}
END_TEST

START_TEST(what_would_gain_little_stays_a_quad)
{
    ck_assert(checked_area((struct image){ 0 }, 8, 0) == 0);
    ck_assert(checked_area(blank(50, 50), 8, 0) == 50 * 50);
    struct image notched = blank(100, 100);
    fill(&notched, (struct rect){ 0, 0, 100, 100 }, 255);
    fill(&notched, (struct rect){ 0, 0, 25, 25 }, 0);
    ck_assert(checked_area(notched, 64, 0) == 100 * 100);
}
END_TEST

/* In these, the first whole pixel past the filter's reach is the best that can be done. */
START_TEST(a_dent_a_hole_and_a_gap_are_left_out)
{
    struct image corner = blank(100, 100), frame = blank(100, 100), pair = blank(100, 30);
    fill(&corner, (struct rect){ 0, 0, 100, 100 }, 255);
    fill(&corner, (struct rect){ 20, 0, 80, 80 }, 0);
    ck_assert(checked_area(corner, 6, 0) == 100 * 100 - 79 * 79);
    fill(&frame, (struct rect){ 0, 0, 100, 100 }, 255);
    fill(&frame, (struct rect){ 10, 10, 80, 80 }, 0);
    ck_assert(checked_area(frame, 8, 2) == 100 * 100 - 74 * 74);
    fill(&pair, (struct rect){ 0, 0, 20, 30 }, 255);
    fill(&pair, (struct rect){ 80, 0, 20, 30 }, 255);
    ck_assert(checked_area(pair, 8, 0) == 2 * 21 * 30);
}
END_TEST

START_TEST(a_disc_gets_nearly_the_regular_polygon)
{
    static const struct {
        int vertices;
        double area; /* Round a circle of radius 1. */
    } best[] = { { 3, 5.197 }, { 5, 3.633 }, { 8, 3.314 }, { 14, 3.196 }, { 64, 3.145 } };
    for (size_t i = 0; i < ARRAY_LEN(best); i++) {
        struct image image = blank(460, 460);
        fill_disc(&image, 230, 230, 100, 255);
        ck_assert_double_le(checked_area(image, best[i].vertices, 0),
                            1.01 * best[i].area * 101.5 * 101.5);
    }
}
END_TEST

START_TEST(the_longest_line_gets_a_thin_outline)
{
    struct image wide = blank(IMAGE_MAX_SIDE, 40), tall = blank(40, IMAGE_MAX_SIDE);
    fill_line(&wide, 0, 0, IMAGE_MAX_SIDE - 1, 39, 1, 1);
    ck_assert_double_le(checked_area(wide, 8, 0), 5 * IMAGE_MAX_SIDE);
    fill_line(&tall, 39, 0, -39, IMAGE_MAX_SIDE - 1, 1, 1);
    ck_assert_double_le(checked_area(tall, 8, 0), 5 * IMAGE_MAX_SIDE);
}
END_TEST

START_TEST(thousands_of_specks_are_outlined_as_a_cloud)
{
    uint64_t seed = 1;
    struct image image = blank(1000, 1000);
    for (int i = 0; i < 3000; i++) {
        int x = random_below(&seed, 1000);
        fill(&image, (struct rect){ x, x - 100 + random_below(&seed, 200), 1, 1 }, 1);
    }
    ck_assert_double_le(checked_area(image, 14, 0), 200 * 1000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, random_shapes_are_covered_once_from_within_the_image);
    tcase_add_test(tests, what_would_gain_little_stays_a_quad);
    tcase_add_test(tests, a_dent_a_hole_and_a_gap_are_left_out);
    tcase_add_test(tests, a_disc_gets_nearly_the_regular_polygon);
    tcase_add_test(tests, the_longest_line_gets_a_thin_outline);
    tcase_add_test(tests, thousands_of_specks_are_outlined_as_a_cloud);
}
