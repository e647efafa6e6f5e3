#include "models/arima/kernel.h"

#include "models/arima/order.h"

#include <stdlib.h>

const arima_offsets arima_zeros = {{0}};

int arima_kernels(const arima_kernel *kernels[ARIMA_MAX_KERNELS])
{
    int count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        kernels[count++] = &arima_kernel_avx512;
    if (__builtin_cpu_supports("avx2"))
        kernels[count++] = &arima_kernel_avx2;
#endif
    kernels[count++] = &arima_kernel_portable;
    return count;
}

double *arima_scratch_new(const arima_series *series)
{
    const int period = arima_min(series->period, ARIMA_MAX_STATE);
    const int longest = ARIMA_MAX_ORDER + ARIMA_MAX_SEASONAL_ORDER * period + 1;
    const size_t state = (size_t)arima_min(longest, ARIMA_MAX_STATE) + 4;
    const size_t whole = state + (size_t)series->lags;
    /* The kernels take from it a value for each time, a dozen vectors as long as the state, and
     * the filter's covariance matrix. The chosen model is filtered two lanes wide. */
    const size_t lanes = arima_series_needs_filter(series) ? ARIMA_MAX_LANES : 2;
    const size_t vectors =
        (size_t)series->length + 12 * whole + whole * whole * lanes / ARIMA_MAX_LANES;
    return aligned_alloc(ARIMA_MAX_LANES * sizeof(double),
                         vectors * ARIMA_MAX_LANES * sizeof(double));
}
