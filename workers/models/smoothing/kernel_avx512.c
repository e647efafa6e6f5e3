#include "models/smoothing/kernel.h"

#ifdef __x86_64__
#define LANES 8
#include "models/smoothing/lanes_recursions.h"

const struct ets_kernel ets_kernel_avx512 = {try_steps, linearise};
#endif
