#include "r/forecast.h"

#include <math.h>

#include "forecast/forecaster.h"

static struct forecaster forecaster;
static struct buffer input, output;

static SEXP text_of(const char *utf8)
{
    return Rf_ScalarString(Rf_mkCharCE(utf8, CE_UTF8));
}

static SEXP numbers_of(const double *numbers, size_t count)
{
    if (!numbers)
        Rf_error("out of memory");
    SEXP vector = Rf_allocVector(REALSXP, (R_xlen_t)count);
    for (size_t i = 0; i < count; i++)
        REAL(vector)[i] = isnan(numbers[i]) ? NA_REAL : numbers[i];
    return vector;
}

static SEXP describe(const struct forecast *forecast)
{
    const struct request *request = &forecaster.request;
    SEXP list = PROTECT(
        Rf_mkNamed(VECSXP, (const char *[]){"method", "values", "frequency", "xreg", "last", ""}));
    SET_VECTOR_ELT(list, 0, text_of(request->methods[forecast->method]));
    SET_VECTOR_ELT(list, 1, numbers_of(forecaster.series.values, forecast->origin));
    SET_VECTOR_ELT(list, 2, Rf_ScalarInteger(forecaster.series.seasons[0]));
    SEXP xreg = SET_VECTOR_ELT(list, 3, Rf_allocVector(VECSXP, (R_xlen_t)request->regressor_count));
    for (size_t i = 0; i < request->regressor_count; i++)
        SET_VECTOR_ELT(xreg, (R_xlen_t)i,
                       numbers_of(forecaster_regressor(&forecaster, forecast, i),
                                  forecast->origin + request->horizon));
    SET_VECTOR_ELT(list, 4, Rf_ScalarLogical(forecast->origin == forecaster.series.length));
    UNPROTECT(1);
    return list;
}

SEXP forecast_series(SEXP setup, SEXP fields)
{
    struct error error;
    buffer_clear(&input);
    rvalue_put(&input, setup);
    if (!forecaster_prepare(&forecaster, buffer_bytes(&input), &error))
        return text_of(error.text);
    buffer_clear(&input);
    for (R_xlen_t i = 0; i < XLENGTH(fields); i++)
        rvalue_put(&input, VECTOR_ELT(fields, i));
    if (!forecaster_begin(&forecaster, buffer_bytes(&input), &error))
        return text_of(error.text);
    SEXP list = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)forecaster.count));
    for (size_t i = 0; i < forecaster.count; i++)
        if (forecaster.forecasts[i].state == FORECAST_DUE)
            SET_VECTOR_ELT(list, (R_xlen_t)i, describe(&forecaster.forecasts[i]));
    UNPROTECT(1);
    return list;
}

static void take_answer(struct forecast *forecast, SEXP columns, SEXP words)
{
    const struct request *request = &forecaster.request;
    const size_t cells = request_columns(request) * request->horizon;
    const char *text = Rf_translateCharUTF8(Rf_asChar(words));
    if (Rf_isNull(columns)) {
        struct error why;
        error_set(&why, "%s", text);
        forecaster_fail(&forecaster, forecast, &why);
        return;
    }
    if (TYPEOF(columns) != REALSXP || (size_t)XLENGTH(columns) != cells)
        Rf_error("the forecast package did not give the forecasts and intervals asked for");
    for (size_t i = 0; i < cells; i++)
        forecast->columns[i] =
            REAL(columns)[i] < request->minimum ? request->minimum : REAL(columns)[i];
    snprintf(forecast->model, sizeof forecast->model, "%s", text);
    forecast->state = FORECAST_MADE;
}

SEXP forecast_result(SEXP columns, SEXP words)
{
    for (size_t i = 0; i < forecaster.count; i++)
        if (forecaster.forecasts[i].state == FORECAST_DUE)
            take_answer(&forecaster.forecasts[i], VECTOR_ELT(columns, (R_xlen_t)i),
                        VECTOR_ELT(words, (R_xlen_t)i));
    struct error error;
    buffer_clear(&output);
    if (!forecaster_end(&forecaster, &output, &error))
        Rf_error("%s", error.text);
    SEXP list = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"value", "warning", ""}));
    struct cursor cursor = cursor_on(buffer_bytes(&output));
    SET_VECTOR_ELT(list, 0, rvalue_read(&cursor));
    SET_VECTOR_ELT(list, 1, text_of(buffer_text(&forecaster.series.warning)));
    UNPROTECT(1);
    return list;
}
