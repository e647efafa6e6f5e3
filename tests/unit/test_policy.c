#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/buffer.h"
#include "launch/transport.h"

enum { TCP = OFFERS_TCP, UD = OFFERS_UD, DC = OFFERS_DC };

#define MPICH(version, offered)                                                                    \
    {                                                                                              \
        .verbs = true, .ucx = {version}, .offers = (offered), .carries = true                      \
    }
#define OPEN_MPI(version, offered, used)                                                           \
    {                                                                                              \
        .open_mpi = 4, .verbs = true, .ucx = {version}, .offers = (offered), .carries = (used)     \
    }
#define ANY "OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any "

/* clang-format off */
static const struct row {
    enum policy_mode mode;
    struct fabric fabric;
    const char *environment[3];
    const char *sets;
    const char *warns;
} rows[] = {
    {POLICY_AUTO, {.ucx = "1.13.1"}, {NULL}, "", NULL},
    {POLICY_AUTO, {.verbs = true}, {NULL}, "", NULL},
    {POLICY_AUTO, {.verbs = true, .unanswered = true}, {NULL}, "", "did not say"},
    {POLICY_AUTO, MPICH("1.13.1", TCP), {NULL}, "", NULL},
    {POLICY_AUTO, MPICH("1.9.0", TCP | UD), {NULL}, "UCX_TLS=tcp,sm,self ", "RDMA is off"},
    {POLICY_AUTO, MPICH("1.15.0", TCP | UD), {NULL}, "UCX_TLS=tcp,sm,self ", "RDMA is off"},
    {POLICY_AUTO, MPICH("1.15.0", TCP | UD | DC), {NULL}, "UCX_TLS=dc_mlx5,tcp,sm,self ", NULL},
    {POLICY_AUTO, MPICH("1.15.0", UD | DC), {NULL}, "UCX_TLS=dc_mlx5,sm,self ", NULL},
    {POLICY_AUTO, MPICH("1.16.0", TCP | UD), {NULL}, "UCX_TLS=^ud,ud:aux ", NULL},
    {POLICY_AUTO, MPICH("1.22.0", UD | DC), {NULL}, "UCX_TLS=^ud,ud:aux ", NULL},
    {POLICY_AUTO, MPICH("2.0.0", TCP | UD), {"UCX_TLS="}, "UCX_TLS=^ud,ud:aux ", NULL},
    {POLICY_AUTO, MPICH("1.22.0", UD), {NULL}, "", "UCX_NET_DEVICES"},
    {POLICY_AUTO, OPEN_MPI("1.13.1", TCP | UD, true), {NULL}, "UCX_TLS=tcp,sm,self " ANY, "RDMA"},
    /* Omni-Path: UCX sees the device, but MPI drives it through PSM2. */
    {POLICY_AUTO, OPEN_MPI("1.13.1", TCP | UD, false), {NULL}, "UCX_TLS=tcp,sm,self ", NULL},

    {POLICY_AUTO, MPICH("1.22.0", TCP | UD), {"UCX_TLS=tcp,self"}, "", NULL},
    {POLICY_AUTO, MPICH("1.22.0", TCP | UD), {"UCX_TLS=^ud"}, "", "UCX_TLS=^ud lets"},
    {POLICY_AUTO, MPICH("1.22.0", TCP | UD), {"MPI_UCX_TLS=tcp"}, "", NULL},
    {POLICY_AUTO, MPICH("1.22.0", TCP | UD), {"UCX_TLS=tcp", "FI_MLX_TLS=rc"}, "", "FI_MLX_TLS=rc"},
    {POLICY_AUTO, MPICH("1.22.0", TCP | UD), {"UCX_TLS_X=tcp"}, "UCX_TLS=^ud,ud:aux ", NULL},
    {POLICY_AUTO, {.verbs = true, .ucx = "1.22.0", .configured = "rc,sm", .offers = TCP | UD}, {NULL},
     "", "ucx.conf's UCX_TLS=rc,sm lets"},
    {POLICY_AUTO, {.configured = "rc"}, {"UCX_TLS=tcp"}, "", NULL},
    {POLICY_SHM, {.configured = "tcp,self"}, {NULL}, "I_MPI_FABRICS=shm ", NULL},
    {POLICY_SITE, MPICH("1.22.0", TCP | UD), {"UCX_TLS=ud"}, "", NULL},
    {POLICY_SITE, MPICH("1.13.1", TCP | UD), {NULL}, "", NULL},

    {POLICY_TCP, {0}, {NULL},
     "I_MPI_FABRICS=ofi FI_PROVIDER=tcp MPIR_CVAR_NOLOCAL=1 UCX_TLS=tcp,self ", NULL},
    {POLICY_SHM, {0}, {NULL}, "I_MPI_FABRICS=shm UCX_TLS=sm,self ", NULL},
    {POLICY_SHM, {0}, {"UCX_TLS=all"}, "I_MPI_FABRICS=shm ", "UCX_TLS=all lets"},
    {POLICY_TCP, {.open_mpi = 4}, {NULL},
     "OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self UCX_TLS=tcp,self ", NULL},
    {POLICY_TCP, {.open_mpi = 4}, {"OMPI_MCA_pml=ucx"}, ANY "UCX_TLS=tcp,self ", NULL},
    {POLICY_SHM, {.open_mpi = 4}, {NULL},
     "OMPI_MCA_pml=ob1 OMPI_MCA_btl=vader,self UCX_TLS=sm,self ", NULL},
    {POLICY_SHM, {.open_mpi = 5}, {NULL},
     "OMPI_MCA_pml=ob1 OMPI_MCA_btl=sm,self UCX_TLS=sm,self ", NULL},
};
/* clang-format on */

