/* The sets of vector instructions that kernels are compiled for. A lane's value depends only on its
 * own input, through IEEE operations in a fixed order, so every path gives the same bits. */
#ifndef NUMERIC_VECTOR_PATH_H
#define NUMERIC_VECTOR_PATH_H

enum vector_path { VECTOR_AVX512, VECTOR_AVX2, VECTOR_PORTABLE, VECTOR_PATHS };

enum { VECTOR_MAX_LANES = 8 };

/* The fastest path that this processor can run, of `widest` and those after it. */
static inline enum vector_path vector_path_usable(enum vector_path widest)
{
#ifdef __x86_64__
    if (widest == VECTOR_AVX512 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512dq"))
        return VECTOR_AVX512;
    if (widest <= VECTOR_AVX2 && __builtin_cpu_supports("avx2"))
        return VECTOR_AVX2;
#endif
    (void)widest;
    return VECTOR_PORTABLE;
}

#endif
