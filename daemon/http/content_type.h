/* The Content-Type of a user's file. It is never one that a browser runs. */
#ifndef HTTP_CONTENT_TYPE_H
#define HTTP_CONTENT_TYPE_H

#define JSON_TYPE "application/json"

const char *content_type_of(const char *name);

#endif
