/* R serialises a vector as a word of flags, its length, its items in large pieces, and any
 * attributes. The flags and the length are in the buffer when the first piece comes, and are then
 * replaced. An R that wrote its items one by one would only leave all vectors where they are. */

#include "wire/rvalue/parcel.h"

#include "base/file.h"

const struct parcel_class parcel_classes[] = {
    [PARCEL_LOGICAL] = {"shared_logical", LGLSXP, sizeof(int)},
    [PARCEL_INTEGER] = {"shared_integer", INTSXP, sizeof(int)},
    [PARCEL_DOUBLE] = {"shared_double", REALSXP, sizeof(double)},
    [PARCEL_COMPLEX] = {"shared_complex", CPLXSXP, sizeof(Rcomplex)},
    [PARCEL_RAW] = {"shared_raw", RAWSXP, 1},
};

/* In bytes. */
enum { LEAST_PIECE = 1024, LEAST_VECTOR = 8192, ALIGNMENT = 64 };

/* From the serialisation format. */
enum { FLAGS_TYPE = 0xff, HAS_ATTRIBUTES = 1 << 9, LONG_LENGTH = -1 };
enum { STORED_ALTREP = 238, STORED_NULL = 254, STORED_REFERENCE = 255 };

struct splitter {
    struct parcel *parcel;
    size_t words;  /* how many of the latest writes in a row were one word each */
    uint64_t left; /* bytes of the vector that is going to the segment */
    bool has_attributes;
};

static void put_words(struct buffer *bytes, const int *words, size_t count)
{
    buffer_add(bytes, words, count * sizeof *words);
}

static int word_from_end(const struct buffer *bytes, size_t place)
{
    int word;
    memcpy(&word, bytes->data + bytes->size - place * sizeof word, sizeof word);
    return word;
}

/* The names come first in the serialisation, so their references are known. */
static int reference_to_name(int index)
{
    return (index + 1) << 8 | STORED_REFERENCE;
}

static void put_stand_in(struct parcel *parcel, int flags, int number, uint64_t length)
{
    const int head = (flags & ~(FLAGS_TYPE | HAS_ATTRIBUTES)) | STORED_ALTREP;
    const int names[] = {LISTSXP, reference_to_name(number), LISTSXP,
                         reference_to_name(PARCEL_CLASSES)};
    const int type[] = {LISTSXP, INTSXP, 1, flags & FLAGS_TYPE, STORED_NULL};
    const double state[] = {(double)parcel->size, (double)length};
    put_words(&parcel->bytes, &head, 1);
    put_words(&parcel->bytes, names, 4);
    put_words(&parcel->bytes, type, 5);
    put_words(&parcel->bytes, (const int[]){REALSXP, 2}, 2);
    buffer_add(&parcel->bytes, state, sizeof state);
}

static void add_to_segment(struct parcel *parcel, struct bytes piece)
{
    if (parcel->fd < 0) {
        const struct hash hash = hash_bytes(piece, 0);
        parcel->id = hash_mix(parcel->id, hash.low, hash.high);
    } else if (!parcel->unwritten) {
        parcel->unwritten = !file_write_all(parcel->fd, piece);
    }
    parcel->size += piece.size;
}

/* PARCEL_CLASSES if there is none. */
static int class_for(int flags)
{
    int number = 0;
    while (number < PARCEL_CLASSES && (int)parcel_classes[number].type != (flags & FLAGS_TYPE))
        number++;
    return number;
}

