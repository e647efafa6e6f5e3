#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/units.h"
#include "config.h"
#include "engine/direct.h"
#include "launch/doctor/doctor.h"
#include "launch/fabric.h"
#include "launch/world.h"
#include "wire/value.h"

enum { TRIALS = 3, TASK_SECONDS = 60, LEAST_LOCKED_BYTES = 64 << 20 };

static const uint8_t code[] = {
#include "farm/launch/doctor/examine.R.inc"
};

void doctor_add(json_t *findings, const char *list, const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(findings, list), text_to_json(text));
}

static void add_fact(json_t *findings, const char *label, const char *text)
{
    json_object_set_new(json_object_get(findings, "facts"), label, text_to_json(text));
}

static void examine_transport(json_t *findings, const struct transport_choice *transport)
{
    char text[sizeof transport->setting + sizeof transport->reason + 32];
    snprintf(text, sizeof text, "UCX_TLS%s%s (%s)", transport->setting[0] ? "=" : " is not set",
             transport->setting, transport->reason);
    add_fact(findings, "UCX", transport->ucx[0] ? transport->ucx : "not linked");
    add_fact(findings, "Transport", text);
    if (transport->warning[0])
        doctor_add(findings, "notes", "%s", transport->warning);
    struct rlimit locked;
    if (fabric_glance().verbs && getrlimit(RLIMIT_MEMLOCK, &locked) == 0 &&
        locked.rlim_cur < LEAST_LOCKED_BYTES)
        doctor_add(findings, "notes",
                   "only %s of memory may be locked, and RDMA can fail for want of it. Put "
                   "\"ulimit -l unlimited\" in the job script, or ask the administrator",
                   units_size(locked.rlim_cur).text);
}

static void examine_folder(json_t *findings)
{
    struct path here;
    add_fact(findings, "Folder", getcwd(here.text, sizeof here.text) ? here.text : "(removed)");
    if (access(".", W_OK) != 0)
        doctor_add(findings, "notes",
                   "the working folder cannot be written to. Give -o a path elsewhere");
}

/* Calls a function of examine.R, with `number` unless that is 0. A failure becomes a problem. */
static bool call(struct direct *direct, const char *function, int32_t number, struct value *value,
                 json_t *findings)
{
    struct buffer fields = {0};
    value_put_text(&fields, bytes_of(function));
    if (number)
        value_put_integer(&fields, number);
    const struct task task = {.rep = (uint64_t)number + 1, .fields = buffer_bytes(&fields)};
    struct outcome outcome;
    struct error error;
    bool ok = direct_run(direct, &task, &outcome, &error) &&
              (outcome.status == TASK_OK || error_set(&error, "%.*s", BYTES_ARGS(outcome.message)));
    buffer_free(&fields);
    if (ok) {
        struct cursor cursor = cursor_on(outcome.value);
        ok = value_read(&cursor, value) || error_set(&error, "its result was damaged");
    }
    if (!ok)
        doctor_add(findings, "problems",
                   "the test \"%s\" failed in R: %s. Check this host's R with " BUILD_R_HOME
                   "/bin/Rscript -e 'sessionInfo()', and look at .Rprofile and .Renviron",
                   function, error.text);
    return ok;
}

static void add_named_texts(json_t *object, const struct value *texts)
{
    struct value names;
    if (texts->type != VALUE_TEXT || !value_attribute(texts, "names", &names))
        return;
    struct cursor labels = cursor_on(names.items);
    struct cursor items = cursor_on(texts->items);
    for (size_t i = 0; i < texts->length; i++) {
        struct buffer label = {0};
        struct buffer item = {0};
        buffer_add_bytes(&label, value_next_text(&labels, NULL));
        buffer_add_bytes(&item, value_next_text(&items, NULL));
        json_object_set_new(object, buffer_text(&label), text_to_json(buffer_text(&item)));
        buffer_free(&label);
        buffer_free(&item);
    }
}

