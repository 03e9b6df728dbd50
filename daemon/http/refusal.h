/* The page that a browser gets in place of the dashboard. It has a field for the token, and all
 * that it needs inside it, since nothing else is served without the token either. */
#ifndef HTTP_REFUSAL_H
#define HTTP_REFUSAL_H
#include "http/request.h"

struct MHD_Response *refusal_page(void); /* NULL if it cannot be made. */

#endif
