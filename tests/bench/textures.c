/* The rows about compressing whole pages. */
#include <endian.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "tests/bench/compress.h"
#include "tests/bench/measure.h"
#include "tests/bench/table.h"
#include "texture/unpack.h"

#define FOLDER "textures"
#define INPUT FOLDER "/page.png"
#define OURS FOLDER "/ours"

enum { PAGE_SIDE = 1024, MOST_PAGES = 3, PVR_HEADER = 52, PVR_METADATA_SIZE_AT = 48 };

struct noise {
    double squares, samples;
};

static void add_noise(struct noise *noise, struct picture source, const uint8_t *pixels,
                      int channels)
{
    size_t count = (size_t)source.size.width * source.size.height;
    for (size_t i = 0; i < count; i++)
        noise->squares += squared_error(source.pixels + 4 * i, pixels + 4 * i, channels);
    noise->samples += (double)count * channels;
}

static double psnr(struct noise noise)
{
    return 10 * log10(255.0 * 255.0 * noise.samples / MAX(noise.squares, 1.0));
}

static void add_pkm_noise(struct noise *noise, struct picture source, const char *pkm)
{
    const char *png = FOLDER "/decoded.png";
    struct process process =
        process_start((const char *[]){ "etc1tool", pkm, "--decode", "-o", png, NULL });
    process_finish(&process);
    struct picture decoded = picture_read(png);
    if (decoded.size.width != source.size.width || decoded.size.height != source.size.height)
        errx(EXIT_FAILURE, "%s has another size than its page", pkm);
    add_noise(noise, source, decoded.pixels, 3);
    free(decoded.pixels);
}

static int compare_pages(const void *a, const void *b)
{
    const struct art_file *left = a, *right = b;
    int full = PAGE_SIDE * PAGE_SIDE;
    int nearer = abs(left->size.width * left->size.height - full) -
                 abs(right->size.width * right->size.height - full);
    return nearer ? nearer : strcmp(left->path, right->path);
}

/* Full ones first, and among those by id, which favours no kind of art. */
static struct art_file *build_pages(const struct bench *bench, size_t *count)
{
    char *program = xformat("%s/daemon/atlasd", bench->build_dir);
    char *profile = xformat("full,pot=yes,max=%d", PAGE_SIDE);
    const char *store = FOLDER "/store", *out = FOLDER "/out";
    struct process process = process_start((const char *[]){
        program, "build", ART, "--profile", profile, "--store", store, "--out", out, NULL });
    process_finish(&process);
    struct art_file *pages = pngs_list(out, count);
    qsort(pages, *count, sizeof *pages, compare_pages);
    free(profile);
    free(program);
    return pages;
}

/* Sums over the pages. */
struct race {
    double all_cores, one_core, peer, pixels;
    struct noise our_noise, peer_noise;
};

static void race_on_page(const struct bench *bench, enum texture texture, const char *path,
                         struct race *race)
{
    bool is_etc1 = texture == TEXTURE_ETC1, has_peer = bench->tool_count > 1;
    struct picture page = picture_read(path);
    compress_save_input(texture, page, INPUT);
    double all_cores[MOST_RUNS], one_core[MOST_RUNS], peer[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++) {
        all_cores[run] = compress_ours(texture, true, INPUT, OURS);
        one_core[run] = is_etc1 ? compress_ours(texture, false, INPUT, OURS) : 0;
        peer[run] = has_peer ? compress_peer(texture, INPUT) : 0;
    }
    race->all_cores += percentile(all_cores, bench->runs, 50);
    race->one_core += percentile(one_core, bench->runs, 50);
    race->peer += percentile(peer, bench->runs, 50);
    race->pixels += (double)page.size.width * page.size.height;
    if (is_etc1 && has_peer) {
        add_pkm_noise(&race->our_noise, page, OURS);
        add_pkm_noise(&race->peer_noise, page, PEER_PKM);
    }
    free(page.pixels);
}

