#include "models/smoothing/family.h"

#include "models/numeric/elementary.h"
#include "models/numeric/seasonal_index.h"
#include "models/numeric/statistics.h"
#include "models/numeric/stl.h"

#include <math.h>
#include <stdlib.h>

enum {
    MIN_LENGTH_FOR_CHOICE = 7, /* a shorter series gets ETS(A,N,N) */
    FIRST_VALUES = 10,         /* or two seasons: the first level and slope start from these */
};

/* The likelihood often has one optimum where a state hardly moves and one where it follows the
 * values, so a model is started on both sides. These are shares of each parameter's range. */
static const struct start {
    double alpha, beta, gamma;
    bool for_trend, for_season; /* only for models with one */
} starts[] = {
    {0.5, 0.1, 0.05, false, false},
    {0.02, 0.1, 0.05, false, false},
    {0.8, 0.8, 0.05, true, false},
    {0.2, 0.05, 0.7, false, true},
};

static const struct ets_kernel *kernel_for(enum vector_path widest)
{
    switch (vector_path_usable(widest)) {
#ifdef __x86_64__
    case VECTOR_AVX512:
        return &ets_kernel_avx512;
    case VECTOR_AVX2:
        return &ets_kernel_avx2;
#endif
    default:
        return &ets_kernel_portable;
    }
}

/* What the starting points of the models with one kind of season share. */
struct first_states {
    double index[ETS_MAX_PERIOD];
    double mean, level, slope; /* of the first values without their season */
};

static void guess_states(const double *filled, int length, const struct ets_form *form,
                         struct first_states *states)
{
    const bool multiplicative = form->season == ETS_MULTIPLICATIVE_SEASON;
    const int n = int_min(length, int_max(FIRST_VALUES, 2 * form->period));
    states->index[0] = 0;
    if (form->season)
        seasonal_indices(filled, length, form->period, multiplicative, states->index);
    double sum = 0, moment = 0;
    for (int t = 0; t < n; t++) {
        const double index = states->index[t % form->period];
        const double adjusted = multiplicative ? filled[t] / index : filled[t] - index;
        sum += adjusted;
        moment += adjusted * (t - (n - 1) / 2.0);
    }
    states->mean = sum / n;
    states->slope = n > 1 ? 12 * moment / (n * (n * n - 1)) : 0;
    states->level = states->mean - states->slope * (n + 1) / 2;
}

static void set_start(const struct first_states *states, const struct start *start,
                      struct ets_fit *fit)
{
    const struct ets_layout at = ets_layout_of(&fit->form);
    const bool sloped = fit->form.trend && (states->level > 0 || !fit->form.relative_errors);
    fit->point[0] = sloped ? states->level : states->mean;
    for (int i = 0; i < fit->form.period - 1; i++)
        fit->point[at.seasons + i] = states->index[i];
    fit->point[at.alpha] = start->alpha;
    if (fit->form.trend) {
        fit->point[at.slope] = sloped ? states->slope : 0;
        fit->point[at.beta] = start->beta;
    }
    if (fit->form.season)
        fit->point[at.gamma] = start->gamma;
    if (fit->form.trend == ETS_DAMPED_TREND)
        fit->point[at.phi] = 0.9;
}

static void add_fit(const struct ets_series *series, const struct ets_form *form,
                    const struct first_states *states, struct ets_search search,
                    struct ets_family *family)
{
    struct ets_fit *kept = &family->fits[family->count++];
    *kept = (struct ets_fit){.form = *form, .aicc = INFINITY};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        if ((starts[i].for_trend && !(form->trend && search.thorough)) ||
            (starts[i].for_season && !(form->season && search.thorough)))
            continue;
        struct ets_fit fit = {.form = *form};
        set_start(states, &starts[i], &fit);
        ets_optimise(series, fmin(kept->aicc, family->fits[family->best].aicc + search.margin),
                     &fit);
        if (i == 0 || fit.aicc < kept->aicc)
            *kept = fit;
        if (kept->aicc < family->fits[family->best].aicc)
            family->best = family->count - 1;
    }
}

static bool is_allowed(const struct ets_form *form, int present, bool positive)
{
    if (!form->relative_errors && !form->trend && !form->season)
        return true;
    if (form->relative_errors ? !positive : form->season == ETS_MULTIPLICATIVE_SEASON)
        return false;
    return present >= MIN_LENGTH_FOR_CHOICE && present > ets_layout_of(form).count + 2;
}

bool ets_fit_family(const struct problem *problem, struct ets_search search,
                    struct ets_family *family)
{
    const int n = problem->length, m = problem->seasons[0];
    const size_t room = (size_t)n * ETS_MAX_POINTS;
    const struct ets_series series = {
        .y = problem->y,
        .length = n,
        .present = count_present(problem->y, n),
        .scratch = aligned_alloc(VECTOR_MAX_LANES * sizeof(double), room * sizeof(double)),
        .kernel = kernel_for(problem->widest_path),
    };
    double *filled = malloc((size_t)n * sizeof *filled);
    const bool ok = series.scratch && filled && stl_fill_gaps(problem->y, n, m, filled);
    const bool positive = least_of_present(problem->y, n) > 0;
    const bool seasonal = m > 1 && m <= ETS_MAX_PERIOD && n > m;
    const enum ets_season last = !seasonal  ? ETS_NO_SEASON
                                 : positive ? ETS_MULTIPLICATIVE_SEASON
                                            : ETS_ADDITIVE_SEASON;
    family->count = family->best = 0;
    for (struct ets_form form = {0}; ok && form.season <= last; form.season++) {
        struct first_states states;
        form.period = form.season ? m : 1;
        guess_states(filled, n, &form, &states);
        for (form.trend = ETS_NO_TREND; form.trend <= ETS_DAMPED_TREND; form.trend++)
            for (int relative = 0; relative < 2; relative++) {
                form.relative_errors = relative;
                if (is_allowed(&form, series.present, positive))
                    add_fit(&series, &form, &states, search, family);
            }
    }
    free(series.scratch);
    free(filled);
    return ok;
}
