/* The game that both examples draw: the demo art and any errors as a batch of quads, with no
 * graphics API. */
#ifndef EXAMPLES_SCENE_H
#define EXAMPLES_SCENE_H
#include <atlasd.h>

enum { SCENE_WIDTH = 960, SCENE_HEIGHT = 540 }; /* In art units. */

struct scene;

/* For --help and --version, which need no window. True if the arguments held one. */
bool scene_print_help(int argc, char **argv);

/* Opens a client with the caller's texture callbacks, as the command line says:
 *
 *     [--still] [URL_OR_FOLDER]
 *
 * Prints why and returns NULL if it cannot. */
struct scene *scene_open(struct atlasd_options options, int argc, char **argv);
void scene_close(struct scene *scene); /* Destroys the textures, so call it while they can be. */

/* Polls, and gives the draw calls for one frame. They are valid until the next call. */
const struct atlasd_run *scene_frame(struct scene *scene, double seconds, size_t *count);

/* Call after presenting a frame. Prints "showing REVISION" once for each that is all on screen. */
void scene_presented(struct scene *scene);

#endif
