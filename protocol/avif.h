/* libavif, for the daemon and the client alike. Where ATLASD_AVIF_LIBRARY names it, it is loaded
 * when it is first needed, since its codecs would slow every start. Otherwise the program links it.
 */
#ifndef PROTOCOL_AVIF_H
#define PROTOCOL_AVIF_H
#ifdef ATLASD_WITH_AVIF
#include <avif/avif.h>
#include <stdbool.h>

/* clang-format off */
#define AVIF_CALLS(each) \
    each(avifDecoderCreate) \
    each(avifDecoderDestroy) \
    each(avifDecoderNextImage) \
    each(avifDecoderParse) \
    each(avifDecoderSetIOMemory) \
    each(avifEncoderCreate) \
    each(avifEncoderDestroy) \
    each(avifEncoderSetCodecSpecificOption) \
    each(avifEncoderWrite) \
    each(avifImageCreate) \
    each(avifImageDestroy) \
    each(avifImageRGBToYUV) \
    each(avifImageYUVToRGB) \
    each(avifRGBImageSetDefaults) \
    each(avifRWDataFree) \
    each(avifResultToString)
/* clang-format on */

#ifdef ATLASD_AVIF_LIBRARY
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#define AVIF_MEMBER(name) __typeof__(name) *(name);
static struct {
    AVIF_CALLS(AVIF_MEMBER)
    bool is_loaded;
} libavif;

/* ISO C has no cast from what dlsym returns to a function. */
static bool find_in_libavif(void *library, const char *name, void *function)
{
    void *found = dlsym(library, name);
    memcpy(function, &found, sizeof found);
    return found != NULL;
}

#define AVIF_FIND(name) &&find_in_libavif(library, #name, (void *)&libavif.name)
static void open_libavif(void)
{
    void *library = dlopen(ATLASD_AVIF_LIBRARY, RTLD_NOW);
    libavif.is_loaded = library AVIF_CALLS(AVIF_FIND);
}

/* Once this has given true, AVIF(avifDecoderCreate)() and the like may be called. */
static inline bool avif_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_libavif);
    return libavif.is_loaded;
}
#define AVIF(name) libavif.name
#else
static inline bool avif_load(void)
{
    return true;
}
#define AVIF(name) name
#endif

#endif
#endif
