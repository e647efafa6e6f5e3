#include "r/forecast.h"

#include <math.h>

#include "jobs/forecast/series/result.h"

static struct request request;
static struct series series;
static struct buffer wire;

static SEXP text_of(const char *utf8)
{
    return Rf_ScalarString(Rf_mkCharCE(utf8, CE_UTF8));
}

SEXP forecast_series(SEXP setup, SEXP fields)
{
    struct error error;
    buffer_clear(&wire);
    rvalue_put(&wire, setup);
    if (!request_read(&request, buffer_bytes(&wire)))
        return text_of("the job is not a forecast");
    buffer_clear(&wire);
    for (R_xlen_t i = 0; i < XLENGTH(fields); i++)
        rvalue_put(&wire, VECTOR_ELT(fields, i));
    if (!series_lay_out(&series, &request, buffer_bytes(&wire), &error))
        return text_of(error.text);

    SEXP list = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"values", "frequency", "warning", ""}));
    double *values =
        REAL(SET_VECTOR_ELT(list, 0, Rf_allocVector(REALSXP, (R_xlen_t)series.length)));
    for (size_t i = 0; i < series.length; i++)
        values[i] = isnan(series.values[i]) ? NA_REAL : series.values[i];
    SET_VECTOR_ELT(list, 1, Rf_ScalarInteger(series.frequency));
    SET_VECTOR_ELT(list, 2, text_of(buffer_text(&series.warning)));
    UNPROTECT(1);
    return list;
}

SEXP forecast_result(SEXP columns, SEXP model)
{
    if (TYPEOF(columns) != REALSXP ||
        (size_t)XLENGTH(columns) != result_columns(&request) * request.horizon)
        Rf_error("the forecast package did not give the forecasts and intervals asked for");
    buffer_clear(&wire);
    result_put(&wire, &series, &request, REAL(columns), Rf_translateCharUTF8(Rf_asChar(model)));
    if (wire.failed)
        Rf_error("out of memory");
    struct cursor cursor = cursor_on(buffer_bytes(&wire));
    return rvalue_read(&cursor);
}
