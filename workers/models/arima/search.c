#include "models/arima/search.h"

#include "models/arima/order.h"

#include <math.h>
#include <string.h>

enum {
    MAX_MODELS = 94,
    MIN_LENGTH_FOR_FULL_START = 10,
    MAX_EXACT_LENGTH = 150, /* beyond either of these, the search ranks models by CSS alone */
    MAX_EXACT_PERIOD = 12,
};

typedef struct {
    arima_objective base;
    int max_order, max_seasonal_order;
    bool constant_allowed;
    arima_candidate tried[MAX_MODELS];
    int count;
    const arima_candidate *best; /* NULL until a model is accepted */
    arima_matrix covariance;     /* of the best */
} search;

static bool within_limits(const search *s, const arima_order *o)
{
    return int_min(int_min(o->p, o->q), int_min(o->sp, o->sq)) >= 0 &&
           int_max(o->p, o->q) <= s->max_order && int_max(o->sp, o->sq) <= s->max_seasonal_order;
}

static bool was_tried(const search *s, const arima_order *o)
{
    for (int i = 0; i < s->count; i++) {
        const arima_order *old = &s->tried[i].objective.order;
        if (old->p == o->p && old->q == o->q && old->sp == o->sp && old->sq == o->sq &&
            old->constant == o->constant)
            return true;
    }
    return false;
}

static void copy_covariance(const arima_order *order, arima_matrix from, arima_matrix to)
{
    const size_t n = (size_t)arima_coefficient_count(order);
    for (size_t i = 0; i < n; i++)
        memcpy(to[i], from[i], n * sizeof(double));
}

/* Fits a model if it is new and allowed, and returns whether it is now the best. */
static bool improves(search *s, const arima_order *order)
{
    if (s->count == MAX_MODELS || !within_limits(s, order) || was_tried(s, order))
        return false;
    arima_candidate *candidate = &s->tried[s->count++];
    candidate->objective = s->base;
    candidate->objective.order = *order;
    arima_candidate_fit(candidate);
    if (s->best && !(candidate->score < s->best->score))
        return false;
    arima_matrix covariance;
    if (!arima_candidate_accept(candidate, covariance))
        return false;
    copy_covariance(order, covariance, s->covariance);
    s->best = candidate;
    return true;
}

static arima_order clipped(const search *s, int p, int q, int sp, int sq)
{
    arima_order order = s->base.order;
    order.p = int_min(p, s->max_order);
    order.q = int_min(q, s->max_order);
    order.sp = int_min(sp, s->max_seasonal_order);
    order.sq = int_min(sq, s->max_seasonal_order);
    order.constant = s->constant_allowed;
    return order;
}

/* Returns the order whose neighbours come next. */
static arima_order try_starting_models(search *s)
{
    const bool tiny = s->base.series->length < MIN_LENGTH_FOR_FULL_START;
    const arima_order empty = clipped(s, 0, 0, 0, 0);
    const arima_order starts[] = {
        tiny ? clipped(s, 1, 1, 0, 0) : clipped(s, 2, 2, 1, 1),
        empty,
        clipped(s, 1, 0, 1, 0),
        clipped(s, 0, 1, 0, 1),
    };
    arima_order centre = starts[0], bare = empty;
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (improves(s, &starts[i]))
            centre = starts[i];
    bare.constant = false;
    /* Even if the bare model wins, auto.arima tries its neighbours with the constant. */
    return improves(s, &bare) ? empty : centre;
}

/* Moves to the first neighbour that improves, if there is one. */
static bool move(search *s, arima_order *centre)
{
    static const int steps[][2] = {{-1, 0},  {0, -1}, {1, 0},  {0, 1},
                                   {-1, -1}, {-1, 1}, {1, -1}, {1, 1}};
    const int count = sizeof steps / sizeof *steps;
    for (int i = 0; i < 2 * count + s->constant_allowed; i++) {
        arima_order next = *centre;
        if (i < count) {
            next.sp += steps[i][0];
            next.sq += steps[i][1];
        } else if (i < 2 * count) {
            next.p += steps[i - count][0];
            next.q += steps[i - count][1];
        } else {
            next.constant = !next.constant;
        }
        if (improves(s, &next)) {
            *centre = next;
            return true;
        }
    }
    return false;
}

/* Refits the tried models exactly, from the best approximate score on, until one is acceptable.
 * Those whose approximate fit is rejected come last, in the order in which they were tried. */
static bool refit(search *s, arima_candidate *best, arima_matrix covariance)
{
    const arima_series *series = s->base.series;
    bool done[MAX_MODELS] = {false};
    for (int left = s->count; left > 0;) {
        int next = -1;
        for (int i = 0; i < s->count; i++)
            if (!done[i] && (next < 0 || s->tried[i].score < s->tried[next].score))
                next = i;
        arima_candidate *rough = &s->tried[next];
        if (rough != s->best && rough->score < INFINITY &&
            !arima_candidate_accept(rough, covariance)) {
            rough->score = INFINITY;
            continue;
        }
        done[next] = true;
        left--;
        best->objective = rough->objective;
        best->objective.criterion = ARIMA_EXACT;
        if (series->filled) {
            best->objective.series = series->filled;
            if (arima_candidate_is_hopeless(best))
                continue;
        }
        arima_candidate_fit(best);
        if (arima_candidate_accept(best, covariance) &&
            (!series->filled || arima_candidate_polish(best, series)))
            return true;
    }
    return false;
}

bool arima_search(const arima_objective *base, arima_candidate *best, arima_matrix covariance)
{
    const arima_series *series = base->series;
    const int period = series->period, third = series->observed / 3;
    const bool approximate = series->length > MAX_EXACT_LENGTH || period > MAX_EXACT_PERIOD;
    search s;
    s.base = *base;
    s.base.criterion = approximate ? ARIMA_CSS : ARIMA_EXACT;
    s.max_seasonal_order = period > 1 ? int_min(ARIMA_MAX_SEASONAL_ORDER, third / period) : 0;
    s.max_order = int_min(ARIMA_MAX_ORDER, third);
    if (s.max_seasonal_order > 0)
        s.max_order = int_min(s.max_order, period - 1);
    s.constant_allowed = series->d + series->sd < 2;
    s.count = 0;
    s.best = NULL;

    arima_order centre = try_starting_models(&s);
    while (move(&s, &centre))
        continue;
    if (approximate)
        return refit(&s, best, covariance);
    if (!s.best)
        return false;
    *best = *s.best;
    copy_covariance(&best->objective.order, s.covariance, covariance);
    return true;
}
