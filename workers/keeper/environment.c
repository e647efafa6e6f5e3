#include "keeper/environment.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/launchers.h"
#include "config.h"
#include "guest/threads.h"

/* With these, a task that called MPI_Init would try to join the farm's job, and hang it. */
static void forget_launcher(void)
{
    char **kept = environ;
    for (char **entry = environ; *entry; entry++)
        if (!launchers_set(*entry))
            *kept++ = *entry;
    *kept = NULL;
}

/* What R's own front end, a shell script, would set. */
static void locate_r(void)
{
    setenv("R_HOME", BUILD_R_HOME, 1);
    setenv("R_SHARE_DIR", BUILD_R_SHARE_DIR, 1);
    setenv("R_INCLUDE_DIR", BUILD_R_INCLUDE_DIR, 1);
    setenv("R_DOC_DIR", BUILD_R_DOC_DIR, 1);
    struct buffer path = {0};
    const char *inherited = getenv("LD_LIBRARY_PATH");
    /* Its length must not be compiled in: conda shortens the path when it installs the program. */
    buffer_printf(&path, "%s", BUILD_R_LIBRARY_PATH);
    if (inherited && *inherited)
        buffer_printf(&path, "%s%s", path.size > 0 ? ":" : "", inherited);
    setenv("LD_LIBRARY_PATH", buffer_text(&path), 1);
    buffer_free(&path);
}

/* Scripts and cells are UTF-8, and batch jobs often run in the C locale, or name one that the node
 * lacks. C.UTF-8 differs from C only in knowing other characters. */
static void ensure_utf8(void)
{
    const bool known = setlocale(LC_CTYPE, "") != NULL;
    if (known && strcmp(nl_langinfo(CODESET), "UTF-8") == 0)
        return;
    const char *all = getenv("LC_ALL");
    setenv(!known || (all && *all) ? "LC_ALL" : "LC_CTYPE", "C.UTF-8", 1);
}

/* With a huge or unlimited stack R turns its check off, and runaway recursion segfaults. */
static void bound_stack(void)
{
    const rlim_t most = (rlim_t)512 << 20;
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur > most) {
        stack.rlim_cur = most;
        setrlimit(RLIMIT_STACK, &stack);
    }
}

void environment_prepare(unsigned threads)
{
    forget_launcher();
    locate_r();
    ensure_utf8();
    bound_stack();
    threads_limit(threads); /* OpenBLAS reads its limit as it loads, before main() */
}
