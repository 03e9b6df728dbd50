/* Who is let in.
 *
 * A request with the token is, whatever its Host and Origin: no web page has the token by accident.
 * One without it is only if the daemon listens on loopback, the config does not require the token,
 * no proxy relayed it, it is not from another ordinary user of this machine, and Host and Origin
 * show that it is not from a stranger's page.
 *
 * A browser sends a cookie to every port of a host, and for pages that are not ours. So the cookie
 * holds only half of the token, counts only for our own pages, and cannot stop the daemon. */
#ifndef HTTP_ACCESS_H
#define HTTP_ACCESS_H
#include "http/request.h"

/* Takes any `/t/TOKEN` off the front of *path. If it gives false, the request has been answered. */
bool access_admit(struct request *request, const char *method, const char **path,
                  enum outcome *outcome);

bool access_needs_token(const struct request *request);   /* Whether it would be refused without. */
bool access_is_own_origin(const struct request *request); /* False without an Origin. */

enum outcome access_ask_for_token(struct request *request, const char *message); /* Status 401. */

/* The CORS headers, and the cookie where one is due. */
void access_add_headers(const struct request *request, struct MHD_Response *response);

enum outcome route_access(struct request *request, const char *rest);
enum outcome route_token(struct request *request, const char *rest);
#define STOP_PATH "/v1/stop"
enum outcome route_stop(struct request *request, const char *rest);

#endif
