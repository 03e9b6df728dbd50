/* Putting a page's list of sprites together, and what can be told from it. */
#ifndef MODEL_PAGE_H
#define MODEL_PAGE_H
#include "model/snapshot.h"

/* cocos2d-x looks for ETC1's alpha under the colour's name with this after its extension. */
#define ALPHA_SUFFIX "@alpha"

/* A plane is one picture of a page, numbered as in protocol/wire.h. */
bool page_has_plane(const struct page *page, int plane);
const char *page_map_suffix(const struct page *page, int plane); /* "" unless it is a map. */
const char *page_plane_name(const struct page *page, int plane); /* That, or ALPHA_SUFFIX. */
int page_normal_plane(const struct page *page);                  /* 0 if it has none. */
/* A map is never lossy, whatever the colour is. */
struct texturing page_texturing(const struct page *page, int plane);

/* Of the colour. A page that is searched for is a quick PNG while live, and ships as the result. */
struct search_terms page_search_terms(const struct page *page);
bool page_is_searched(const struct page *page);
/* That result is other content than the live page, and so has an id of its own. */
struct digest page_shipped_id(const struct page *page);
/* A new page with that id, for a built folder, whose file has this container's extension. */
struct page *page_as_shipped(struct page *page, enum container container);

struct slot_key {
    char text[40];
};
struct slot_key slot_key(struct place place);

struct page *page_new(struct rect area, int padding, int align, struct page_style style);
struct page *page_edit(struct page **page); /* Replaces *page by a copy if others hold it too. */
void page_add(struct page *page, const struct frame *frame);
void page_remove(struct page *page, struct place place);
void page_seal(struct page *page); /* Sets the id, after the last change. */

struct size page_size(const struct page *page);

/* The JPEG whose coded pixels are this page's, or NULL. */
struct art_file *page_jpeg_source(const struct page *page);
/* The source file that is this page as it stands, or NULL. */
struct art_file *page_original(const struct page *page);
/* A JPEG that is encoded anew, and so has other texels than its sprite. */
bool page_is_new_jpeg(const struct page *page);
/* Whether each of its mip levels has colour bled into it, within each sprite's blocks. */
bool page_bleeds_levels(const struct page *page);

/* Has the pixels that the page is drawn from be the last to leave memory, until page_drop. */
void page_hold(const struct page *page);
void page_drop(const struct page *page);
bool page_is_loaded(const struct page *page);

/* Waits for room to draw and encode the page, and pins its pixels. After a failure, too, the same
 * thread unpins them. */
bool page_pin(const struct page *page, bool is_for_search, struct error *err);
void page_unpin(const struct page *page);

/* Likewise waits for room, for other work on the page, which ends with page_release. */
void page_reserve(const struct page *page, int64_t bytes);
void page_release(const struct page *page);

#endif
