#include "models/numeric/roots.h"

#include <math.h>

bool roots_step_down(double *x, int n)
{
    for (int last = n - 1; last >= 0; last--) {
        const double k = x[last];
        if (!(fabs(k) < 1))
            return false;
        for (int i = 0, j = last - 1; i <= j; i++, j--) {
            const double low = x[i], high = x[j];
            x[i] = (low + k * high) / (1 - k * k);
            x[j] = (high + k * low) / (1 - k * k);
        }
    }
    return true;
}