static void test_table(void **state)
{
    (void)state;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const struct row *row = &rows[i];
        const struct policy policy = policy_choose(row->mode, &row->fabric, row->environment);
        struct buffer sets = {0};
        for (size_t j = 0; j < policy.count; j++)
            buffer_printf(&sets, "%s=%s ", policy.variables[j].name, policy.variables[j].value);
        const char *warning = policy.choice.warning;
        if (strcmp(buffer_text(&sets), row->sets) != 0 ||
            (row->warns ? !strstr(warning, row->warns) : *warning != '\0'))
            fail_msg("row %zu sets \"%s\" and warns \"%s\"", i + 1, buffer_text(&sets), warning);
        assert_true(policy.choice.reason[0]);
        buffer_free(&sets);
    }
}

static void test_which_lists_admit_ud(void **state)
{
    (void)state;
    static const char *const admitting[] = {
        "all",     "ud",         "rc,sm,self", "sm,ud_x", "ib", "^ud", "^ib", "rc_verbs,ud:aux",
        "^ud:aux", "\\ud_verbs", "self,rc_x"};
    static const char *const safe[] = {"tcp,self",   "^ud,ud:aux",   "^ud:aux,cma,ud",
                                       "^ib,ud:aux", "cuda_copy,sm", "rc_verbs,tcp",
                                       "dc_mlx5,sm"};
    for (size_t i = 0; i < sizeof admitting / sizeof *admitting; i++)
        if (!policy_admits_ud(admitting[i]))
            fail_msg("%s admits UD", admitting[i]);
    for (size_t i = 0; i < sizeof safe / sizeof *safe; i++)
        if (policy_admits_ud(safe[i]))
            fail_msg("%s admits no UD", safe[i]);
}

static void test_apply_sets_the_environment(void **state)
{
    (void)state;
    struct transport_choice choice;
    struct error error;
    unsetenv("UCX_TLS");
    assert_false(transport_apply("udp", &choice, &error));
    assert_non_null(strstr(error.text, "\"udp\""));
    assert_true(transport_apply("site", &choice, &error));
    assert_null(getenv("UCX_TLS"));
    assert_true(transport_apply("tcp", &choice, &error));
    assert_string_equal(choice.setting, "tcp,self");
    assert_string_equal(getenv("UCX_TLS"), "tcp,self");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_table),
        cmocka_unit_test(test_which_lists_admit_ud),
        cmocka_unit_test(test_apply_sets_the_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
