#ifndef LAUNCH_VARIABLES_H
#define LAUNCH_VARIABLES_H

#include <string.h>

/* Chooses the variables that ranks on other hosts do not get from the host that starts them: they
 * describe a host or a session, or MPI sets them itself. For regcomp and for grep -E. */
#define VARIABLES_OF_A_HOST                                                                        \
    "^(_|DISPLAY|HOST|HOSTNAME|TMP|TMPDIR)$|^(BASH|LSB|OMPI|PBS|PMIX?|SGE|SLURMD?|SSH|XDG)_"

/* Open MPI's list of the others, with semicolons between them. */
#define VARIABLES_TO_PASS "OMPI_MCA_mca_base_env_list"

/* `environment` holds "NAME=value" texts and ends with NULL. "" if the variable is not set. */
static inline const char *variables_find(const char *const *environment, const char *name)
{
    const size_t length = strlen(name);
    for (; *environment; environment++)
        if (strncmp(*environment, name, length) == 0 && (*environment)[length] == '=')
            return *environment + length + 1;
    return "";
}

#endif
