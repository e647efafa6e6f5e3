#include "models/smoothing/forecast.h"

#include "models/numeric/elementary.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct states {
    double level, slope, seasons[ETS_MAX_PERIOD];
};

static struct states first_states(const struct ets_fit *fit)
{
    const struct ets_layout at = ets_layout_of(&fit->form);
    const int m = fit->form.period;
    struct states states = {fit->point[0], at.slope < 0 ? 0 : fit->point[at.slope], {0}};
    states.seasons[m - 1] = fit->form.season == ETS_MULTIPLICATIVE_SEASON ? m : 0;
    for (int i = 0; i < m - 1; i++)
        states.seasons[m - 1] -= states.seasons[i] = fit->point[at.seasons + i];
    return states;
}

/* Moves the states on over the value y, which may be a gap, and returns its forecast. */
static double advance(const struct ets_form *form, const struct ets_weights *w, int t, double y,
                      struct states *states)
{
    const bool multiplicative = form->season == ETS_MULTIPLICATIVE_SEASON;
    double *season = &states->seasons[t % form->period];
    states->slope *= w->phi;
    const double base = states->level += states->slope;
    const double forecast = multiplicative ? base * *season : base + *season;
    if (!isnan(y)) {
        const double change = (y - forecast) / (multiplicative ? *season : 1);
        states->level += w->alpha * change;
        states->slope += w->beta * change;
        *season += w->gamma * (y - forecast) / (multiplicative ? base : 1);
    }
    return forecast;
}

/* Runs through the series, and returns the variance of the errors. */
static double filter(const struct problem *problem, const struct ets_fit *fit,
                     const struct ets_weights *w, struct states *states)
{
    double squares = 0;
    int present = 0;
    for (int t = 0; t < problem->length; t++) {
        const double y = problem->y[t], forecast = advance(&fit->form, w, t, y, states);
        const double error = (y - forecast) / (fit->form.relative_errors ? forecast : 1);
        squares += isnan(y) ? 0 : error * error;
        present += !isnan(y);
    }
    return squares / int_max(present - ets_layout_of(&fit->form).count, 1);
}

bool ets_forecast(const struct problem *problem, const struct ets_fit *fit, double *mean,
                  double *spread)
{
    const struct ets_form *form = &fit->form;
    const struct ets_weights w = ets_weights_of(form, fit->point);
    const bool multiplicative = form->season == ETS_MULTIPLICATIVE_SEASON;
    const int horizon = problem->horizon;
    /* The squared effect of an error on the value j steps later, and the mean square of what the
     * error of each step is relative to. */
    double *effects = malloc(2 * ((size_t)horizon + 1) * sizeof *effects);
    if (!effects)
        return false;
    double *sizes = effects + horizon + 1;
    struct states states = first_states(fit);
    const double variance = filter(problem, fit, &w, &states);
    double damped = 0, seasonal_growth = 1;
    for (int h = 0; h < horizon; h++) {
        const int t = problem->length + h;
        const bool anniversary = h > 0 && h % form->period == 0;
        const double effect =
            w.alpha + w.beta * damped + (anniversary && !multiplicative) * w.gamma;
        effects[h] = effect * effect;
        damped = w.phi * (1 + damped);
        if (anniversary && multiplicative)
            seasonal_growth *= 1 + w.gamma * w.gamma * variance;

        mean[h] = advance(form, &w, t, NAN, &states);
        const double factor = multiplicative ? states.seasons[t % form->period] : 1;
        const double base = multiplicative ? states.level : mean[h];
        double inherited = 0;
        for (int j = 1; j <= h; j++)
            inherited += variance * effects[j] * sizes[h - j];
        sizes[h] = form->relative_errors ? base * base + inherited : 1;
        const double plain = inherited + variance * sizes[h];
        spread[h] =
            fabs(factor) * sqrt(plain * seasonal_growth + base * base * (seasonal_growth - 1));
    }
    free(effects);
    return true;
}

void ets_name(const struct ets_form *form, char name[MODEL_TEXT_SIZE])
{
    static const char *const trends[] = {"N", "A", "Ad"}, *const seasons[] = {"N", "A", "M"};
    snprintf(name, MODEL_TEXT_SIZE, "ETS(%s,%s,%s)", form->relative_errors ? "M" : "A",
             trends[form->trend], seasons[form->season]);
}
