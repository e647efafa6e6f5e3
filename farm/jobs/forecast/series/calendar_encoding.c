#include "jobs/forecast/series/calendar.h"

#include "table/date.h"
#include "wire/value.h"

enum { ENCODED_SIZE = 16 };

void calendar_put(struct buffer *into, struct calendar calendar)
{
    uint64_t step;
    memcpy(&step, &calendar.step, sizeof step);
    value_begin(into, VALUE_RAW, ENCODED_SIZE + calendar.slots.size, false);
    put_word(into, (uint64_t)(uint32_t)calendar.pattern << 32 | calendar.unit);
    put_word(into, step);
    buffer_add_bytes(into, calendar.slots);
}

bool calendar_read(struct calendar *calendar, struct bytes items)
{
    struct cursor cursor = cursor_on(items);
    const uint64_t head = cursor_word(&cursor);
    const uint64_t step = cursor_word(&cursor);
    *calendar =
        (struct calendar){(enum calendar_unit)(head & UINT32_MAX), .pattern = (int)(head >> 32)};
    memcpy(&calendar->step, &step, sizeof step);
    calendar->slots = cursor_take(&cursor, cursor.left);
    return !cursor.bad && calendar->unit <= UNIT_MONTH &&
           (calendar->slots.size == 0 ||
            (calendar->slots.size % 2 == 0 && calendar->unit == UNIT_SECOND &&
             calendar->step >= 60 && calendar->step < DATE_DAY_SECONDS));
}
