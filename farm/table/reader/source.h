#ifndef READER_SOURCE_H
#define READER_SOURCE_H

/* A file's text as UTF-8, in pieces, as often as needed. The file may be gzipped, or a pipe. */

#include "base/buffer.h"
#include "base/error.h"
#include "base/hash.h"

struct source;

/* `encoding` is a name that iconv knows, or NULL for UTF-8. NULL on failure. */
struct source *source_open(const char *path, const char *encoding, struct error *error);

enum source_status { SOURCE_TEXT, SOURCE_END, SOURCE_NOT_TEXT, SOURCE_FAILED };

/* A piece has no NUL but the one after its end, and is valid until the next call. All good text
 * comes before SOURCE_NOT_TEXT, whose error leaves it to the caller to name the file and line. */
enum source_status source_next(struct source *source, struct bytes *piece, struct error *error);

/* The error for a later pass that finds what the first did not. Returns false. */
bool source_changed(const char *path, struct error *error);

/* Of the file's bytes, once a pass has reached their end. */
struct hash source_hash(const struct source *source);

void source_rewind(struct source *source);
void source_close(struct source *source);

#endif
