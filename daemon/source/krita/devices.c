#include "source/krita/devices.h"

#include <string.h>

#include "source/krita/tiles.h"

static size_t pixel_size_of(const struct device *device)
{
    return device->space ? krita_pixel_size(device->space) : 1;
}

/* The tiles borrow *stored, which the caller frees after a failure too. */
static bool read_tiles(struct devices *devices, const struct device *device, struct buffer *stored,
                       struct tiles *tiles, struct error *err)
{
    if (!archive_read(&devices->painting->archive, device->tiles, stored, err))
        return false;
    *tiles = (struct tiles){ buffer_bytes(stored), pixel_size_of(device), device->x, device->y };
    return true;
}

static bool read_default_pixel(struct archive *archive, const struct archive_entry *entry,
                               struct device *device, struct error *err)
{
    size_t size = pixel_size_of(device);
    if (!entry || entry->size != size)
        return true;
    struct buffer pixel = { 0 };
    bool ok = archive_read(archive, entry, &pixel, err);
    if (ok)
        memcpy(device->default_pixel, pixel.data, size);
    buffer_free(&pixel);
    return ok;
}

static bool fills_canvas(const struct device *device)
{
    return device->space && !krita_is_transparent(device->space, device->default_pixel);
}

static bool find_bounds(struct devices *devices, const struct device *device, struct rect *bounds,
                        struct error *err)
{
    struct size canvas = devices->painting->size;
    *bounds = (struct rect){ 0, 0, canvas.width, canvas.height };
    if (fills_canvas(device))
        return true;
    struct buffer stored = { 0 };
    struct tiles tiles;
    bool ok = read_tiles(devices, device, &stored, &tiles, err) &&
              tiles_measure(&tiles, *bounds, bounds, err);
    buffer_free(&stored);
    return ok;
}

static struct digest digest_of_device(const struct device *device)
{
    struct digest digest = digest_of(device->default_pixel, sizeof device->default_pixel);
    digest_mix(&digest, device->tiles->digest);
    if (device->profile)
        digest_mix(&digest, device->profile->digest);
    digest_mix_text(&digest, device->space ? device->space->name : NULL);
    digest_mix_number(&digest, device->x);
    digest_mix_number(&digest, device->y);
    return digest;
}

bool devices_add(struct devices *devices, struct device device,
                 const struct archive_entry *default_pixel, struct raster *raster,
                 struct error *err)
{
    struct archive *archive = &devices->painting->archive;
    struct rect bounds;
    if (!device.tiles)
        return error_set(err, 0, "its pixels are missing");
    if (!archive_claim(archive, device.tiles, err) ||
        (device.profile && !archive_claim(archive, device.profile, err)) ||
        !read_default_pixel(archive, default_pixel, &device, err) ||
        !find_bounds(devices, &device, &bounds, err))
        return false;
    *raster = (struct raster){ bounds, digest_of_device(&device), devices->count };
    ARRAY_PUSH(devices->items, devices->count, device);
    return true;
}

static bool unpack(struct devices *devices, const struct device *device, struct rect part,
                   tile_visitor *see, void *context, struct error *err)
{
    struct buffer stored = { 0 };
    struct tiles tiles;
    bool ok = read_tiles(devices, device, &stored, &tiles, err) &&
              tiles_unpack(&tiles, part, see, context, err);
    buffer_free(&stored);
    return ok;
}

struct pixel_target {
    const struct krita_space *space;
    const struct colour_space *colours;
    const struct image *image;
};

static void put_pixels(void *context, const uint8_t *pixels, size_t stride, struct rect piece)
{
    const struct pixel_target *target = context;
    struct image view = image_view(target->image, piece);
    krita_convert(target->space, target->colours, pixels, stride, &view);
}

static void fill(struct pixel_target *target, const uint8_t *pixel)
{
    const struct image *image = target->image;
    put_pixels(target, pixel, 0, (struct rect){ 0, 0, 1, 1 });
    for (int x = 1; x < image->width; x++)
        memcpy(image_at(image, x, 0), image->pixels, 4);
    for (int y = 1; y < image->height; y++)
        memcpy(image_at(image, 0, y), image->pixels, (size_t)image->width * 4);
}

static bool draw(struct devices *devices, const struct device *device, struct bytes profile,
                 struct rect part, const struct image *into, struct error *err)
{
    struct colour_space colours = krita_colours(device->space, profile);
    bool converts = colour_judge(&colours) == COLOUR_OTHER;
    if (!converts && device->space->model == KRITA_INKS)
        return error_set(err, 0, "its CMYK profile is missing or damaged");
    struct pixel_target target = { device->space, converts ? &colours : NULL, into };
    if (fills_canvas(device))
        fill(&target, device->default_pixel);
    return unpack(devices, device, part, put_pixels, &target, err);
}

bool devices_decode_pixels(void *context, const struct raster *raster, struct rect part,
                           const struct image *into, struct error *err)
{
    struct devices *devices = context;
    const struct device *device = &devices->items[raster->index];
    struct buffer profile = { 0 };
    bool ok = (!device->profile ||
               archive_read(&devices->painting->archive, device->profile, &profile, err)) &&
              draw(devices, device, buffer_bytes(&profile), part, into, err);
    buffer_free(&profile);
    return ok;
}

struct mask_target {
    uint8_t *values;
    size_t width;
};

static void put_values(void *context, const uint8_t *values, size_t stride, struct rect piece)
{
    const struct mask_target *target = context;
    for (int y = 0; y < piece.height; y++)
        memcpy(target->values + (piece.y + y) * target->width + piece.x, values + y * stride,
               piece.width);
}

bool devices_decode_mask(void *context, const struct raster *raster, struct rect part,
                         uint8_t *into, struct error *err)
{
    struct devices *devices = context;
    const struct device *device = &devices->items[raster->index];
    memset(into, device->default_pixel[0], (size_t)part.width * part.height);
    return unpack(devices, device, part, put_values, &(struct mask_target){ into, part.width },
                  err);
}
