#include "auto_arima.h"

#include "models/arima/arima.h"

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
    for (int i = 0; i < n; i++)
        memcpy(REAL(matrix) + i * n, model->covariance[i], (size_t)n * sizeof(double));
    return matrix;
}

static SEXP model_parts(void *data)
{
    const arima_model *model = data;
    const arima_state *state = &model->state;
    const size_t arma = (size_t)state->arma, lags = (size_t)state->lags, size = arma + lags;
    const char *names[] = {"coef", "sigma2", "var.coef", "loglik",    "aic",  "aicc",
                           "bic",  "arma",   "nobs",     "residuals", "flat", "converged",
                           "phi",  "theta",  "delta",    "a",         "P",    ""};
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
    SET_VECTOR_ELT(parts, at++, doubles(state->phi, arma));
    SET_VECTOR_ELT(parts, at++, doubles(state->theta, arma));
    SET_VECTOR_ELT(parts, at++, doubles(state->delta, lags));
    SET_VECTOR_ELT(parts, at++, doubles(state->mean, size));
    SET_VECTOR_ELT(parts, at, doubles(state->covariance, size * size));
    UNPROTECT(1);
    return parts;
}

static void free_model(void *model)
{
    arima_free(model);
}

SEXP auto_arima(SEXP y, SEXP period)
{
    char reason[ARIMA_ERROR_SIZE];
    arima_model *model = arima_fit(REAL(y), (size_t)XLENGTH(y), Rf_asInteger(period), reason);
    return model ? R_ExecWithCleanup(model_parts, model, free_model, model) : Rf_mkString(reason);
}
