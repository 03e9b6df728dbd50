/* A QR code of the link that lets a phone in. */
#ifndef HTTP_QR_H
#define HTTP_QR_H
#include "http/request.h"

enum outcome route_qr(struct request *request, const char *rest);

#endif
