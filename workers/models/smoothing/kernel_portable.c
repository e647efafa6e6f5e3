#include "models/smoothing/kernel.h"

#define LANES 2
#include "models/smoothing/lanes_recursions.h"

const struct ets_kernel ets_kernel_portable = {try_steps, linearise};