static void judge_r(json_t *findings, unsigned threads)
{
    const json_t *facts = json_object_get(findings, "facts");
    const char *r = member_text(facts, "R");
    const size_t series = (size_t)(strrchr(BUILD_R_VERSION, '.') - BUILD_R_VERSION) + 1;
    if (strncmp(r, BUILD_R_VERSION, series) != 0)
        doctor_add(findings, "problems",
                   "R is %s, but rankfarm was built for " BUILD_R_VERSION ". Build rankfarm again",
                   r);
    const unsigned long running = strtoul(member_text(facts, "Threads"), NULL, 10);
    if (running > threads)
        doctor_add(findings, "problems",
                   "an interpreter runs %lu threads under --threads %u, so ranks will compete for "
                   "CPUs. Look in .Rprofile for what starts them, or use another BLAS",
                   running, threads);
}

static void ask_r(struct direct *direct, unsigned threads, json_t *findings)
{
    struct value value;
    if (!call(direct, "facts", 0, &value, findings))
        return;
    add_named_texts(json_object_get(findings, "facts"), &value);
    judge_r(findings, threads);
    if (call(direct, "packages", 0, &value, findings))
        add_named_texts(json_object_get(findings, "packages"), &value);
    if (call(direct, "cpus", 0, &value, findings) && value.type == VALUE_INTEGER)
        for (size_t i = 0; i < value.length; i++)
            json_array_append_new(json_object_get(findings, "cpus"),
                                  json_integer(value_integer_at(&value, i)));
    int32_t right = 0;
    for (int32_t n = 40; right < TRIALS && call(direct, "trial", n, &value, findings); n *= 2) {
        if (value.type != VALUE_DOUBLE || value.length != 1 ||
            !(fabs(value_double_at(&value, 0) - n) < 1e-6)) {
            doctor_add(
                findings, "problems",
                "a matrix times its inverse is not the identity. Use another BLAS or LAPACK");
            break;
        }
        right++;
    }
    json_object_set_new(findings, "tasks", json_integer(right));
}

struct impatience {
    struct direct_watcher watcher;
    struct error words;
};

/* The doctor's set-up is tiny, so a slow start is itself the finding. */
static bool until_reminded(struct direct_watcher *watcher, const char *reminder)
{
    return !reminder || error_set(&((struct impatience *)watcher)->words, "%s", reminder);
}

static void examine_r(json_t *findings, unsigned threads)
{
    struct buffer setup = {0};
    value_begin(&setup, VALUE_LIST, 2, true);
    value_put_text(&setup, bytes_of("code"));
    value_put_raw(&setup, (struct bytes){code, sizeof code});
    value_end_named(&setup, (const char *[]){"kind", "code"}, 2);
    const struct supervisor_options options = {.threads = threads};
    const struct rules rules = {.timeout = TASK_SECONDS};
    struct direct direct;
    struct error error;
    struct impatience impatience = {{until_reminded}, {""}};
    if (direct_open(&direct, &options, &rules, buffer_bytes(&setup), &impatience.watcher, &error))
        ask_r(&direct, threads, findings);
    else
        doctor_add(findings, "problems",
                   "%s\n%sCheck that " BUILD_R_HOME "/bin/Rscript starts on this host, with the "
                   "modules that rankfarm was built with, and look at .Rprofile and .Renviron",
                   impatience.words.text[0] ? impatience.words.text : error.text,
                   buffer_text(&direct.output));
    direct_close(&direct);
    buffer_free(&setup);
}

json_t *doctor_examine(unsigned threads, const struct transport_choice *transport)
{
    char host[HOST_NAME_MAX + 1] = {0};
    gethostname(host, sizeof host - 1);
    json_t *findings = json_pack("{so s{} s{} s[] s[] s[]}", "host", text_to_json(host), "facts",
                                 "packages", "cpus", "problems", "notes");
    add_fact(findings, "rankfarm", PACKAGE_VERSION);
    add_fact(findings, "MPI", world_library().text);
    add_fact(findings, "Launcher", BUILD_MPIEXEC);
    examine_transport(findings, transport);
    examine_r(findings, threads);
    examine_folder(findings);
    return findings;
}
