#include "models/smoothing/kernel.h"

#ifdef __x86_64__
#define LANES 4
#include "models/smoothing/lanes_recursions.h"

const struct ets_kernel ets_kernel_avx2 = {try_steps, linearise};
#endif
