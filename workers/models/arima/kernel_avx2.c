#include "models/arima/kernel.h"

#ifdef __x86_64__
#define LANES 4
#define LANES_TARGET __attribute__((target("avx2")))
#include "models/arima/lanes_evaluate.h"

const arima_kernel arima_kernel_avx2 = {"avx2", LANES, evaluate};
#endif
