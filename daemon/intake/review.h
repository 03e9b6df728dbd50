/* New rules and links change which files may be read. Private to the intake. */
#ifndef INTAKE_REVIEW_H
#define INTAKE_REVIEW_H
#include "intake/state.h"

/* Commits the catalog, and puts in `waiting` the files whose admission that has changed. Says
 * whether there were any. */
bool review_commit(struct intake *intake);

#endif
