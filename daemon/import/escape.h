/* Names as globs that a config can hold. */
#ifndef IMPORT_ESCAPE_H
#define IMPORT_ESCAPE_H

/* For the caller to free. Of the text's characters, only those in `wildcards` keep their meaning.
 */
char *escape_for_glob(const char *text, const char *wildcards);

#endif
