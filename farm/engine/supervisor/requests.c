#include "engine/supervisor/requests.h"

void requests_serve(struct requests *requests, struct batches *batches, struct channel *channel,
                    struct outbox *outbox)
{
    while (requests->cancels.size > 0) {
        struct cursor ids = cursor_on(buffer_bytes(&requests->cancels));
        const uint64_t task = cursor_word(&ids);
        if (batches_withdraw(batches, channel, task))
            outbox_add_numbered(outbox, RECORD_CANCELLED, task, (struct bytes){0});
        requests->cancel_is_running = batches_hold(batches, task);
        if (requests->cancel_is_running)
            break;
        buffer_drop(&requests->cancels, sizeof task);
    }
    if (requests->recall > 0)
        batches_recall(batches, channel, requests->recall, outbox);
    requests->recall = 0;
}

void requests_clear(struct requests *requests)
{
    buffer_free(&requests->cancels);
    *requests = (struct requests){0};
}
