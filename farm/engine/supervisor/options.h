#ifndef SUPERVISOR_OPTIONS_H
#define SUPERVISOR_OPTIONS_H

#include "wire/channel.h"

struct supervisor_options {
    const char *program; /* one of rankfarm's own; NULL for the R interpreter */
    unsigned threads;
    enum attachment attachment;
};

#endif
