/* The C side of compare.R. Standard input is doubles: for each series its length, period and
 * horizon, then its values. Prints each kernel's name and CPU seconds to fit and forecast them. */
#include "models/arima/arima.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double time_kernel(enum vector_path path)
{
    double header[3], seconds = 0;
    if (fseek(stdin, 0, SEEK_SET) != 0)
        err(2, "standard input must be a file");
    while (fread(header, sizeof header, 1, stdin) == 1) {
        const size_t length = (size_t)header[0], horizon = (size_t)header[2];
        double *y = calloc(length + 2 * horizon, sizeof *y);
        if (!y || fread(y, sizeof *y, length, stdin) != length)
            errx(2, "cannot read a series of %zu values", length);
        char error[ARIMA_ERROR_SIZE];
        const double start = cpu_seconds();
        const arima_data data = {
            .y = y, .length = length, .period = (int)header[1], .widest_path = path};
        arima_model *model = arima_fit(&data, error);
        if (model && !arima_forecast(model, NULL, horizon, y + length, y + length + horizon))
            errx(2, "out of memory");
        arima_free(model);
        seconds += cpu_seconds() - start;
        free(y);
    }
    return seconds;
}

int main(void)
{
    static const char *const names[VECTOR_PATHS] = {"avx512", "avx2", "portable"};
    for (enum vector_path path = 0; path < VECTOR_PATHS; path++)
        if (vector_path_usable(path) == path)
            printf("%s %.9f\n", names[path], time_kernel(path));
    return 0;
}
