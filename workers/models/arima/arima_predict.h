/* ARIMA as a forecast model. It allows gaps at the ends of the series too. */
#ifndef ARIMA_ARIMA_PREDICT_H
#define ARIMA_ARIMA_PREDICT_H

#include "models/prediction.h"

predictor arima_predict;

#endif
