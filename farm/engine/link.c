/* A message is a head, which has room for a small body. A larger body follows in pieces, since
 * MPI counts in ints, and stays with its sender until the receiver has memory to spare. */

#include "engine/link.h"

#include <stdlib.h>

enum { TAG_HEAD = 1, TAG_PIECE = 2 };
enum { INLINE_SIZE = 3968, PIECE_SIZE = 256 << 20, STREAM_SIZE = 64 << 10 };
enum { ARRIVING_BYTES = 16 << 20, ARRIVING_MESSAGES = 64 };

#define KIND_PING UINT32_MAX

struct head {
    uint64_t kind;
    uint64_t number;
    uint64_t size;
};

struct transfer {
    struct transfer *next;
    struct message message;
    size_t size;
    bool begun;
    int request_count;
    uint8_t *packet; /* the head and any small body, after the requests */
    MPI_Request requests[];
};

struct link {
    MPI_Comm communicator;
    int rank;
    int size;
    struct transfer *outgoing;
    size_t unsent;
    size_t unsent_bytes;
    struct transfer *incoming; /* in order of arrival */
    struct transfer **incoming_end;
    size_t arriving;
    size_t arriving_count;
    size_t streams;
    uint64_t *heard;
    uint64_t *blocked; /* the sweep in which an earlier message of that rank was not whole */
    uint64_t sweep;
    MPI_Request listening;
    MPI_Request ping;
    struct head ping_head;
    uint8_t packet[sizeof(struct head) + INLINE_SIZE];
    char failure[MPI_MAX_ERROR_STRING];
    int failed_rank;
};

static bool check(struct link *link, int code, int rank)
{
    int size;
    if (code != MPI_SUCCESS && !link->failure[0]) {
        MPI_Error_string(code, link->failure, &size);
        link->failure[strcspn(link->failure, "\n")] = '\0';
        link->failed_rank = rank;
    }
    return !link->failure[0];
}

/* Whether a head is being received. A standing receive from any source would be simpler, but
 * between hosts MPICH 5.0 over UCX never completes some of those. */
static bool listen_for_head(struct link *link)
{
    /* Twice, since Open MPI's probe makes progress only after it has looked. */
    for (int tries = 2; tries > 0 && link->listening == MPI_REQUEST_NULL; tries--) {
        int waiting = 0;
        MPI_Status status;
        check(link, MPI_Iprobe(MPI_ANY_SOURCE, TAG_HEAD, link->communicator, &waiting, &status),
              -1);
        if (waiting)
            check(link,
                  MPI_Irecv(link->packet, sizeof link->packet, MPI_BYTE, status.MPI_SOURCE,
                            TAG_HEAD, link->communicator, &link->listening),
                  status.MPI_SOURCE);
    }
    return link->listening != MPI_REQUEST_NULL;
}

struct link *link_open(MPI_Comm communicator, struct error *error)
{
    MPI_Comm own;
    if (MPI_Comm_dup(communicator, &own) != MPI_SUCCESS)
        return error_set(error, "MPI cannot duplicate the communicator"), NULL;
    MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
    int size;
    MPI_Comm_size(own, &size);
    struct link *link = calloc(1, sizeof *link);
    uint64_t *counters = calloc(2 * (size_t)size, sizeof *counters);
    if (!link || !counters) {
        free(link);
        free(counters);
        MPI_Comm_free(&own);
        return error_memory(error), NULL;
    }
    *link = (struct link){.communicator = own,
                          .size = size,
                          .incoming_end = &link->incoming,
                          .heard = counters,
                          .blocked = counters + size,
                          .listening = MPI_REQUEST_NULL,
                          .ping = MPI_REQUEST_NULL,
                          .ping_head = {KIND_PING, 0, 0}};
    MPI_Comm_rank(own, &link->rank);
    return link;
}

