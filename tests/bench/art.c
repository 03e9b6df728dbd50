#include "tests/bench/art.h"

#include <err.h>
#include <fts.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "tests/bench/measure.h"

/* The peers cannot give a larger image a page of its own. */
enum { LARGEST_SIDE = 2044 };

static struct size size_of_png(const char *path)
{
    png_image png = { .version = PNG_IMAGE_VERSION };
    if (!png_image_begin_read_from_file(&png, path))
        errx(EXIT_FAILURE, "%s: %s", path, png.message);
    png_image_free(&png);
    return (struct size){ (int)png.width, (int)png.height };
}

/* By libpng's plain transforms: its simplified reader would also spend time on gamma. */
struct picture picture_read(const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (setjmp(png_jmpbuf(png)))
        errx(EXIT_FAILURE, "%s: libpng cannot read it", path);
    png_init_io(png, file);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    struct size size = { (int)png_get_image_width(png, info),
                         (int)png_get_image_height(png, info) };
    size_t stride = png_get_rowbytes(png, info);
    uint8_t *pixels = png_malloc(png, stride * size.height);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < size.height; y++)
            png_read_row(png, pixels + y * stride, NULL);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return (struct picture){ size, pixels };
}

struct buffer picture_encode(struct picture picture)
{
    png_image png = { .version = PNG_IMAGE_VERSION,
                      .width = picture.size.width,
                      .height = picture.size.height,
                      .format = PNG_FORMAT_RGBA };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    struct buffer file = { .data = xcalloc(size, 1), .capacity = size };
    if (!png_image_write_to_memory(&png, file.data, &size, 0, picture.pixels, 0, NULL))
        errx(EXIT_FAILURE, "cannot encode a PNG: %s", png.message);
    file.size = size;
    return file;
}

double squared_error(const uint8_t *a, const uint8_t *b, int channels)
{
    double sum = 0;
    for (int c = 0; c < channels; c++) {
        double difference = c == 3 ? a[3] - b[3] : (a[c] * a[3] - b[c] * b[3]) / 255.0;
        sum += difference * difference;
    }
    return sum;
}

struct buffer read_whole(const char *path)
{
    struct buffer content = { 0 };
    struct error error;
    if (!file_read(path, &content, &error))
        errx(EXIT_FAILURE, "%s: %s", path, error.message);
    return content;
}

void write_whole(const char *path, struct bytes content)
{
    struct error error;
    if (!file_write(path, content, &error))
        errx(EXIT_FAILURE, "%s: %s", path, error.message);
}

void write_text(const char *path, const char *text)
{
    write_whole(path, (struct bytes){ (const uint8_t *)text, strlen(text) });
}

void picture_write(const char *path, struct picture picture)
{
    struct buffer png = picture_encode(picture);
    write_whole(path, buffer_bytes(&png));
    buffer_free(&png);
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

struct art_file *pngs_list(const char *folder, size_t *count)
{
    struct art_file *files = NULL;
    FTS *walk =
        fts_open((char *[]){ (char *)folder, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, compare_names);
    if (!walk)
        err(EXIT_FAILURE, "%s", folder);
    *count = 0;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        const char *extension = strrchr(entry->fts_name, '.');
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F && extension && strcmp(extension, ".png") == 0)
            ARRAY_PUSH(files, *count,
                       (struct art_file){ xstrdup(entry->fts_path), size_of_png(entry->fts_path) });
    }
    fts_close(walk);
    return files;
}

void pngs_free(struct art_file *files, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(files[i].path);
    free(files);
}

void art_copy(struct bench *bench, const char *folder)
{
    size_t count;
    struct art_file *sources = pngs_list(folder, &count);
    for (size_t i = 0; i < count; i += bench->sample_step) {
        const char *name = sources[i].path + strlen(folder) + 1;
        if (MAX(sources[i].size.width, sources[i].size.height) > LARGEST_SIDE ||
            (bench->is_bench_set && strncmp(name, "backgrounds/", strlen("backgrounds/")) == 0))
            continue;
        char *path = xformat(ART "/%s%s", strchr(name, '/') ? "" : "main/", name);
        struct buffer content = read_whole(sources[i].path);
        write_whole(path, buffer_bytes(&content));
        buffer_free(&content);
        ARRAY_PUSH(bench->files, bench->file_count, (struct art_file){ path, sources[i].size });
    }
    pngs_free(sources, count);
    if (bench->file_count == 0)
        errx(EXIT_FAILURE, "%s has no PNG of at most %d pixels a side", folder, LARGEST_SIDE);
}

void art_settle(const struct bench *bench)
{
    for (size_t i = 0; i < bench->file_count; i++) {
        struct fs_info info;
        if (!fs_info_at(FS_CWD, bench->files[i].path, FS_FOLLOW, &info))
            err(EXIT_FAILURE, "%s", bench->files[i].path);
        while (!stamp_is_settled(info.stamp, clock_wall()))
            usleep(50 * 1000);
    }
}

double art_yardstick(const struct bench *bench)
{
    double seconds[MOST_RUNS];
    for (int run = 0; run < bench->runs; run++) {
        int64_t started = clock_steady();
        for (size_t i = 0; i < bench->file_count; i++)
            free(picture_read(bench->files[i].path).pixels);
        seconds[run] = seconds_since(started);
    }
    return percentile(seconds, bench->runs, 50);
}
