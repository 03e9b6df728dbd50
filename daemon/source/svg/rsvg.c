#include "source/svg/rsvg.h"

#ifdef HAVE_RSVG
#include <errno.h>
#include <librsvg/rsvg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "os/lock.h"
#include "os/process.h"

enum { PIXELS_PER_INCH = 96 };

#define EACH_FUNCTION(DO)                                                                          \
    DO(cairo_create)                                                                               \
    DO(cairo_destroy)                                                                              \
    DO(cairo_image_surface_create_for_data)                                                        \
    DO(cairo_scale)                                                                                \
    DO(cairo_status)                                                                               \
    DO(cairo_status_to_string)                                                                     \
    DO(cairo_surface_destroy)                                                                      \
    DO(cairo_surface_flush)                                                                        \
    DO(g_base64_decode_step)                                                                       \
    DO(g_base64_encode_close)                                                                      \
    DO(g_base64_encode_step)                                                                       \
    DO(g_error_free)                                                                               \
    DO(g_memory_input_stream_new_from_data)                                                        \
    DO(g_object_unref)                                                                             \
    DO(rsvg_handle_get_geometry_for_layer)                                                         \
    DO(rsvg_handle_get_intrinsic_dimensions)                                                       \
    DO(rsvg_handle_get_intrinsic_size_in_pixels)                                                   \
    DO(rsvg_handle_new_from_stream_sync)                                                           \
    DO(rsvg_handle_render_document)                                                                \
    DO(rsvg_handle_set_dpi)

#define DECLARE(name) __typeof__(name) *(name);
static struct {
    EACH_FUNCTION(DECLARE)
} lib;
static struct error load_failure;

struct rsvg {
    RsvgHandle *handle;
    RsvgRectangle viewport;
    struct size size;
};

#ifdef RSVG_LIBRARY
static void *found(void *address)
{
    if (!address && !load_failure.message[0])
        error_set(&load_failure, 0, "SVG needs librsvg 2.52 or later: %s", library_error());
    return address;
}

/* For good: GLib's types cannot be unloaded. */
static void load_library(void)
{
    void *library = found(library_open(RSVG_LIBRARY));
    if (!library)
        return;
#define LOOK_UP(name) lib.name = (__typeof__(lib.name))found(library_find(library, #name));
    EACH_FUNCTION(LOOK_UP)
}
#else
static void load_library(void)
{
#define TAKE_LINKED(name) lib.name = name;
    EACH_FUNCTION(TAKE_LINKED)
}
#endif

static bool has_library(struct error *err)
{
    static struct once once = ONCE_INITIALIZER;
    once_run(&once, load_library);
    if (load_failure.message[0])
        *err = load_failure;
    return !load_failure.message[0];
}

static bool report(GError *fault, struct error *err)
{
    const char *cause = fault ? fault->message : "no cause given";
    error_set(err, 0, "librsvg cannot draw it: %.*s", (int)strcspn(cause, "\n"), cause);
    if (fault)
        lib.g_error_free(fault);
    return false;
}

/* Its stated size; or else that of its viewBox; or else all that it draws, and the origin. */
static bool find_viewport(RsvgHandle *handle, RsvgRectangle *viewport, struct error *err)
{
    if (lib.rsvg_handle_get_intrinsic_size_in_pixels(handle, &viewport->width, &viewport->height))
        return true;

    gboolean has_width, has_height, has_box;
    RsvgLength width, height;
    RsvgRectangle box;
    lib.rsvg_handle_get_intrinsic_dimensions(handle, &has_width, &width, &has_height, &height,
                                             &has_box, &box);
    if (has_box) {
        double scale = has_width && width.unit == RSVG_UNIT_PX     ? width.length / box.width
                       : has_height && height.unit == RSVG_UNIT_PX ? height.length / box.height
                                                                   : 1;
        *viewport = (RsvgRectangle){ 0, 0, box.width * scale, box.height * scale };
        return true;
    }

    GError *fault = NULL;
    RsvgRectangle ink, outline;
    if (!lib.rsvg_handle_get_geometry_for_layer(handle, NULL, &(RsvgRectangle){ 0, 0, 1, 1 }, &ink,
                                                &outline, &fault))
        return report(fault, err);
    viewport->x = ceil(fmax(-ink.x, 0));
    viewport->y = ceil(fmax(-ink.y, 0));
    viewport->width = ceil(ink.x + ink.width);
    viewport->height = ceil(ink.y + ink.height);
    return true;
}

static bool measure(struct rsvg *svg, struct error *err)
{
    RsvgRectangle *viewport = &svg->viewport;
    if (!find_viewport(svg->handle, viewport, err))
        return false;
    if (!(viewport->width > 0 && viewport->height > 0))
        return error_set(err, 0, "the SVG has no area; give it a width and a height");
    double width = fmin(fmax(round(viewport->x + viewport->width), 1), INT32_MAX);
    double height = fmin(fmax(round(viewport->y + viewport->height), 1), INT32_MAX);
    svg->size = (struct size){ (int)width, (int)height };
    return image_check_size(svg->size.width, svg->size.height, err);
}

