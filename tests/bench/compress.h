/* One PNG to one compressed file, by atlasd's encoders and by other tools. Each is a new process
 * that reads and decodes the PNG, encodes it and writes the file; each gives its wall time. */
#ifndef BENCH_COMPRESS_H
#define BENCH_COMPRESS_H
#include "protocol/texture.h"
#include "tests/bench/art.h"

#define PEER_PKM "peer.pkm"

double compress_ours(enum texture texture, bool on_all_cores, const char *png, const char *out);

/* For TEXTURE_ETC1, which goes to PEER_PKM, and TEXTURE_ASTC4X4. */
const char *compress_peer_name(enum texture texture);
double compress_peer(enum texture texture, const char *png);

/* Saves a page for both sides. For ETC1 it is made opaque, in place: etc1tool encodes no alpha. */
void compress_save_input(enum texture texture, struct picture page, const char *png);

#endif
