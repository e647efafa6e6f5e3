#include "table/reader/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/system_iconv.h"
#include "table/reader/word.h"

enum { PIECE = 64 << 10 };

struct source {
    const char *path;
    const char *encoding;
    int fd;
    gzFile file; /* owns `fd`, and passes a plain file through */
    struct stat opened;
    iconv_t decoder;
    int spool; /* what a pipe has given so far, for reading it again; -1 for a regular file */
    uint64_t spooled;
    uint64_t offset;
    struct hash hash; /* of the bytes up to `offset` */
    struct hash whole;
    size_t waiting; /* bytes of `raw` not yet decoded */
    bool started;
    bool at_nul;
    char raw[PIECE];
    char text[PIECE + 1];
};

static bool decoder_is_open(const struct source *source)
{
    return (intptr_t)source->decoder != -1;
}

static bool open_spool(struct source *source, struct error *error)
{
    struct path name = path_join(path_temporary(), "rankfarm-input-XXXXXX");
    source->spool = mkostemp(name.text, O_CLOEXEC);
    if (source->spool < 0)
        return error_system(error, "cannot keep a copy of %s in %s", source->path,
                            path_temporary());
    unlink(name.text);
    return true;
}

static bool open_parts(struct source *source, struct error *error)
{
    source->decoder = iconv_open("UTF-8", source->encoding ? source->encoding : "UTF-8");
    if (!decoder_is_open(source))
        return error_set(error, "--encoding %s is not known; `iconv -l` lists the encodings",
                         source->encoding);
    source->fd = open(source->path, O_RDONLY | O_CLOEXEC);
    if (source->fd < 0 || fstat(source->fd, &source->opened) != 0)
        return error_system(error, "cannot read %s", source->path);
    source->file = gzdopen(source->fd, "rb");
    if (!source->file)
        return error_memory(error);
    return S_ISREG(source->opened.st_mode) || open_spool(source, error);
}

struct source *source_open(const char *path, const char *encoding, struct error *error)
{
    struct source *source = calloc(1, sizeof *source);
    if (!source) {
        error_memory(error);
        return NULL;
    }
    source->path = path;
    source->encoding = encoding;
    source->fd = source->spool = -1;
    if (open_parts(source, error))
        return source;
    source_close(source);
    return NULL;
}

bool source_changed(const char *path, struct error *error)
{
    return error_set(error, "%s changed while it was being read; try again", path);
}

/* What one pass has checked, the next relies on. */
static bool check_unchanged(const struct source *source, struct error *error)
{
    struct stat now;
    if (fstat(source->fd, &now) != 0)
        return error_system(error, "cannot read %s", source->path);
    return (now.st_size == source->opened.st_size &&
            now.st_mtim.tv_sec == source->opened.st_mtim.tv_sec &&
            now.st_mtim.tv_nsec == source->opened.st_mtim.tv_nsec) ||
           source_changed(source->path, error);
}

static bool read_raw(struct source *source, size_t *size, struct error *error)
{
    uint8_t *into = (uint8_t *)source->raw + source->waiting;
    const size_t room = PIECE - source->waiting;
    if (source->offset < source->spooled) {
        const int64_t got = file_read_at(source->spool, into, room, source->offset);
        *size = (size_t)got;
        return got > 0 || error_system(error, "cannot read the copy of %s", source->path);
    }
    const int got = gzread(source->file, into, (unsigned)room);
    int status = Z_OK;
    if (got <= 0)
        gzerror(source->file, &status);
    if (status == Z_ERRNO)
        return error_system(error, "cannot read %s", source->path);
    if (status != Z_OK)
        return error_set(error, "%s is a gzip file that is damaged or cut short", source->path);
    *size = (size_t)got;
    if (source->spool < 0)
        return check_unchanged(source, error);
    source->spooled += *size;
    return file_write_all(source->spool, (struct bytes){into, *size}) ||
           error_system(error, "cannot keep a copy of %s in %s", source->path, path_temporary());
}

static bool check_not_workbook(const struct source *source, struct error *error)
{
    struct bytes start = {(const uint8_t *)source->raw, source->waiting};
    if (word_take(&start, "PK\3\4") || word_take(&start, "\xd0\xcf\x11\xe0"))
        return error_set(error,
                         "%s is a workbook (xlsx, xls or ods) or a zip archive; save the sheet as "
                         "CSV (in Excel: Save As, CSV UTF-8)",
                         source->path);
    return true;
}

static bool is_ascii(const char *text, size_t size)
{
    uint64_t all = 0;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, text + at, sizeof word);
        all |= word;
    }
    for (; at < size; at++)
        all |= (uint8_t)text[at];
    return !(all & UINT64_C(0x8080808080808080));
}

/* Moves what it can from `raw` to `text`, and returns the size there. */
static size_t decode(struct source *source, bool *invalid)
{
    size_t size = source->waiting;
    if (!source->encoding && is_ascii(source->raw, size)) {
        memcpy(source->text, source->raw, size);
        source->waiting = 0;
        return size;
    }
    char *from = source->raw;
    char *to = source->text;
    size = PIECE;
    *invalid = iconv(source->decoder, &from, &source->waiting, &to, &size) == (size_t)-1 &&
               errno == EILSEQ;
    memmove(source->raw, from, source->waiting);
    return PIECE - size;
}

static enum source_status not_text(const struct source *source, struct error *error)
{
    if (source->encoding)
        error_set(error, "this is not text in --encoding %s", source->encoding);
    else
        error_set(error,
                  "%s; save the file as CSV in UTF-8, or name its encoding with --encoding (such "
                  "as windows-1252 or UTF-16)",
                  source->at_nul ? "a NUL byte is not text" : "these bytes are not UTF-8");
    return SOURCE_NOT_TEXT;
}

enum source_status source_next(struct source *source, struct bytes *piece, struct error *error)
{
    while (!source->at_nul) {
        const bool first = source->offset == 0;
        size_t got = 0;
        if (source->waiting < PIECE && !read_raw(source, &got, error))
            return SOURCE_FAILED;
        const struct bytes added = {(const uint8_t *)source->raw + source->waiting, got};
        source->hash = hash_bytes(added, source->hash.low);
        source->offset += got;
        source->waiting += got;
        if (source->waiting == 0) {
            source->whole = source->hash;
            return SOURCE_END;
        }
        if (first && !check_not_workbook(source, error))
            return SOURCE_FAILED;
        const size_t before = source->waiting;
        bool invalid = false;
        const size_t size = decode(source, &invalid);
        source->text[size] = '\0';
        *piece = bytes_of(source->text);
        source->at_nul = piece->size < size;
        while (!source->started && word_take(piece, "\ufeff"))
            continue;
        source->started = true;
        if (piece->size > 0)
            return SOURCE_TEXT;
        if (invalid || (got == 0 && source->waiting == before))
            break;
    }
    return not_text(source, error);
}

struct hash source_hash(const struct source *source)
{
    return source->whole;
}

void source_rewind(struct source *source)
{
    source->hash = (struct hash){0};
    if (source->spool < 0)
        gzrewind(source->file);
    iconv(source->decoder, NULL, NULL, NULL, NULL);
    source->offset = source->waiting = 0;
    source->started = source->at_nul = false;
}

void source_close(struct source *source)
{
    if (!source)
        return;
    if (source->file)
        gzclose(source->file);
    else if (source->fd >= 0)
        close(source->fd);
    if (source->spool >= 0)
        close(source->spool);
    if (decoder_is_open(source))
        iconv_close(source->decoder);
    free(source);
}
