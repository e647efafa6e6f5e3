#include "models/arima/kernel.h"

#include "models/arima/order.h"

#include <stdlib.h>

_Static_assert((int)ARIMA_MAX_COEFFICIENTS == OBJECTIVE_MAX_DIMENSION, "the optimiser has room");

struct objective arima_kernel(enum vector_path widest)
{
    switch (vector_path_usable(widest)) {
#ifdef __x86_64__
    case VECTOR_AVX512:
        return arima_kernel_avx512;
    case VECTOR_AVX2:
        return arima_kernel_avx2;
#endif
    default:
        return arima_kernel_portable;
    }
}

double *arima_scratch_new(const arima_series *series)
{
    const int period = int_min(series->period, ARIMA_MAX_STATE);
    const int longest = ARIMA_MAX_ORDER + ARIMA_MAX_SEASONAL_ORDER * period + 1;
    const size_t state = (size_t)int_min(longest, ARIMA_MAX_STATE) + 4;
    const size_t whole = state + (size_t)series->lags;
    /* The kernels take from it two values for each time, a dozen vectors as long as the state, and
     * the filter's covariance matrix. The chosen model is filtered two lanes wide. */
    const size_t lanes = arima_series_needs_filter(series) ? VECTOR_MAX_LANES : 2;
    const size_t vectors =
        2 * (size_t)series->length + 12 * whole + whole * whole * lanes / VECTOR_MAX_LANES;
    return aligned_alloc(VECTOR_MAX_LANES * sizeof(double),
                         vectors * VECTOR_MAX_LANES * sizeof(double));
}
