#include "auto_arima.h"

#include <R_ext/Rdynload.h>
#include <Rinternals.h>

static const R_CallMethodDef calls[] = {
    {"auto_arima", (DL_FUNC)(void (*)(void))auto_arima, 2},
    {NULL, NULL, 0},
};

void R_init_rankfarm(DllInfo *library)
{
    R_registerRoutines(library, NULL, calls, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