static struct transfer *new_transfer(struct link *link, size_t size, size_t packet_size)
{
    const size_t requests = 2 + size / PIECE_SIZE;
    struct transfer *transfer =
        link->failure[0] ? NULL
                         : malloc(sizeof *transfer + requests * sizeof(MPI_Request) + packet_size);
    if (!transfer)
        return check(link, MPI_ERR_NO_MEM, -1), NULL;
    *transfer = (struct transfer){.size = size};
    transfer->packet = (uint8_t *)(transfer->requests + requests);
    return transfer;
}

static void free_transfer(struct transfer *transfer)
{
    buffer_free(&transfer->message.body);
    free(transfer);
}

static int piece_size(size_t size, size_t at)
{
    return size - at < PIECE_SIZE ? (int)(size - at) : PIECE_SIZE;
}

static void post(struct link *link, struct message *message, struct bytes body)
{
    const size_t inlined = body.size <= INLINE_SIZE ? body.size : 0;
    const struct head head = {message->kind, message->number, body.size};
    if (message->body.failed)
        check(link, MPI_ERR_NO_MEM, -1);
    struct transfer *transfer = new_transfer(link, body.size, sizeof head + inlined);
    if (!transfer) {
        buffer_free(&message->body);
        return;
    }
    transfer->message = *message;
    message->body = (struct buffer){0};
    memcpy(transfer->packet, &head, sizeof head);
    if (inlined > 0)
        memcpy(transfer->packet + sizeof head, body.data, inlined);

    const int rank = message->rank;
    check(link,
          MPI_Isend(transfer->packet, (int)(sizeof head + inlined), MPI_BYTE, rank, TAG_HEAD,
                    link->communicator, &transfer->requests[transfer->request_count++]),
          rank);
    for (size_t at = inlined; at < body.size; at += PIECE_SIZE)
        check(link,
              MPI_Isend(body.data + at, piece_size(body.size, at), MPI_BYTE, rank, TAG_PIECE,
                        link->communicator, &transfer->requests[transfer->request_count++]),
              rank);
    transfer->next = link->outgoing;
    link->outgoing = transfer;
    link->unsent++;
    link->unsent_bytes += transfer->message.body.size;
    link->streams += body.size > STREAM_SIZE;
}

void link_send(struct link *link, struct message *message)
{
    post(link, message, buffer_bytes(&message->body));
}

void link_lend(struct link *link, int rank, uint32_t kind, uint64_t number, struct bytes body)
{
    post(link, &(struct message){rank, kind, number, {0}}, body);
}

static bool is_done(struct link *link, MPI_Request *request, int rank)
{
    int done = 0;
    return !link->failure[0] && check(link, MPI_Test(request, &done, MPI_STATUS_IGNORE), rank) &&
           done;
}

/* A synchronous send completes only when the other rank has received it. */
bool link_ping(struct link *link, int rank)
{
    if (!is_done(link, &link->ping, rank))
        return true;
    check(link,
          MPI_Issend(&link->ping_head, sizeof link->ping_head, MPI_BYTE, rank, TAG_HEAD,
                     link->communicator, &link->ping),
          rank);
    return false;
}

static bool is_complete(struct link *link, struct transfer *transfer)
{
    while (transfer->request_count > 0 &&
           is_done(link, &transfer->requests[transfer->request_count - 1], transfer->message.rank))
        transfer->request_count--;
    return transfer->request_count == 0;
}

static void retire_sent(struct link *link)
{
    for (struct transfer **at = &link->outgoing; *at;) {
        struct transfer *transfer = *at;
        if (!is_complete(link, transfer)) {
            at = &transfer->next;
            continue;
        }
        *at = transfer->next;
        link->unsent--;
        link->unsent_bytes -= transfer->message.body.size;
        link->streams -= transfer->size > STREAM_SIZE;
        free_transfer(transfer);
    }
}

