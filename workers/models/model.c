/* What is done around every model. */
#include "models/model.h"

#include <stdlib.h>
#include <string.h>

bool model_run(const struct model *model, const struct model_input *input,
               struct model_output *output, struct error *error)
{
    if (input->regressor_count && !model->takes_regressors)
        return error_set(error, "the model %s takes no regressors", model->name);
    if (input->transform != MODEL_UNTRANSFORMED)
        return error_set(error, "the model %s takes no transformation", model->name);
    struct model_fit *fit = model->fit(input, error);
    if (!fit)
        return false;
    const bool ok = model->forecast(fit, input, output->columns);
    memcpy(output->text, fit->text, sizeof output->text);
    free(fit);
    if (!ok)
        return error_memory(error);
    for (size_t i = 0; input->limited && i < (1 + 2 * input->level_count) * input->horizon; i++)
        if (output->columns[i] < input->minimum)
            output->columns[i] = input->minimum;
    return true;
}
