#include "models/mstl/mstl.h"

#include "models/numeric/stl.h"
#include "models/smoothing/smoothing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW_GROWTH = 4 }; /* each longer season is smoothed over this many more cycles */

/* Takes the seasons out of `rest`. parts[i * length + t] is season i, and starts as zeros. */
static bool decompose(const int *seasons, int count, int length, double *rest, double *parts)
{
    double *trend = parts + (size_t)count * (size_t)length;
    for (int pass = 0; pass < (count > 1 ? 2 : 1); pass++)
        for (int i = 0; i < count; i++) {
            double *part = parts + (size_t)i * (size_t)length;
            for (int t = 0; t < length; t++)
                rest[t] += part[t];
            if (!stl_decompose(rest, length, seasons[i], STL_USUAL_WINDOW + i * WINDOW_GROWTH, part,
                               trend))
                return false;
            for (int t = 0; t < length; t++)
                rest[t] -= part[t];
        }
    return true;
}

/* "ETS(A,N,N)" becomes "MSTL[24,168] with ETS(A,N,N)". */
static void name_seasons(const int *seasons, int count, char text[MODEL_TEXT_SIZE])
{
    char name[MODEL_TEXT_SIZE] = "";
    size_t at = 0;
    for (int i = 0; i < count; i++)
        at += (size_t)snprintf(name + at, sizeof name - at, i ? ",%d" : "MSTL[%d", seasons[i]);
    snprintf(name + at, sizeof name - at, "] with %.40s", text);
    if (count)
        memcpy(text, name, sizeof name);
}

bool mstl_predict(const struct problem *problem, struct prediction *prediction, struct error *error)
{
    const int n = problem->length, *seasons = problem->seasons;
    int count = 0;
    while (count < problem->season_count && (n - 1) / 2 >= seasons[count])
        count++;
    double *rest = calloc(((size_t)count + 2) * (size_t)n, sizeof *rest);
    if (!rest || !stl_fill_gaps(problem->y, n, count ? seasons[count - 1] : 1, rest) ||
        !decompose(seasons, count, n, rest, rest + n)) {
        free(rest);
        return error_memory(error);
    }
    for (int t = 0; t < n; t++)
        rest[t] = isnan(problem->y[t]) ? NAN : rest[t];
    const struct problem adjusted = {
        rest, n, problem->horizon, {1}, .widest_path = problem->widest_path};
    const bool ok = smoothing_predict(&adjusted, prediction, error);
    for (int i = 0; ok && i < count; i++) {
        const double *last_cycle = rest + ((size_t)i + 2) * (size_t)n - seasons[i];
        for (int h = 0; h < problem->horizon; h++)
            prediction->mean[h] += last_cycle[h % seasons[i]];
    }
    name_seasons(seasons, count, prediction->text);
    free(rest);
    return ok;
}
