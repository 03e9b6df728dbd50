/* Clusters are cut across their principal axes, and then refined by k-means. */
#include "lossy/cluster.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/memory.h"

enum { CUT_BINS = 32, AXIS_ITERATIONS = 6, MERGES_TRIED = 3 };

typedef double double4 __attribute__((vector_size(32), aligned(8)));

struct mass {
    double4 moment;
    double weight;
};

/* The samples of one entry, and the best way to part them. */
struct cluster {
    struct sample **members;
    int count;
    float4 mean, axis;
    float cut;   /* Those past this along the axis, from the mean, would leave. */
    double gain; /* By how much the error would fall. */
    double weight;
};

static void mass_add(struct mass *mass, float4 point, float weight)
{
    mass->moment += __builtin_convertvector(point * weight, double4);
    mass->weight += weight;
}

static float4 mass_centre(const struct mass *mass)
{
    return __builtin_convertvector(mass->moment / mass->weight, float4);
}

/* How much less the squared error is about the centre than about the origin. */
static double mass_gain(const struct mass *mass)
{
    double4 squares = mass->moment * mass->moment;
    return (squares[0] + squares[1] + squares[2] + squares[3]) / mass->weight;
}

static void assign_nearest(struct palette *palette, struct samples samples)
{
    palette_link(palette);
    for (int i = 0; i < samples.count; i++) {
        struct sample *sample = &samples.items[i];
        sample->entry = palette_nearest(palette, sample->point, sample->is_opaque, sample->entry);
    }
}

/* Leaves the palette unlinked. */
static void move_entries(struct palette *palette, struct samples samples)
{
    struct mass masses[PALETTE_MAX] = { 0 };
    bool is_opaque[PALETTE_MAX] = { 0 };
    for (int i = 0; i < samples.count; i++) {
        const struct sample *sample = &samples.items[i];
        mass_add(&masses[sample->entry], sample->point, sample->weight);
        is_opaque[sample->entry] |= sample->is_opaque;
    }
    uint8_t renumbered[PALETTE_MAX] = { 0 };
    palette_reset(palette);
    for (int entry = palette->count; entry < PALETTE_MAX; entry++) {
        if (masses[entry].weight == 0)
            continue;
        float4 centre = mass_centre(&masses[entry]);
        if (is_opaque[entry])
            centre[3] = 255;
        renumbered[entry] = palette->count;
        palette_set_near(palette, palette->count++, centre);
    }
    for (int i = 0; i < samples.count; i++)
        samples.items[i].entry = renumbered[samples.items[i].entry];
}

void cluster_settle(struct palette *palette, struct samples samples)
{
    move_entries(palette, samples);
    assign_nearest(palette, samples);
}

void cluster_start(struct palette *palette, struct samples samples)
{
    for (int i = 0; i < samples.count; i++)
        samples.items[i].entry = 1 + samples.items[i].is_opaque;
    cluster_settle(palette, samples);
}

/* Ward's measure: by how much the error would rise. */
static double cost_of_merging(const struct palette *palette, const double *weights, int a, int b)
{
    return squared_distance(palette->points[a], palette->points[b]) * weights[a] * weights[b] /
           MAX(weights[a] + weights[b], 1);
}

void cluster_shrink(struct palette *palette, struct samples samples, int count)
{
    double weights[PALETTE_MAX] = { 0 };
    for (int i = 0; i < samples.count; i++)
        weights[samples.items[i].entry] += samples.items[i].weight;
    uint8_t heirs[PALETTE_MAX];
    bool is_taken[PALETTE_MAX] = { palette->has_clear };
    for (int entry = 0; entry < PALETTE_MAX; entry++)
        heirs[entry] = entry;

    for (int left = palette->count; left > count; left--) {
        int from = 0, into = 0;
        double least = INFINITY;
        for (int a = 0; a < palette->count; a++) {
            for (int i = 0; !is_taken[a] && i < MIN(MERGES_TRIED, palette->count - 1); i++) {
                int b = palette->neighbours[a][i].entry;
                double cost = cost_of_merging(palette, weights, a, b);
                if (cost < least && !is_taken[b]) {
                    least = cost;
                    from = a;
                    into = b;
                }
            }
        }
        if (from == into)
            break;
        heirs[from] = into;
        is_taken[from] = is_taken[into] = true;
    }
    for (int i = 0; i < samples.count; i++)
        samples.items[i].entry = heirs[samples.items[i].entry];
    cluster_settle(palette, samples);
}

/* By power iteration. Of length 1, or 0 if the members are all alike. */
static float4 principal_axis(const struct cluster *cluster)
{
    float4 spread[4] = { 0 };
    for (int i = 0; i < cluster->count; i++) {
        float4 offset = cluster->members[i]->point - cluster->mean;
        float4 weighted = offset * cluster->members[i]->weight;
        spread[0] += weighted * offset[0];
        spread[1] += weighted * offset[1];
        spread[2] += weighted * offset[2];
        spread[3] += weighted * offset[3];
    }
    int widest = 0;
    for (int channel = 1; channel < 4; channel++)
        if (spread[channel][channel] > spread[widest][widest])
            widest = channel;
    float scale = spread[widest][widest];
    float4 axis = { 0 };
    axis[widest] = scale > 0;
    for (int i = 0; scale > 0 && i < AXIS_ITERATIONS; i++) {
        axis =
            spread[0] * axis[0] + spread[1] * axis[1] + spread[2] * axis[2] + spread[3] * axis[3];
        axis /= scale;
        axis /= sqrtf(point_dot(axis, axis));
    }
    return axis;
}

