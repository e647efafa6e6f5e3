#ifndef RVALUE_PARCEL_H
#define RVALUE_PARCEL_H

/* A parcel is an R object in two parts: the items of its large atomic vectors, one after another in
 * a segment (base/segment.h), and R's serialisation of the rest.
 *
 * In the serialisation, each such vector stands as an ALTREP object of one of the classes below,
 * whose state is the items' offset and count as two doubles. So R itself finds the vectors, be they
 * in lists, attributes, closures or environments, and an interpreter that has those classes gets
 * vectors that point into the segment. The format is in "R Internals", 1.8. What is serialised is a
 * list of the classes' names, the package's name and the object.
 *
 * An environment of the class PARCEL_MARKER is written as a persistent name, its attribute `name`.
 */

#include "base/hash.h"
#include "wire/rvalue/rvalue.h"

#define PARCEL_PACKAGE "rankfarm"
#define PARCEL_MARKER "rankfarm_export"

enum parcel_class_number {
    PARCEL_LOGICAL,
    PARCEL_INTEGER,
    PARCEL_DOUBLE,
    PARCEL_COMPLEX,
    PARCEL_RAW,
    PARCEL_CLASSES
};

struct parcel_class {
    const char *name;
    SEXPTYPE type;
    size_t item_size;
};

extern const struct parcel_class parcel_classes[PARCEL_CLASSES];

struct parcel {
    /* Set by the caller. */
    SEXP hook;   /* as serialize()'s `refhook` */
    bool splits; /* or else all vectors stay in the serialisation */
    int fd;      /* where the segment is written, or -1 to learn only its id and size */

    struct buffer bytes; /* the caller frees it, also after an R error */
    struct hash id;
    uint64_t size;
    bool unwritten;      /* a write to `fd` failed */
    bool has_references; /* to environments or pointers, whose content can change in place */
};

/* Replaces what the parcel held. */
void parcel_write(struct parcel *parcel, SEXP object);

#endif
