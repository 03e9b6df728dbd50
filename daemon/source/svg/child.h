/* The process in which librsvg runs. It cannot be interrupted, but a process can be ended, and a
 * crash there costs only one drawing. The process is this same program, and holds one SVG at a
 * time.
 */
#ifndef SOURCE_SVG_CHILD_H
#define SOURCE_SVG_CHILD_H
#include "base/error.h"
#include "base/geometry.h"

#define SVG_CHILD_ARGUMENT "--draw-svg"

/* The exit status of one that was still at work when its time was up. */
enum { SVG_CHILD_TOO_SLOW = 3 };

struct svg_request {
    enum { SVG_OPEN, SVG_PAINT, SVG_CLOSE } action; /* The last has no reply. */
    int64_t time_limit;
    size_t text_size; /* SVG_OPEN: so many bytes follow. */
    struct size size; /* SVG_PAINT: as for drawing_paint. */
    double scale[2];
};

/* If SVG_PAINT went well, the pixels follow. */
struct svg_reply {
    bool ok;
    struct size size; /* SVG_OPEN */
    struct error err;
};

/* For main. If the arguments say so, it answers requests until its input ends, and never returns.
 */
void svg_child_run_if_asked(int argc, char **argv);

#endif
