#include "base/home.h"

#include <dlfcn.h>
#include <libgen.h>
#include <link.h>
#include <stdlib.h>

static const char anchor;

/* NULL in a program. */
static const char *library_name(void)
{
    Dl_info info;
    struct link_map *map = NULL;
    dladdr1(&anchor, &info, (void **)&map, RTLD_DL_LINKMAP);
    return map && map->l_name[0] ? map->l_name : NULL;
}

struct path home_self(void)
{
    struct path path;
    const char *library = library_name();
    if (!realpath(library ? library : "/proc/self/exe", path.text))
        path.text[0] = '\0';
    return path;
}

struct path home_program(const char *name)
{
    struct path self = home_self();
    const char *folder = dirname(self.text);
    return path_join(path_join(folder, library_name() ? "rankfarm" : ".").text, name);
}