/* False if no head was waiting. */
static bool accept_head(struct link *link)
{
    int done = 0;
    MPI_Status status;
    if (link->failure[0] || !listen_for_head(link) ||
        !check(link, MPI_Test(&link->listening, &done, &status), -1) || !done)
        return false;
    struct head head;
    memcpy(&head, link->packet, sizeof head);
    link->heard[status.MPI_SOURCE]++;
    struct transfer *transfer = head.kind == KIND_PING ? NULL : new_transfer(link, head.size, 0);
    if (transfer) {
        transfer->message =
            (struct message){status.MPI_SOURCE, (uint32_t)head.kind, head.number, {0}};
        transfer->begun = head.size <= INLINE_SIZE;
        if (transfer->begun)
            buffer_add(&transfer->message.body, link->packet + sizeof head, head.size);
        *link->incoming_end = transfer;
        link->incoming_end = &transfer->next;
    }
    return true;
}

static bool let_in(struct link *link, struct transfer *transfer, size_t elsewhere)
{
    struct buffer *body = &transfer->message.body;
    const bool alone = link->arriving == 0 && elsewhere < ARRIVING_BYTES;
    if (link->arriving_count == ARRIVING_MESSAGES ||
        (!alone && link->arriving + transfer->size > ARRIVING_BYTES))
        return false;
    if (!buffer_reserve(body, transfer->size))
        return check(link, MPI_ERR_NO_MEM, -1);
    body->size = transfer->size;
    for (size_t at = 0; at < body->size; at += PIECE_SIZE)
        check(link,
              MPI_Irecv(body->data + at, piece_size(body->size, at), MPI_BYTE,
                        transfer->message.rank, TAG_PIECE, link->communicator,
                        &transfer->requests[transfer->request_count++]),
              transfer->message.rank);
    link->arriving += transfer->size;
    link->arriving_count++;
    link->streams += transfer->size > STREAM_SIZE;
    return transfer->begun = true;
}

static bool deliver(struct link *link, size_t elsewhere, struct message *message)
{
    bool admitting = true; /* in order, so that small messages cannot starve a large one */
    link->sweep++;
    for (struct transfer **at = &link->incoming; *at; at = &(*at)->next) {
        struct transfer *transfer = *at;
        uint64_t *blocked = &link->blocked[transfer->message.rank];
        if (!transfer->begun && admitting)
            admitting = let_in(link, transfer, elsewhere);
        if (*blocked == link->sweep || !transfer->begun || !is_complete(link, transfer)) {
            *blocked = link->sweep;
            continue;
        }
        if (transfer->size > INLINE_SIZE) {
            link->arriving -= transfer->size;
            link->arriving_count--;
            link->streams -= transfer->size > STREAM_SIZE;
        }
        if (!(*at = transfer->next))
            link->incoming_end = at;
        *message = transfer->message;
        free(transfer);
        return true;
    }
    return false;
}

bool link_receive(struct link *link, size_t elsewhere, struct message *message)
{
    if (link->size == 1)
        return false;
    retire_sent(link);
    /* MPI moves a stream on by about one fragment a call. */
    for (int tries = link->streams > 0 ? 16 : 1; tries > 0; tries--)
        do
            if (deliver(link, elsewhere, message))
                return true;
        while (accept_head(link));
    return false;
}

void link_close(struct link *link, bool abandon)
{
    if (abandon || link->failure[0] || link->outgoing || link->incoming ||
        link->listening != MPI_REQUEST_NULL)
        return;
    if (!is_done(link, &link->ping, -1))
        MPI_Request_free(&link->ping);
    MPI_Comm_free(&link->communicator);
    free(link->heard);
    free(link);
}

int link_rank(const struct link *link)
{
    return link->rank;
}

int link_size(const struct link *link)
{
    return link->size;
}

size_t link_unsent(const struct link *link)
{
    return link->unsent;
}

size_t link_unsent_bytes(const struct link *link)
{
    return link->unsent_bytes;
}

size_t link_arriving(const struct link *link)
{
    return link->arriving;
}

bool link_is_streaming(const struct link *link)
{
    return link->streams > 0;
}

uint64_t link_heard(const struct link *link, int rank)
{
    return link->heard[rank];
}

const char *link_failure(const struct link *link, int *rank)
{
    *rank = link->failed_rank;
    return link->failure[0] ? link->failure : NULL;
}
