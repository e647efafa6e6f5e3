#include "models/arima/kernel.h"

#ifdef __x86_64__
#define LANES 4
#include "models/arima/lanes_evaluate.h"

const struct objective arima_kernel_avx2 = {LANES, evaluate};
#endif
