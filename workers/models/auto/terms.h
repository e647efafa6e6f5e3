/* The terms by which regressors may act on a series: each as it is; bent, since both heat and cold
 * raise demand; delayed; and varying over the season. */
#ifndef AUTO_TERMS_H
#define AUTO_TERMS_H

#include "models/prediction.h"

#include <stddef.h>

enum { TERMS_MOST = 96 };

struct terms {
    double *columns; /* [count][length + horizon], centred on the past; the regressors come first */
    int count;
    size_t rows;
};

/* The caller frees `columns`. Returns false if memory runs out. */
bool terms_make(const struct problem *problem, struct terms *terms);

static inline double *terms_column(const struct terms *terms, int index)
{
    return terms->columns + (size_t)index * terms->rows;
}

#endif
