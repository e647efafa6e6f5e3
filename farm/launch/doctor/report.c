#include <stdio.h>

#include "base/json.h"
#include "launch/doctor/doctor.h"

enum { MOST_HOSTS = 4, MOST_PACKAGES = 10 };

/* A tally maps each text to the set of hosts that gave it. Jansson keeps the order of insertion. */
static json_t *member(json_t *object, const char *name)
{
    if (!json_object_get(object, name))
        json_object_set_new(object, name, json_object());
    return json_object_get(object, name);
}

static void tally_add(json_t *tally, const char *text, const json_t *rank)
{
    member(member(tally, text), member_text(rank, "host"));
}

static void write_hosts(struct buffer *report, json_t *hosts)
{
    const char *name;
    json_t *unused;
    size_t count = 0;
    json_object_foreach (hosts, name, unused)
        if (count++ < MOST_HOSTS)
            buffer_printf(report, "%s%s", count > 1 ? ", " : "", name);
    if (count > MOST_HOSTS)
        buffer_printf(report, " and %zu more", count - MOST_HOSTS);
}

/* For each label in any rank's `section`, a tally of its values. A rank whose R failed has few
 * labels and a problem of its own, so `absent` stands in only where R answered. */
static json_t *tally_section(const json_t *ranks, const char *section, const char *absent)
{
    json_t *tallies = json_object();
    size_t i;
    const char *label;
    json_t *rank;
    json_t *item;
    json_array_foreach (ranks, i, rank)
        json_object_foreach (json_object_get(rank, section), label, item)
            tally_add(member(tallies, label), json_string_value(item), rank);
    json_array_foreach (ranks, i, rank) {
        const json_t *own = json_object_get(rank, section);
        json_object_foreach (tallies, label, item)
            if (absent && json_object_size(own) > 0 && !json_object_get(own, label))
                tally_add(item, absent, rank);
    }
    return tallies;
}

static void write_tally(struct buffer *report, const char *label, json_t *tally)
{
    const char *text;
    json_t *hosts;
    json_object_foreach (tally, text, hosts) {
        buffer_printf(report, "%-12s %s", label, *text ? text : "unknown");
        if (json_object_size(tally) > 1) {
            buffer_add_text(report, "  [");
            write_hosts(report, hosts);
            buffer_add_text(report, "]");
        }
        buffer_add_text(report, "\n");
        label = "";
    }
}

/* Hosts of one cluster often differ in these, and results do not depend on them. */
static bool may_differ(const char *label)
{
    return strcmp(label, "UCX") == 0 || strcmp(label, "Transport") == 0 ||
           strcmp(label, "Threads") == 0;
}

/* Appends to `differences` the labels whose values have to be the same, and are not. */
static void write_facts(struct buffer *report, const json_t *ranks, struct buffer *differences)
{
    const char *label;
    json_t *tally;
    json_t *facts = tally_section(ranks, "facts", NULL);
    json_object_foreach (facts, label, tally) {
        write_tally(report, label, tally);
        if (json_object_size(tally) > 1 && !may_differ(label))
            buffer_printf(differences, "%s%s", differences->size > 0 ? ", " : "", label);
    }
    json_decref(facts);

    json_t *packages = tally_section(ranks, "packages", "not installed");
    size_t differing = 0;
    json_object_foreach (packages, label, tally)
        differing += json_object_size(tally) > 1;
    buffer_printf(report, "%-12s %zu installed", "Packages", json_object_size(packages));
    if (differing > 0) {
        buffer_printf(report, ", %zu not the same everywhere", differing);
        buffer_printf(differences, "%sPackages", differences->size > 0 ? ", " : "");
    }
    buffer_add_text(report, "\n");
    size_t shown = 0;
    json_object_foreach (packages, label, tally) {
        char indented[128];
        snprintf(indented, sizeof indented, "  %s", label);
        if (json_object_size(tally) > 1 && shown++ < MOST_PACKAGES)
            write_tally(report, indented, tally);
    }
    json_decref(packages);
}

