/* The libFuzzer targets. Each takes any bytes, which a NUL follows, and aborts on a broken promise.
 * They run on one thread. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H
#include "base/buffer.h"
#include "base/memory.h"
#include "project/config.h"

typedef void fuzz_target(struct bytes input);
fuzz_target fuzz_rules, fuzz_config, fuzz_edits, fuzz_profile, fuzz_tps;
fuzz_target fuzz_png, fuzz_pictures, fuzz_pvr, fuzz_containers;
fuzz_target fuzz_aseprite, fuzz_fonts, fuzz_sheets, fuzz_tiled, fuzz_ldtk, fuzz_small;
fuzz_target fuzz_spine;
fuzz_target fuzz_psd;
fuzz_target fuzz_krita, fuzz_openraster;
fuzz_target fuzz_content;
fuzz_target fuzz_replies, fuzz_http, fuzz_urls;

/* What the first byte chooses in fuzz_containers. */
enum page_path { PATH_KTX, PATH_PNG, PATH_JPEG, PATH_RAW, PATH_PKM_ALPHA, PATH_WEBP, PATH_AVIF };

/* Seeds that are not text. Each hands its own to seed_save. */
void seed_pictures(void);
void seed_png(void), seed_pvr(void), seed_containers(void), seed_replies(void);
void seed_webp_and_avif_pages(void);
void seed_psd(void);
void seed_aseprite(void), seed_fonts(void), seed_sheets(void), seed_small(void);
void seed_krita(void), seed_openraster(void);
void seed_save(struct buffer *seed); /* Leaves it empty. */

_Noreturn void fuzz_fail(const char *promise, const char *file, int line);
#define REQUIRE(promise) ((promise) ? (void)0 : fuzz_fail(#promise, __FILE__, __LINE__))

/* ---- bytes.c ---- */

void put(struct buffer *out, const void *data, size_t size);
void put_text(struct buffer *out, const char *text);
void put_little(struct buffer *out, uint32_t number, int size);
void put_big(struct buffer *out, uint32_t number, int size);
void put_noise(struct buffer *out, size_t size); /* The same every time. */
void put_deflated(struct buffer *out, struct bytes plain);

/* For the caller to free. A NUL follows it, and then the end of the block. */
struct buffer copy_of(struct bytes bytes);
void fill_by_repeating(uint8_t *out, size_t size, struct bytes pattern);

/* Each takes from the front of *rest. The first gives 0 at the end; the second drops the mark. */
uint8_t take_byte(struct bytes *rest);
struct bytes take_until(struct bytes *rest, const char *mark);

/* Reads every byte, for the sanitizer to judge. */
void touch(const void *data, size_t size);

/* ---- png_draft.c ----
 * A draft is a PNG whose checksums do not count, and in which a ROWS chunk stands for IDAT chunks
 * that inflate to its bytes, repeated to fill the picture. So a mutation reaches the pixels. */

struct buffer png_from_draft(struct bytes draft); /* As copy_of gives it. */
void put_png_draft(struct buffer *out, int width, int height, int colour, int depth,
                   struct bytes rows);

/* ---- planning.c ---- */

/* Plans a few files of awkward shapes. `rules` may be NULL. */
void plan_project(struct config *config, const struct ruleset *rules,
                  const struct profile *profile);

/* ---- stand_ins.c ---- */

enum { LARGEST_ALLOCATION = 1 << 20 };

/* While set, data that does not open as a zlib stream "inflates" to itself, repeated. */
extern bool inflates_anything;

#endif
