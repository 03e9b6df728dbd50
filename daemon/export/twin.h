/* The loose files of a profile under --suffix. A font, map or sheet that is made for it has to name
 * its pictures: `title@2x.fnt` goes with `title@2x.png`. Any thread. */
#ifndef EXPORT_TWIN_H
#define EXPORT_TWIN_H
#include "export/folder.h"
#include "export/parcel.h"

/* For one of the parcels, which has a suffix and its export. The snapshots are by profile. */
void twin_put_files(struct folder *folder, const struct parcels *parcels, struct parcel *parcel,
                    const struct map *snapshots, struct map **problems);

#endif