/* Maps each host to its number of "ranks" and the set of "cpus" that they may use between them. */
static json_t *survey_hosts(const json_t *ranks)
{
    json_t *hosts = json_object();
    size_t i;
    json_t *rank;
    json_array_foreach (ranks, i, rank) {
        if (json_is_null(rank))
            continue;
        json_t *host = member(hosts, member_text(rank, "host"));
        const json_int_t count = json_integer_value(json_object_get(host, "ranks"));
        json_object_set_new(host, "ranks", json_integer(count + 1));
        size_t j;
        json_t *cpu;
        json_array_foreach (json_object_get(rank, "cpus"), j, cpu) {
            char name[24];
            snprintf(name, sizeof name, "%" JSON_INTEGER_FORMAT, json_integer_value(cpu));
            member(member(host, "cpus"), name);
        }
    }
    return hosts;
}

static void judge_cpus(const json_t *rank, const json_t *hosts, unsigned threads, json_t *notes)
{
    const json_t *host = json_object_get(hosts, member_text(rank, "host"));
    const size_t own = json_array_size(json_object_get(rank, "cpus"));
    const size_t shared = json_object_size(json_object_get(host, "cpus"));
    const size_t wanted = (size_t)json_integer_value(json_object_get(host, "ranks")) * threads;
    char text[256];
    if (own == 0 || (own >= threads && shared >= wanted))
        return;
    if (own < threads)
        snprintf(text, sizeof text,
                 "a rank may use %zu of the %u CPUs that --threads asks for. Use srun "
                 "--cpus-per-task=%u, mpiexec --bind-to none, or fewer threads",
                 own, threads, threads);
    else
        snprintf(text, sizeof text,
                 "%zu threads share %zu CPU%s. Start fewer ranks on a host, or ask for more CPUs",
                 wanted, shared, shared == 1 ? "" : "s");
    tally_add(notes, text, rank);
}

static json_t *tally_list(const json_t *ranks, const char *list)
{
    json_t *tally = json_object();
    size_t i;
    size_t j;
    json_t *rank;
    json_t *text;
    json_array_foreach (ranks, i, rank)
        json_array_foreach (json_object_get(rank, list), j, text)
            tally_add(tally, json_string_value(text), rank);
    return tally;
}

static void write_remarks(struct buffer *report, const char *kind, json_t *tally)
{
    const char *text;
    json_t *hosts;
    json_object_foreach (tally, text, hosts) {
        buffer_printf(report, "\n%s on ", kind);
        write_hosts(report, hosts);
        buffer_printf(report, ": %s.\n", text);
    }
}

static bool write_silent(struct buffer *report, const json_t *ranks)
{
    size_t count = 0;
    size_t first = 0;
    for (size_t i = json_array_size(ranks); i-- > 0;) {
        if (json_is_null(json_array_get(ranks, i))) {
            count++;
            first = i;
        }
    }
    if (count > 0)
        buffer_printf(report,
                      "\nProblem: %zu of the ranks did not answer, the first being rank %zu. Try "
                      "--transport tcp; if that works, the fault is in the fabric.\n",
                      count, first);
    return count > 0;
}

size_t doctor_report(const json_t *ranks, unsigned threads, struct buffer *report)
{
    struct buffer differences = {0};
    write_facts(report, ranks, &differences);

    json_t *hosts = survey_hosts(ranks);
    json_t *notes = tally_list(ranks, "notes");
    json_t *problems = tally_list(ranks, "problems");
    json_int_t tasks = 0;
    size_t i;
    json_t *rank;
    json_array_foreach (ranks, i, rank) {
        tasks += json_integer_value(json_object_get(rank, "tasks"));
        judge_cpus(rank, hosts, threads, notes);
    }
    buffer_printf(report, "%-12s %zu, on ", "Ranks", json_array_size(ranks));
    write_hosts(report, hosts);
    buffer_printf(report, "\n%-12s %" JSON_INTEGER_FORMAT " ran and gave the right answer\n",
                  "Trial tasks", tasks);

    write_remarks(report, "Note", notes);
    write_remarks(report, "Problem", problems);
    if (differences.size > 0)
        buffer_printf(report,
                      "\nProblem: ranks differ in %s, so a task's result may depend on where it "
                      "runs. Load the same modules on every host, or keep the job to hosts that "
                      "are alike.\n",
                      buffer_text(&differences));
    const size_t count =
        json_object_size(problems) + (differences.size > 0) + write_silent(report, ranks);
    if (count == 0)
        buffer_add_text(report, "\nNo problems found.\n");
    json_decref(problems);
    json_decref(notes);
    json_decref(hosts);
    buffer_free(&differences);
    return count;
}
