/* A live page as it will ship, and what the search for it found. */
#ifndef HTTP_SHIPPED_H
#define HTTP_SHIPPED_H
#include "http/request.h"

#define CONTAINER_HEADER "Atlasd-Container"
#define PSNR_HEADER "Atlasd-PSNR"
#define WORST_SPRITE_HEADER "Atlasd-Worst-Sprite-PSNR"

/* Any object by its name: those two forms of a page, or else as reply_object. */
enum outcome reply_named_object(struct request *request, struct object_name name);

#endif
