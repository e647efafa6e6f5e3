#include "models/numeric/seasonal_index.h"

#include "models/numeric/statistics.h"

#include <math.h>

#define NORMAL_95TH_PERCENTILE 1.645

static double centred_average(const double *y, int period)
{
    const int half = period / 2;
    double sum = period % 2 ? 0 : -(y[-half] + y[half]) / 2;
    for (int i = -half; i <= half; i++)
        sum += y[i];
    return sum / period;
}

void seasonal_indices(const double *y, int length, int period, bool multiplicative, double *index)
{
    const int margin = length >= 2 * period ? period / 2 : 0;
    const double mean = mean_of_present(y, length);
    for (int position = 0; position < period; position++) {
        double sum = 0, count = 0;
        for (int t = position + (position < margin ? period : 0); t < length - margin;
             t += period) {
            const double trend = margin ? centred_average(y + t, period) : mean;
            sum += multiplicative ? y[t] / trend : y[t] - trend;
            count++;
        }
        index[position] = sum / count;
    }
    const double average = mean_of_present(index, period);
    for (int i = 0; i < period; i++)
        index[i] = multiplicative ? index[i] / average : index[i] - average;
}

bool seasonal_by_autocorrelation(const double *y, int length, int period)
{
    const double mean = mean_of_present(y, length), squares = squares_of_present(y, length);
    double variance = -1, correlation = 1;
    for (int lag = 1; lag <= period; lag++) {
        variance += 2 * correlation * correlation;
        double sum = 0;
        for (int t = lag; t < length; t++)
            sum += (y[t] - mean) * (y[t - lag] - mean);
        correlation = sum / squares;
    }
    return fabs(correlation) > NORMAL_95TH_PERCENTILE * sqrt(variance / length);
}
