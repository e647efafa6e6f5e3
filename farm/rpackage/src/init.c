#include <R_ext/Rdynload.h>
#include <Rinternals.h>

static const R_CallMethodDef calls[] = {
    {NULL, NULL, 0},
};

void R_init_rankfarm(DllInfo *library)
{
    R_registerRoutines(library, NULL, calls, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
