/* stb's BC encoder, compiled here even where there is a library of it: one for ARM may have fused
 * multiplications and additions, and so give other texels. */
#include <string.h> /* Some releases of the header use it without including it. */

#define STB_DXT_IMPLEMENTATION
#include <stb_dxt.h>