static float along_axis(const struct cluster *cluster, const struct sample *sample)
{
    return point_dot(sample->point - cluster->mean, cluster->axis);
}

static struct mass mass_of(const struct cluster *cluster)
{
    struct mass mass = { 0 };
    for (int i = 0; i < cluster->count; i++)
        mass_add(&mass, cluster->members[i]->point, cluster->members[i]->weight);
    return mass;
}

static void find_cut(struct cluster *cluster)
{
    cluster->gain = 0;
    if (cluster->count < 2)
        return;
    struct mass whole = mass_of(cluster);
    cluster->weight = whole.weight;
    cluster->mean = mass_centre(&whole);
    cluster->axis = principal_axis(cluster);

    float low = 0, high = 0;
    for (int i = 0; i < cluster->count; i++) {
        float place = along_axis(cluster, cluster->members[i]);
        low = MIN(low, place);
        high = MAX(high, place);
    }
    if (high - low < 0.5F)
        return;
    float bins_per_level = CUT_BINS / (high - low);
    struct mass bins[CUT_BINS] = { 0 };
    for (int i = 0; i < cluster->count; i++) {
        const struct sample *sample = cluster->members[i];
        int bin = (int)((along_axis(cluster, sample) - low) * bins_per_level);
        mass_add(&bins[MIN(bin, CUT_BINS - 1)], sample->point - cluster->mean, sample->weight);
    }
    /* About the mean, the two sides' moments are equal and opposite. */
    struct mass before = { 0 };
    for (int bin = 0; bin < CUT_BINS - 1; bin++) {
        before.moment += bins[bin].moment;
        before.weight += bins[bin].weight;
        if (before.weight == 0 || before.weight >= whole.weight)
            continue;
        double gain = mass_gain(&before) * whole.weight / (whole.weight - before.weight);
        if (gain > cluster->gain) {
            cluster->gain = gain;
            cluster->cut = low + (float)(bin + 1) / bins_per_level;
        }
    }
}

/* The clear entry cannot move towards its samples, so they would all leave. */
static void find_cut_of_clear(struct cluster *cluster)
{
    struct mass whole = mass_of(cluster);
    cluster->weight = whole.weight;
    cluster->cut = -1;
    cluster->gain = cluster->count ? mass_gain(&whole) : 0;
}

static void split(struct cluster *cluster, struct cluster *added, int entry)
{
    int kept = 0;
    for (int i = 0; i < cluster->count; i++) {
        struct sample *sample = cluster->members[i];
        if (along_axis(cluster, sample) >= cluster->cut) {
            sample->entry = entry;
        } else {
            cluster->members[i] = cluster->members[kept];
            cluster->members[kept++] = sample;
        }
    }
    *added = (struct cluster){ .members = cluster->members + kept, .count = cluster->count - kept };
    cluster->count = kept;
    find_cut(cluster);
    find_cut(added);
}

static void gather(struct cluster *clusters, struct samples samples, struct sample **members)
{
    for (int i = 0; i < samples.count; i++)
        clusters[samples.items[i].entry].count++;
    for (int entry = 0; entry < PALETTE_MAX; entry++) {
        clusters[entry].members = members;
        members += clusters[entry].count;
        clusters[entry].count = 0;
    }
    for (int i = 0; i < samples.count; i++) {
        struct cluster *cluster = &clusters[samples.items[i].entry];
        cluster->members[cluster->count++] = &samples.items[i];
    }
}

/* A split costs one entry, and up to a bit for each pixel. To divide by the whole weight would
 * spend every entry on stray pixels, so this takes it to the power of 3/4. */
static double worth(const struct cluster *cluster, enum thrift thrift)
{
    if (thrift == SAVE_ENTRIES || cluster->gain == 0)
        return cluster->gain;
    double root = sqrt(cluster->weight);
    return cluster->gain / (root * sqrt(root));
}

void cluster_grow(struct palette *palette, struct samples samples, int count, enum thrift thrift)
{
    struct cluster clusters[PALETTE_MAX] = { 0 };
    struct sample **members = xcalloc(samples.count + 1, sizeof(struct sample *));
    gather(clusters, samples, members);
    if (palette->has_clear)
        find_cut_of_clear(&clusters[0]);
    for (int entry = palette->has_clear; entry < palette->count; entry++)
        find_cut(&clusters[entry]);

    double worths[PALETTE_MAX] = { 0 };
    for (int entry = 0; entry < palette->count; entry++)
        worths[entry] = worth(&clusters[entry], thrift);
    for (int added = palette->count; added < count; added++) {
        int best = 0;
        for (int entry = 1; entry < added; entry++)
            if (worths[entry] > worths[best])
                best = entry;
        if (worths[best] == 0)
            break;
        split(&clusters[best], &clusters[added], added);
        worths[best] = worth(&clusters[best], thrift);
        worths[added] = worth(&clusters[added], thrift);
    }
    free(members);
    cluster_settle(palette, samples);
}