static void add_time(const struct bench *bench, enum texture texture, const struct race *race,
                     bool on_all_cores, int factor)
{
    char *reason = xformat("%s's %.3g s / %d", compress_peer_name(texture), race->peer, factor);
    struct row row = { .unit = UNIT_SECONDS,
                       .figures[ATLASD] = on_all_cores ? race->all_cores : race->one_core,
                       .limit = race->peer / factor,
                       .reason = reason };
    table_add(bench, row, "`%s`, %.1f Mpx, %s", atlasd_textures[texture].name, race->pixels / 1e6,
              on_all_cores ? "all cores" : "one thread");
    free(reason);
}

static void add_psnr(const struct bench *bench, const char *title, double ours, const char *peer,
                     double theirs, double margin)
{
    char *reason = xformat("%s's %.2f dB - %g", peer, theirs, margin);
    struct row row = {
        .unit = UNIT_DECIBELS, .figures[ATLASD] = ours, .limit = theirs - margin, .reason = reason
    };
    table_add(bench, row, "%s", title);
    free(reason);
}

static void measure_pages(const struct bench *bench, enum texture texture)
{
    warnx("compressing pages as %s", atlasd_textures[texture].name);
    size_t count;
    struct art_file *pages = build_pages(bench, &count);
    struct race race = { 0 };
    for (size_t i = 0; i < count && i < MOST_PAGES; i++)
        race_on_page(bench, texture, pages[i].path, &race);
    pngs_free(pages, count);

    add_time(bench, texture, &race, true, texture == TEXTURE_ETC1 ? 20 : 1);
    if (texture == TEXTURE_ETC1)
        add_time(bench, texture, &race, false, 10);
    if (race.our_noise.samples > 0)
        add_psnr(bench, "`etc1`, PSNR", psnr(race.our_noise), "etc1tool", psnr(race.peer_noise),
                 0.5);
}

static double pvr_psnr(struct picture source, const char *path)
{
    struct buffer file = read_whole(path);
    uint32_t metadata = 0;
    if (file.size >= PVR_HEADER)
        memcpy(&metadata, file.data + PVR_METADATA_SIZE_AT, sizeof metadata);
    size_t start = (size_t)PVR_HEADER + le32toh(metadata);
    struct size size = source.size;
    if (file.size < start + atlasd_texture_size(TEXTURE_PVRTC4, size.width, size.height, 0))
        errx(EXIT_FAILURE, "%s is too short", path);
    uint8_t *pixels = xcalloc((size_t)size.width * size.height, 4);
    unpack_pvrtc(file.data + start, PVRTC_MORTON,
                 &(struct image){ size.width, size.height, (size_t)size.width * 4, pixels });
    struct noise noise = { 0 };
    add_noise(&noise, source, pixels, 4);
    free(pixels);
    buffer_free(&file);
    return psnr(noise);
}

static void measure_pvrtc(const struct bench *bench)
{
    char *png = xformat("%s/cocos/objc/textures/test_image.png", bench->corpus);
    char *pvr = xformat("%s/cocos/objc/textures/test_image_pvrtc4bpp_v3.pvr", bench->corpus);
    struct picture source = picture_read(png);
    compress_ours(TEXTURE_PVRTC4, true, png, OURS);
    add_psnr(bench, "`pvrtc4`, PSNR on `test_image.png`", pvr_psnr(source, OURS), "the corpus",
             pvr_psnr(source, pvr), 2);
    free(source.pixels);
    free(pvr);
    free(png);
}

static void run_textures(const struct bench *bench)
{
    if (row_is_wanted(bench, "etc1"))
        measure_pages(bench, TEXTURE_ETC1);
    if (row_is_wanted(bench, "astc"))
        measure_pages(bench, TEXTURE_ASTC4X4);
    if (row_is_wanted(bench, "pvrtc") && bench->corpus)
        measure_pvrtc(bench);
    else if (row_is_wanted(bench, "pvrtc"))
        warnx("leaving out the row pvrtc, which needs the corpus");
    remove_tree(FOLDER);
}

const struct group textures_group = { (const char *const[]){ "etc1", "astc", "pvrtc", NULL },
                                      run_textures };
