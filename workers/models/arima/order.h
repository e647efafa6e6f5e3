/* Sizes that follow from a model's order. */
#ifndef ARIMA_ORDER_H
#define ARIMA_ORDER_H

#include "models/arima/fitted.h"
#include "models/numeric/elementary.h"

/* stats::arima refuses a longer ARMA state, so auto.arima never chooses such a model. */
enum { ARIMA_MAX_STATE = 350 };

static inline int arima_arma_count(const arima_order *order)
{
    return order->p + order->q + order->sp + order->sq;
}

static inline int arima_coefficient_count(const arima_order *order)
{
    return arima_arma_count(order) + order->constant + order->regressors;
}

static inline int arima_ar_degree(const arima_order *order)
{
    return order->p + order->period * order->sp;
}

static inline int arima_ma_degree(const arima_order *order)
{
    return order->q + order->period * order->sq;
}

static inline int arima_state_size(const arima_order *order)
{
    return int_max(arima_ar_degree(order), arima_ma_degree(order) + 1);
}

#endif