/* Before a large piece that follows some words. It may also be the start of a long string. */
static void consider_vector(struct splitter *splitter)
{
    static const uint8_t padding[ALIGNMENT];
    struct parcel *parcel = splitter->parcel;
    struct buffer *bytes = &parcel->bytes;
    const bool is_long = splitter->words >= 4 && word_from_end(bytes, 3) == LONG_LENGTH &&
                         class_for(word_from_end(bytes, 4)) < PARCEL_CLASSES;
    const size_t head = is_long ? 4 : 2; /* a long length is a mark and two words */
    const int flags = word_from_end(bytes, head);
    const int number = class_for(flags);
    const uint64_t length =
        (is_long ? (uint64_t)word_from_end(bytes, 2) << 32 : 0) | (uint32_t)word_from_end(bytes, 1);
    if (number == PARCEL_CLASSES || length * parcel_classes[number].item_size < LEAST_VECTOR)
        return;
    add_to_segment(parcel, (struct bytes){padding, -parcel->size % ALIGNMENT});
    bytes->size -= head * sizeof flags;
    put_stand_in(parcel, flags, number, length);
    splitter->left = length * parcel_classes[number].item_size;
    splitter->has_attributes = flags & HAS_ATTRIBUTES;
}

static void write_bytes(R_outpstream_t stream, void *data, int size)
{
    struct splitter *splitter = stream->data;
    struct parcel *parcel = splitter->parcel;
    const struct bytes piece = {data, (size_t)size};
    if (size >= LEAST_PIECE && splitter->words >= 2 && parcel->splits && !parcel->bytes.failed)
        consider_vector(splitter);
    if (splitter->left == 0) {
        splitter->words = size == sizeof(int) ? splitter->words + 1 : 0;
        buffer_add_bytes(&parcel->bytes, piece);
        return;
    }
    if (piece.size > splitter->left)
        Rf_error("this R serialises vectors in a way that rankfarm does not know");
    add_to_segment(parcel, piece);
    splitter->words = 0;
    splitter->left -= piece.size;
    if (splitter->left == 0 && !splitter->has_attributes) /* an ALTREP object always has them */
        put_words(&parcel->bytes, (const int[]){STORED_NULL}, 1);
}

static void write_byte(R_outpstream_t stream, int byte)
{
    write_bytes(stream, &(uint8_t){(uint8_t)byte}, 1);
}

static SEXP name_reference(SEXP reference, SEXP handle)
{
    struct parcel *parcel = R_ExternalPtrAddr(handle);
    if (Rf_inherits(reference, PARCEL_MARKER))
        return Rf_getAttrib(reference, R_NameSymbol);
    parcel->has_references |= !Rf_inherits(reference, "srcfile");
    if (parcel->hook == R_NilValue)
        return R_NilValue;
    SEXP name = Rf_eval(PROTECT(Rf_lang2(parcel->hook, reference)), R_BaseEnv);
    UNPROTECT(1);
    return name;
}

void parcel_write(struct parcel *parcel, SEXP object)
{
    buffer_clear(&parcel->bytes);
    *parcel = (struct parcel){parcel->hook, parcel->splits, parcel->fd, .bytes = parcel->bytes};
    SEXP whole = PROTECT(Rf_allocVector(VECSXP, PARCEL_CLASSES + 2));
    for (int number = 0; number < PARCEL_CLASSES; number++)
        SET_VECTOR_ELT(whole, number, Rf_install(parcel_classes[number].name));
    SET_VECTOR_ELT(whole, PARCEL_CLASSES, Rf_install(PARCEL_PACKAGE));
    SET_VECTOR_ELT(whole, PARCEL_CLASSES + 1, object);
    SEXP handle = PROTECT(R_MakeExternalPtr(parcel, R_NilValue, R_NilValue));

    struct splitter splitter = {.parcel = parcel};
    struct R_outpstream_st stream;
    R_InitOutPStream(&stream, &splitter, R_pstream_binary_format, 3, write_byte, write_bytes,
                     name_reference, handle);
    R_Serialize(whole, &stream);
    SET_VECTOR_ELT(whole, PARCEL_CLASSES + 1, R_NilValue); /* or R would count it as shared */
    UNPROTECT(2);
    if (parcel->bytes.failed)
        Rf_error("not enough memory to pack a value");
}
