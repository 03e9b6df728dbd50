#include "image/outline/bridges.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

struct gap {
    struct point from, to;
    int length;
};

static struct gap gap_between(struct loop a, struct loop b)
{
    struct gap gap = { 0 };
    int64_t least = INT64_MAX;
    for (int i = 0; i < a.count; i++)
        for (int j = 0; j < b.count; j++) {
            int64_t distance = distance_squared(a.points[i], b.points[j]);
            if (distance < least) {
                least = distance;
                gap = (struct gap){ a.points[i], b.points[j], 0 };
            }
        }
    gap.length = (int)sqrt((double)least);
    return gap;
}

int bridges_plan(const struct polygon *contour, struct bridge bridges[POLYGON_MAX_LOOPS])
{
    struct loop pieces[POLYGON_MAX_LOOPS];
    int widths[POLYGON_MAX_LOOPS], count = 0; /* 0 once a piece is part of an earlier one. */
    for (int i = 0; i < contour->loop_count; i++) {
        int64_t area = loop_area(pieces[count] = polygon_loop(contour, i));
        if (area > 0)
            widths[count++] = (int)sqrt((double)area);
    }
    if (count < 2)
        return 0;
    struct gap *gaps = xcalloc((size_t)count * count, sizeof *gaps);
    for (int a = 0; a < count; a++)
        for (int b = 0; b < a; b++)
            gaps[a * count + b] = gaps[b * count + a] = gap_between(pieces[a], pieces[b]);

    for (int made = 0; made < count - 1; made++) {
        int kept = 0, joined = 0;
        bridges[made].cost = INT64_MAX;
        for (int b = 1; b < count; b++)
            for (int a = 0; widths[b] && a < b; a++) {
                const struct gap *gap = &gaps[a * count + b];
                int64_t cost = (int64_t)gap->length * (MIN(widths[a], widths[b]) + gap->length / 2);
                if (widths[a] && cost < bridges[made].cost) {
                    bridges[made] = (struct bridge){ gap->from, gap->to, cost };
                    kept = a;
                    joined = b;
                }
            }
        widths[kept] = (int)sqrt(widths[kept] * widths[kept] + widths[joined] * widths[joined]);
        widths[joined] = 0;
        for (int i = 0; i < count; i++)
            if (gaps[joined * count + i].length < gaps[kept * count + i].length)
                gaps[kept * count + i] = gaps[i * count + kept] = gaps[joined * count + i];
    }
    free(gaps);
    return count - 1;
}
