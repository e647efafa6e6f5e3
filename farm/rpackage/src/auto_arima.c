#include "auto_arima.h"

#include "models/arima/arima.h"
#include "models/numeric/box_cox.h"

#include <string.h>

static SEXP doubles(const double *values, size_t count)
{
    SEXP vector = Rf_allocVector(REALSXP, (R_xlen_t)count);
    for (size_t i = 0; i < count; i++)
        REAL(vector)[i] = ISNAN(values[i]) ? NA_REAL : values[i];
    return vector;
}

static SEXP order_vector(const arima_order *order)
{
    const int arma[] = {order->p,      order->q, order->sp, order->sq,
                        order->period, order->d, order->sd};
    SEXP vector = Rf_allocVector(INTSXP, sizeof arma / sizeof *arma);
    memcpy(INTEGER(vector), arma, sizeof arma);
    return vector;
}

static SEXP coefficient_covariance(const arima_model *model)
{
    const int n = model->estimated_count;
    SEXP matrix = Rf_allocMatrix(REALSXP, n, n);
    for (int i = 0; i < n * n; i++)
        REAL(matrix)[i] = model->covariance[i];
    return matrix;
}

static SEXP model_parts(void *data)
{
    const arima_model *model = data;
    const arima_state *state = &model->state;
    const size_t arma = (size_t)state->arma, lags = (size_t)state->lags, size = arma + lags;
    const char *names[] = {"coef",  "sigma2", "var.coef",  "loglik", "aic",       "aicc",     "bic",
                           "arma",  "nobs",   "residuals", "flat",   "converged", "constant", "phi",
                           "theta", "delta",  "a",         "P",      "warning",   ""};
    SEXP parts = PROTECT(Rf_mkNamed(VECSXP, names));
    int at = 0;
    SET_VECTOR_ELT(parts, at++, doubles(model->coefficients, (size_t)model->coefficient_count));
    SET_VECTOR_ELT(parts, at++, Rf_ScalarReal(model->sigma2));
    SET_VECTOR_ELT(parts, at++, coefficient_covariance(model));
    SET_VECTOR_ELT(parts, at++, Rf_ScalarReal(model->loglik));
    SET_VECTOR_ELT(parts, at++, Rf_ScalarReal(model->aic));
    SET_VECTOR_ELT(parts, at++, Rf_ScalarReal(model->aicc));
    SET_VECTOR_ELT(parts, at++, Rf_ScalarReal(model->bic));
    SET_VECTOR_ELT(parts, at++, order_vector(&model->order));
    SET_VECTOR_ELT(parts, at++, Rf_ScalarInteger((int)model->used));
    SET_VECTOR_ELT(parts, at++, doubles(model->residuals, model->length));
    SET_VECTOR_ELT(parts, at++, Rf_ScalarLogical(model->flat));
    SET_VECTOR_ELT(parts, at++, Rf_ScalarLogical(model->converged));
    SET_VECTOR_ELT(parts, at++, Rf_ScalarLogical(model->order.constant));
    SET_VECTOR_ELT(parts, at++, doubles(state->phi, arma));
    SET_VECTOR_ELT(parts, at++, doubles(state->theta, arma));
    SET_VECTOR_ELT(parts, at++, doubles(state->delta, lags));
    SET_VECTOR_ELT(parts, at++, doubles(state->mean, size));
    SET_VECTOR_ELT(parts, at++, doubles(state->covariance, size * size));
    SET_VECTOR_ELT(parts, at, model->warning ? Rf_mkString(model->warning) : R_NilValue);
    UNPROTECT(1);
    return parts;
}

static void free_model(void *model)
{
    arima_free(model);
}

SEXP auto_arima(SEXP y, SEXP period, SEXP regressors)
{
    const double *columns[ARIMA_MAX_REGRESSORS];
    const arima_data data = {
        .y = REAL(y),
        .length = (size_t)XLENGTH(y),
        .period = Rf_asInteger(period),
        .regressors = columns,
        .regressor_count = Rf_ncols(regressors),
    };
    if (data.regressor_count > ARIMA_MAX_REGRESSORS)
        Rf_error("'xreg' may have at most %d columns", ARIMA_MAX_REGRESSORS);
    for (int j = 0; j < data.regressor_count; j++)
        columns[j] = REAL(regressors) + j * XLENGTH(y);
    char reason[ARIMA_ERROR_SIZE];
    arima_model *model = arima_fit(&data, reason);
    return model ? R_ExecWithCleanup(model_parts, model, free_model, model) : Rf_mkString(reason);
}

SEXP box_cox_transform(SEXP y, SEXP period, SEXP lambda)
{
    double power = Rf_asReal(lambda);
    if (ISNAN(power))
        power = box_cox_choose(REAL(y), LENGTH(y), Rf_asInteger(period));
    SEXP values = PROTECT(Rf_duplicate(y));
    Rf_setAttrib(values, Rf_install("lambda"), PROTECT(Rf_ScalarReal(power)));
    struct error error;
    const bool ok = box_cox_series(REAL(values), LENGTH(y), power, &error);
    UNPROTECT(2);
    return ok ? values : Rf_mkString(error.text);
}
