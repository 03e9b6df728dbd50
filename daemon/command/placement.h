/* Whether the places that a command writes to are clear of the art, and of each other.
 * Each check fills *err with what to do instead. */
#ifndef COMMAND_PLACEMENT_H
#define COMMAND_PLACEMENT_H
#include "command/command.h"
#include "export/shipment.h"

/* The output folder, the store and the log. */
bool placement_check(const struct settings *settings, struct error *err);
bool placement_check_pid_file(const struct settings *settings, struct error *err);

/* The folders in the output folder that this shipment fills. */
bool placement_check_shipment(const struct settings *settings, const struct shipment *shipment,
                              struct error *err);

/* `makes_out` is false for a build that only checks. */
bool placement_check_report(const struct settings *settings, const struct shipment *shipment,
                            bool makes_out, struct error *err);

/* An output folder inside a root is left out of the art, so it must hold none.
 * No build into it may be running. */
bool placement_check_out_hides_no_art(const struct settings *settings, struct error *err);

/* An empty root is most often a share that is not mounted. */
bool placement_check_roots_hold_art(const struct settings *settings, struct error *err);

/* Keeps a build out of the roots and the store, where they lie below its folder. */
void placement_guard(const struct settings *settings, struct fence *fence);

/* The root that is or holds this location, or NULL. */
const char *placement_root_round(const struct settings *settings, const char *location);

#endif
