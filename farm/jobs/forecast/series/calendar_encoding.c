#include "jobs/forecast/series/calendar.h"

#include "wire/value.h"

enum { ENCODED_SIZE = 16 };

void calendar_put(struct buffer *into, struct calendar calendar)
{
    uint64_t step;
    memcpy(&step, &calendar.step, sizeof step);
    value_begin(into, VALUE_RAW, ENCODED_SIZE, false);
    put_word(into, (uint64_t)(uint32_t)calendar.pattern << 32 | calendar.unit);
    put_word(into, step);
}

bool calendar_read(struct calendar *calendar, struct bytes items)
{
    struct cursor cursor = cursor_on(items);
    const uint64_t head = cursor_word(&cursor);
    const uint64_t step = cursor_word(&cursor);
    *calendar =
        (struct calendar){(enum calendar_unit)(head & UINT32_MAX), .pattern = (int)(head >> 32)};
    memcpy(&calendar->step, &step, sizeof step);
    return items.size == ENCODED_SIZE && calendar->unit <= UNIT_MONTH;
}
