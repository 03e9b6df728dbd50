/* Pages that are picture files, from bytes that are not trusted. Each decoder fills `pixels` with
 * RGBA of exactly the rectangle's size and returns NULL, or returns a constant text that says what
 * is wrong. The samples are taken as they are, whatever the file says of its colour or alpha. */
#ifndef CLIENT_DECODE_PICTURES_H
#define CLIENT_DECODE_PICTURES_H
#include "client/atlasd.h"

#define WRONG_SIZE "its picture is not of the page's size"
#define NO_PICTURE_DECODER "this build has no PNG or JPEG decoder: set decode_picture"

const char *atlasd_png_decode(const void *data, size_t size, struct atlasd_rect rect, void *pixels);
const char *atlasd_jpeg_decode(const void *data, size_t size, struct atlasd_rect rect,
                               void *pixels);
const char *atlasd_webp_decode(const void *data, size_t size, struct atlasd_rect rect,
                               void *pixels);
const char *atlasd_avif_decode(const void *data, size_t size, struct atlasd_rect rect,
                               void *pixels);

/* NULL, or a constant text that says why there is no such decoder and how to get one. */
const char *atlasd_webp_lack(void);
const char *atlasd_avif_lack(void);

#endif
