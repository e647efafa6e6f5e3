#include "launch/policy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "launch/variables.h"

#define SAY(text, ...) snprintf(text, sizeof(text), __VA_ARGS__)

/* The user's own list of transports, by whichever name; `name` is NULL if there is none. */
static struct policy_variable find_own(const char *const *environment)
{
    static const char *const names[] = {"UCX_TLS", "MPI_UCX_TLS", "FI_MLX_TLS", "FI_UCX_TLS"};
    struct policy_variable own = {0};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = variables_find(environment, names[i]);
        if (*value && (!own.name || (!policy_admits_ud(own.value) && policy_admits_ud(value))))
            own = (struct policy_variable){names[i], value};
    }
    return own;
}

static bool lists(const char *list, const char *word)
{
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
    }
    return false;
}

bool policy_admits_ud(const char *transports)
{
    if (*transports == '^') {
        /* A transport that is only excluded still serves to connect the others. */
        const char *excluded = transports + 1;
        return !(lists(excluded, "ud:aux") && (lists(excluded, "ud") || lists(excluded, "ib")));
    }
    /* These aliases bring UD with them; rc_verbs, rc_mlx5 and dc_mlx5 are no aliases. */
    static const char *const aliases[] = {"all", "ib", "rc", "rc_v", "rc_x", "dc", "dc_x"};
    for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++)
        if (lists(transports, aliases[i]))
            return true;
    for (const char *at = transports; (at = strstr(at, "ud")); at++)
        if (at == transports || at[-1] == ',' || at[-1] == '\\')
            return true;
    return false;
}

bool policy_needs_probe(enum policy_mode mode, const char *const *environment)
{
    return mode == POLICY_AUTO && !find_own(environment).name;
}

static void set(struct policy *policy, const char *name, const char *value)
{
    policy->variables[policy->count++] = (struct policy_variable){name, value};
    if (strcmp(name, "UCX_TLS") == 0)
        SAY(policy->choice.setting, "%s", value);
}

/* Open MPI turns UCX down when it offers no RDMA, and aborts if UCX was the only layer allowed or
 * if another host took it. */
static void keep_open_mpi_on_ucx(struct policy *policy)
{
    set(policy, "OMPI_MCA_pml_ucx_tls", "any");
    set(policy, "OMPI_MCA_pml_ucx_devices", "any");
}

/* Any layer beneath this MPI may be the one in use, so each is told. */
static void confine(struct policy *policy, bool tcp, const struct fabric *fabric,
                    const char *const *environment)
{
    const char *shared = fabric->open_mpi < 5 ? "vader,self" : "sm,self";
    if (!fabric->open_mpi) {
        set(policy, "I_MPI_FABRICS", tcp ? "ofi" : "shm");
        if (tcp) {
            set(policy, "FI_PROVIDER", "tcp");
            set(policy, "MPIR_CVAR_NOLOCAL", "1"); /* MPICH has shared memory of its own */
        }
    } else if (strcmp(variables_find(environment, "OMPI_MCA_pml"), "ucx") == 0) {
        keep_open_mpi_on_ucx(policy);
    } else {
        set(policy, "OMPI_MCA_pml", "ob1");
        set(policy, "OMPI_MCA_btl", tcp ? "tcp,self" : shared);
    }
}

/* Before 1.16, RC connects only through UD. */
static bool connects_rc_over_tcp(const char *version)
{
    char *rest;
    const long major = strtol(version, &rest, 10);
    return major > 1 || (*rest == '.' && strtol(rest + 1, NULL, 10) >= 16);
}

/* Every list keeps tcp where there is any, so hosts that choose differently reach each other. */
static void avoid_ud(struct policy *policy, const struct fabric *fabric)
{
    struct transport_choice *choice = &policy->choice;
    const bool tcp = fabric->offers & OFFERS_TCP;
    const bool dc = fabric->offers & OFFERS_DC;
    if (!tcp && !dc) {
        SAY(choice->reason, "UCX may use no IP interface, so it cannot do without UD");
        if (fabric->carries)
            SAY(choice->warning,
                "UCX will open UD endpoints, because it may use no IP interface to connect without "
                "them. Add one to UCX_NET_DEVICES, or accept UD with --transport site");
    } else if (connects_rc_over_tcp(fabric->ucx)) {
        set(policy, "UCX_TLS", "^ud,ud:aux");
        SAY(choice->reason, "UCX 1.16 and later keep RDMA without UD");
    } else if (dc) {
        set(policy, "UCX_TLS", tcp ? "dc_mlx5,tcp,sm,self" : "dc_mlx5,sm,self");
        SAY(choice->reason, "before UCX 1.16 RC needs UD, but DC does not");
    } else {
        set(policy, "UCX_TLS", "tcp,sm,self");
        SAY(choice->reason, "before UCX 1.16 RC needs UD, and there is no DC");
        if (fabric->carries && fabric->open_mpi)
            keep_open_mpi_on_ucx(policy);
        if (fabric->carries)
            SAY(choice->warning,
                "RDMA is off, and hosts talk over TCP: UCX %s cannot use this device without UD "
                "endpoints. UCX 1.16 or later can; --transport site accepts UD",
                fabric->ucx);
    }
}

static void choose_unprompted(struct policy *policy, const struct fabric *fabric)
{
    struct transport_choice *choice = &policy->choice;
    if (!fabric->verbs) {
        SAY(choice->reason, "there is no RDMA device, so there is no UD");
    } else if (fabric->unanswered) {
        SAY(choice->reason, "UCX did not say which transports it has");
        SAY(choice->warning, "UCX did not say which transports it has, so it may open UD "
                             "endpoints. Check it with ucx_info -d, or use --transport tcp");
    } else if (!fabric->ucx[0]) {
        SAY(choice->reason, "this MPI loads no UCX");
    } else if (!(fabric->offers & OFFERS_UD)) {
        SAY(choice->reason, "UCX has no UD transport here");
    } else {
        avoid_ud(policy, fabric);
    }
}

struct policy policy_choose(enum policy_mode mode, const struct fabric *fabric,
                            const char *const *environment)
{
    struct policy policy = {0};
    struct transport_choice *choice = &policy.choice;
    SAY(choice->ucx, "%s", fabric->ucx);
    SAY(choice->setting, "%s", variables_find(environment, "UCX_TLS"));
    struct policy_variable own = find_own(environment);
    if (!own.name && fabric->configured[0]) {
        own = (struct policy_variable){"ucx.conf's UCX_TLS", fabric->configured};
        SAY(choice->setting, "%s", own.value);
    }
    const bool confined = mode == POLICY_TCP || mode == POLICY_SHM;
    if (confined)
        confine(&policy, mode == POLICY_TCP, fabric, environment);

    if (mode == POLICY_SITE) {
        SAY(choice->reason, "--transport site changes nothing");
    } else if (own.name) {
        SAY(choice->reason, "%s was set already", own.name);
        if (policy_admits_ud(own.value))
            SAY(choice->warning,
                "%s=%.200s lets UCX open UD endpoints. Unset it to run without them, or accept "
                "them with --transport site",
                own.name, own.value);
    } else if (confined) {
        set(&policy, "UCX_TLS", mode == POLICY_TCP ? "tcp,self" : "sm,self");
        SAY(choice->reason, "--transport %s", mode == POLICY_TCP ? "tcp" : "shm");
    } else {
        choose_unprompted(&policy, fabric);
    }
    return policy;
}
