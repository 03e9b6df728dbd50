/* stb's BC encoder, where the system has its header but no library. */
#include <string.h> /* Some releases of the header use it without including it. */

#define STB_DXT_IMPLEMENTATION
#include <stb_dxt.h>
