#include "models/arima/kernel.h"

#ifdef __x86_64__
#define LANES 8
#define LANES_TARGET __attribute__((target("avx512f,avx512dq")))
#include "models/arima/lanes_evaluate.h"

const arima_kernel arima_kernel_avx512 = {"avx512", LANES, evaluate};
#endif