char *rsvg_data_uri(const char *type, struct bytes bytes, struct error *err)
{
    if (!has_library(err))
        return NULL;
    char *uri = malloc(sizeof "data:;base64," + strlen(type) + (bytes.size / 3 + 2) * 4);
    if (!uri) {
        error_set(err, ENOMEM, "cannot hold an image that it links");
        return NULL;
    }
    char *out = stpcpy(stpcpy(stpcpy(uri, "data:"), type), ";base64,");
    int state = 0, saved = 0;
    out += lib.g_base64_encode_step(bytes.data, bytes.size, FALSE, out, &state, &saved);
    out[lib.g_base64_encode_close(FALSE, out, &state, &saved)] = '\0';
    return uri;
}

bool rsvg_decode_base64(const char *text, struct buffer *out, struct error *err)
{
    size_t length = strlen(text);
    if (!has_library(err) || !buffer_reserve(out, length / 4 * 3 + 3, err))
        return false;
    out->size = lib.g_base64_decode_step(text, length, out->data, &(int){ 0 }, &(unsigned){ 0 });
    return true;
}

struct rsvg *rsvg_open(struct bytes text, struct size *size, struct error *err)
{
    if (!has_library(err))
        return NULL;

    GError *fault = NULL;
    GInputStream *stream =
        lib.g_memory_input_stream_new_from_data(text.data, (gssize)text.size, NULL);
    /* Without the flag, the XML parser refuses an inlined image of over 10 MB. With it, there is no
     * bound on entities in a document that a data: address holds. */
    RsvgHandleFlags flags =
        text.size > 10000000 ? RSVG_HANDLE_FLAG_UNLIMITED : RSVG_HANDLE_FLAGS_NONE;
    RsvgHandle *handle = lib.rsvg_handle_new_from_stream_sync(stream, NULL, flags, NULL, &fault);
    lib.g_object_unref(stream);
    if (!handle) {
        report(fault, err);
        return NULL;
    }
    lib.rsvg_handle_set_dpi(handle, PIXELS_PER_INCH);
    struct rsvg *svg = xcalloc(1, sizeof *svg);
    svg->handle = handle;
    if (measure(svg, err)) {
        *size = svg->size;
        return svg;
    }
    rsvg_close(svg);
    return NULL;
}

void rsvg_close(struct rsvg *svg)
{
    if (svg)
        lib.g_object_unref(svg->handle);
    free(svg);
}

/* Cairo's pixels are premultiplied words of A, R, G and B. */
static void convert_from_cairo(const struct image *picture)
{
    uint8_t *end = picture->pixels + picture->stride * picture->height;
    for (uint8_t *pixel = picture->pixels; pixel < end; pixel += 4) {
        uint32_t word;
        memcpy(&word, pixel, sizeof word);
        uint32_t alpha = word >> 24;
        for (int c = 0; alpha && c < 3; c++) {
            uint32_t value = word >> (16 - 8 * c) & 0xff;
            pixel[c] = alpha == 255 ? value : MIN((value * 255 + alpha / 2) / alpha, 255);
        }
        pixel[3] = alpha;
    }
}

bool rsvg_paint(const struct rsvg *svg, struct size size, const double scale[2],
                struct image *picture, struct error *err)
{
    if (!image_create_blank(picture, size, err))
        return false;
    cairo_surface_t *surface = lib.cairo_image_surface_create_for_data(
        picture->pixels, CAIRO_FORMAT_ARGB32, size.width, size.height, (int)picture->stride);
    cairo_t *cairo = lib.cairo_create(surface);
    /* A size such as 10mm is no whole number of pixels, and is stretched to leave no faint edge. */
    const RsvgRectangle *viewport = &svg->viewport;
    lib.cairo_scale(cairo, scale[0] * svg->size.width / (viewport->x + viewport->width),
                    scale[1] * svg->size.height / (viewport->y + viewport->height));

    GError *fault = NULL;
    cairo_status_t status = lib.cairo_status(cairo);
    bool ok = status == CAIRO_STATUS_SUCCESS
                  ? lib.rsvg_handle_render_document(svg->handle, cairo, viewport, &fault) ||
                        report(fault, err)
                  : error_set(err, 0, "cannot be drawn at %dx%d: %s", size.width, size.height,
                              lib.cairo_status_to_string(status));
    lib.cairo_destroy(cairo);
    lib.cairo_surface_flush(surface);
    lib.cairo_surface_destroy(surface);
    if (ok)
        convert_from_cairo(picture);
    else
        image_free(picture);
    return ok;
}
#endif
