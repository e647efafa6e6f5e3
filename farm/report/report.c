#include "report/report.h"

#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "report/status.h"
#include "report/timeline.h"
#include "report/times.h"
#include "report/words.h"

static const uint8_t style[] = {
#include "farm/report/page.css.inc"
};

static const uint8_t drawing_script[] = {
#include "farm/report/draw.js.inc"
/* It uses the first. */
#include "farm/report/chart.js.inc"
#include "farm/report/jobs.js.inc"
#include "farm/report/timeline.js.inc"
#include "farm/report/times.js.inc"
};

static const uint8_t page_script[] = {
#include "farm/report/page.js.inc"
};

#define DOCTYPE "<!doctype html"

static const char head[] =
    DOCTYPE ">\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
            "<title>rankfarm report</title>\n";

/* Takes `part`, which is NULL if making it failed and `error` says why. */
static bool add_part(json_t *data, const char *name, json_t *part, struct error *error)
{
    return part && (json_object_set_new(data, name, part) == 0 || error_memory(error));
}

static bool add_warnings(json_t *data, const struct rundir *run, struct error *error)
{
    uint64_t others;
    return add_part(data, "warnings",
                    words_causes_json(run, causes_of_warnings(run->ledger, error), &others, error),
                    error) &&
           (json_object_set_new(data, "other_warnings", json_integer((json_int_t)others)) == 0 ||
            error_memory(error));
}

static json_t *gather(const struct report *report, const struct rundir *run, struct error *error)
{
    const struct job_kind *kind = report->kind;
    json_t *data = status_json(run, report->live, error);
    if (!data)
        return NULL;
    json_object_set_new(data, "made", json_integer((json_int_t)clock_calendar()));
    json_object_set_new(data, "repeated", json_boolean(manifest_reps(run->manifest) > 0));
    json_object_update(data, report->wording);
    if (add_warnings(data, run, error) && add_part(data, "times", times_json(run, error), error) &&
        add_part(data, "timeline", timeline_json(run->ledger, error), error) &&
        (!kind->report_data ||
         add_part(data, "part", kind->report_data(run, report->match, error), error)))
        return data;
    json_decref(data);
    return NULL;
}

/* Without a '<', no text can end the script element that holds it. */
static void put_data(struct buffer *page, const json_t *data)
{
    char *text = json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(10));
    page->failed |= !text;
    for (const char *c = text; c && *c; c++)
        if (*c == '<')
            buffer_add_text(page, "\\u003c");
        else
            buffer_add_byte(page, (uint8_t)*c);
    free(text);
}

/* A slip such as -o sales.csv must not cost the file, nor may a device be renamed away. */
static bool may_replace(const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return error_set(error, "%s is not a file; -o takes the name of the page", path);
    uint8_t start[sizeof DOCTYPE] = {0};
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const int64_t got = fd < 0 ? -1 : file_read_at(fd, start, sizeof start - 1, 0);
    if (fd >= 0)
        close(fd);
    return got == 0 || strcasecmp((const char *)start, DOCTYPE) == 0 ||
           error_set(error, "%s exists and is not an HTML page; remove it, or use another -o",
                     path);
}

bool report_write(const struct report *report, const struct rundir *run, struct error *error)
{
    json_t *data = may_replace(report->path, error) ? gather(report, run, error) : NULL;
    if (!data)
        return false;
    struct buffer page = {0};
    buffer_add_text(&page, head);
    buffer_add_text(&page, "<style>\n");
    buffer_add(&page, style, sizeof style);
    buffer_add_text(&page, "</style>\n<body>\n<noscript>This page needs JavaScript.</noscript>\n"
                           "<script id=\"data\" type=\"application/json\">");
    put_data(&page, data);
    buffer_add_text(&page, "</script>\n<script>\n");
    buffer_add(&page, drawing_script, sizeof drawing_script);
    if (report->kind->report_script)
        buffer_add_bytes(&page, report->kind->report_script());
    buffer_add(&page, page_script, sizeof page_script); /* last, because it runs the others */
    buffer_add_text(&page, "</script>\n</body>\n</html>\n");
    const bool ok =
        page.failed ? error_memory(error) : file_replace(report->path, buffer_bytes(&page), error);
    buffer_free(&page);
    json_decref(data);
    return ok;
}
