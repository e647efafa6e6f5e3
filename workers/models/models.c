/* The list of models. */
#include "models/model.h"

#include <string.h>

extern const struct model model_arima;

static const struct model *const models[] = {&model_arima};

const struct model *model_at(size_t index)
{
    return index < sizeof models / sizeof(const struct model *) ? models[index] : NULL;
}

const struct model *model_find(const char *name)
{
    size_t i = 0;
    while (model_at(i) && strcmp(model_at(i)->name, name) != 0)
        i++;
    return model_at(i);
}
