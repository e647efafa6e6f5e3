/* Sizes that follow from a model's order. */
#ifndef ARIMA_ORDER_H
#define ARIMA_ORDER_H

#include "models/arima/fitted.h"

/* stats::arima refuses a longer ARMA state, so auto.arima never chooses such a model. */
enum { ARIMA_MAX_STATE = 350 };

static inline int arima_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int arima_max(int a, int b)
{
    return a > b ? a : b;
}

static inline int arima_coefficient_count(const arima_order *order)
{
    return order->p + order->q + order->sp + order->sq + order->constant;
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
    return arima_max(arima_ar_degree(order), arima_ma_degree(order) + 1);
}

#endif
