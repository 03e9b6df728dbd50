/* Colour spaces that are named by numbers, as in a PNG's cICP chunk. Private to image/. */
#ifndef IMAGE_CICP_H
#define IMAGE_CICP_H
#include <lcms2.h>
#include <stdint.h>

/* From the four code points, for the caller to close. NULL for HDR, narrow-range and unknown
 * ones. */
cmsHPROFILE cicp_profile(const uint8_t *cicp);

#endif
