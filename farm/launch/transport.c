#include "launch/transport.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/convert.h"
#include "launch/policy.h"

bool transport_apply(const char *mode, struct transport_choice *choice, struct error *error)
{
    static const char *const names[] = {
        [POLICY_AUTO] = "auto", [POLICY_TCP] = "tcp", [POLICY_SHM] = "shm", [POLICY_SITE] = "site"};
    enum policy_mode chosen = POLICY_AUTO;
    while (strcmp(mode, names[chosen]) != 0)
        if (chosen++ == POLICY_SITE)
            return error_set(error, "the transport is auto, tcp, shm or site, not \"%s\"", mode);

    const char *const *environment = (const char *const *)environ;
    const struct fabric fabric =
        policy_needs_probe(chosen, environment) ? fabric_probe() : fabric_glance();
    const struct policy policy = policy_choose(chosen, &fabric, environment);
    for (size_t i = 0; i < policy.count; i++)
        if (setenv(policy.variables[i].name, policy.variables[i].value, 1) != 0)
            return error_memory(error);
    *choice = policy.choice;
    return true;
}

bool rankfarm_transport_apply(const char *mode, rankfarm_error *note)
{
    struct transport_choice choice;
    struct error error;
    const bool ok = transport_apply(mode ? mode : "auto", &choice, &error);
    if (ok)
        error_set(&error, "%s", choice.warning);
    error_out(&error, note);
    return ok;
}
