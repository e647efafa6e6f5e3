// Every rank of an MPI program fits its own series with forecast::auto.arima, in its own R.
//
//     mpicxx fit_series.cpp $(pkg-config --cflags --libs rankfarm) -o fit_series
//     mpiexec -n 4 ./fit_series

#include <cstdio>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include <rankfarm.h>

static const char r_code[] = R"(
fit <- function(y, horizon) {
  model <- forecast::auto.arima(y)
  list(model = as.character(model), mean = as.numeric(forecast::forecast(model, horizon)$mean))
}
)";

// Stands for what the rank has computed: a walk that climbs by about `slope` a step.
static std::vector<double> simulate(int slope)
{
    std::mt19937 random(static_cast<unsigned>(slope));
    std::normal_distribution<double> step(slope, 0.5);
    std::vector<double> series(100);
    double level = 0;
    for (double &value : series)
        value = level += step(random);
    return series;
}

static void forecast(int rank, const std::vector<double> &series)
{
    rankfarm_error error;
    rankfarm_job job{};
    job.code = r_code;
    job.timeout = 60;
    const std::unique_ptr<rankfarm_r, decltype(&rankfarm_r_close)> r(
        rankfarm_r_open(&job, 1, &error), rankfarm_r_close);
    if (!r)
        throw std::runtime_error(error.text);

    const int32_t horizon = 3;
    const std::unique_ptr<rankfarm_arguments, decltype(&rankfarm_arguments_free)> arguments(
        rankfarm_arguments_new(), rankfarm_arguments_free);
    if (!arguments ||
        !rankfarm_arguments_add_doubles(arguments.get(), series.data(), series.size()) ||
        !rankfarm_arguments_add_integers(arguments.get(), &horizon, 1))
        throw std::bad_alloc();

    rankfarm_bytes value, element, model;
    double mean[horizon];
    if (!rankfarm_r_call(r.get(), "fit", arguments.get(), &value, &error))
        throw std::runtime_error(error.text);
    if (!rankfarm_value_element(value, "model", &element) ||
        !rankfarm_value_text(element, 0, &model) ||
        !rankfarm_value_element(value, "mean", &element) ||
        rankfarm_value_doubles(element, mean, horizon) != horizon)
        throw std::runtime_error("fit() did not return a model and its forecasts");

    std::printf("rank %d: last %.1f, next %.1f %.1f %.1f, by %s\n", rank, series.back(), mean[0],
                mean[1], mean[2], std::string(model.data, model.data + model.size).c_str());
}

int main(int argc, char **argv)
{
    int rank, status = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    try {
        forecast(rank, simulate(rank + 1));
    } catch (const std::exception &failure) {
        std::fprintf(stderr, "rank %d: %s\n", rank, failure.what());
        status = 1;
    }
    MPI_Finalize();
    return status;
}
