#include "models/numeric/brent.h"

#include <float.h>
#include <math.h>

#define GOLDEN_SECTION 0.3819660112501051
#define TOLERANCE 0x1p-13
#define RELATIVE_TOLERANCE 0x1p-26

struct sample {
    double x, value;
};

static struct sample sample_at(const struct curve *curve, double x)
{
    const double value = curve->at(curve, x);
    return (struct sample){x, isfinite(value) ? value : DBL_MAX};
}

/* The step from the first sample to the vertex of the parabola through all three. */
static double parabola_step(struct sample a, struct sample b, struct sample c)
{
    const double r = (a.x - b.x) * (a.value - c.value), q = (a.x - c.x) * (a.value - b.value);
    return ((a.x - b.x) * r - (a.x - c.x) * q) / (2 * (q - r));
}

double brent_minimise(const struct curve *curve, double low, double high)
{
    struct sample best = sample_at(curve, low + GOLDEN_SECTION * (high - low));
    struct sample second = best, third = best;
    double step = 0, earlier_step = 0;
    for (;;) {
        const double middle = (low + high) / 2;
        const double least = RELATIVE_TOLERANCE * fabs(best.x) + TOLERANCE / 3;
        if (fabs(best.x - middle) <= 2 * least - (high - low) / 2)
            return best.x;
        const double jump = parabola_step(best, second, third), target = best.x + jump;
        if (fabs(earlier_step) > least && fabs(jump) < fabs(earlier_step) / 2 && target > low &&
            target < high) {
            earlier_step = step;
            step = fmin(target - low, high - target) < 2 * least
                       ? (best.x < middle ? least : -least)
                       : jump;
        } else {
            earlier_step = (best.x < middle ? high : low) - best.x;
            step = GOLDEN_SECTION * earlier_step;
        }
        const double move = fabs(step) >= least ? step : step > 0 ? least : -least;
        const struct sample next = sample_at(curve, best.x + move);
        if (next.value <= best.value) {
            *(move < 0 ? &high : &low) = best.x;
            third = second;
            second = best;
            best = next;
            continue;
        }
        *(move < 0 ? &low : &high) = next.x;
        if (next.value <= second.value || second.x == best.x) {
            third = second;
            second = next;
        } else if (next.value <= third.value || third.x == best.x || third.x == second.x) {
            third = next;
        }
    }
}
