#include "jobs/forecast/series/zone.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/file.h"
#include "table/date.h"

static long offset_here(time_t time)
{
    struct tm parts = {0};
    localtime_r(&time, &parts);
    return parts.tm_gmtoff;
}

static void tabulate(struct zone *zone)
{
    const time_t end = date_to_days((struct date){2100, 1, 1}) * DATE_DAY_SECONDS;
    time_t time = date_to_days((struct date){1900, 1, 1}) * DATE_DAY_SECONDS;
    for (zone->count = 0; time < end && zone->count < ZONE_MOST_SPANS; time++) {
        const long offset = offset_here(time);
        zone->spans[zone->count++] = (struct zone_span){(double)time, (double)offset};
        for (time_t stride = 1 << 18; stride > 0; stride /= 2)
            while (time < end && offset_here(time + stride) == offset)
                time += stride;
    }
}

/* The C library takes a name that it does not know for UTC, and says nothing. */
static bool is_known(const char *name)
{
    const char *folder = getenv("TZDIR");
    char magic[5] = "";
    FILE *file = fopen(path_join(folder ? folder : "/usr/share/zoneinfo", name).text, "re");
    if (!file)
        return false;
    const bool known = fgets(magic, sizeof magic, file) && strcmp(magic, "TZif") == 0;
    fclose(file);
    return known;
}

bool zone_load(struct zone *zone, const char *name, struct error *error)
{
    if (strlen(name) >= sizeof zone->name || name[0] == '/' || !is_known(name))
        return error_set(error,
                         "--tz: this host has no time zone \"%s\"; give a name such as "
                         "Australia/Melbourne, from those that OlsonNames() lists in R",
                         name);
    snprintf(zone->name, sizeof zone->name, "%s", name);
    const char *own = getenv("TZ");
    char *before = own ? strdup(own) : NULL;
    setenv("TZ", name, 1);
    tzset();
    tabulate(zone);
    if (before)
        setenv("TZ", before, 1);
    else
        unsetenv("TZ");
    tzset();
    free(before);
    return true;
}

double zone_offset(const struct zone *zone, double time)
{
    size_t low = 0;
    for (size_t high = zone->count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(zone->spans[middle].from <= time ? &low : &high) = middle;
    }
    return zone->spans[low].offset;
}

double zone_offset_of_clock(const struct zone *zone, double clock, bool again)
{
    const double before = zone_offset(zone, clock - DATE_DAY_SECONDS);
    const double after = zone_offset(zone, clock + DATE_DAY_SECONDS);
    const bool shown_before = zone_offset(zone, clock - before) == before;
    const bool shown_after = zone_offset(zone, clock - after) == after;
    return shown_after && (again || !shown_before) ? after : before;
}
