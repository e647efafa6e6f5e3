#include "r/turn.h"

static struct guest *guest;

void turn_start(struct guest *the_guest)
{
    guest = the_guest;
}

SEXP turn_await(SEXP key)
{
    struct hash hash = {0};
    for (R_xlen_t i = 0; i < XLENGTH(key); i++)
        hash = hash_mix(hash, hash_short(bytes_of(CHAR(STRING_ELT(key, i))), 0), 0);
    const struct bytes body = {(const uint8_t *)&hash, sizeof hash};
    return Rf_ScalarLogical(guest_ask(guest, TOPIC_TURN, body).size > 0);
}

SEXP turn_end(SEXP succeeded)
{
    const uint8_t byte = Rf_asLogical(succeeded) == TRUE;
    guest_tell(guest, TOPIC_TURN_OVER, (struct bytes){&byte, 1});
    return R_NilValue;
}
