/* The tokenizer reads any text as libcsv does. The first byte chooses the separator. */

#include <stdlib.h>

#include "../unit/rows_reference.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    /* Other bytes are no text, or start a workbook or a gzip file. */
    static const char alphabet[] = "\"\r\n \t,;ab";
    struct buffer text = {0};
    for (size_t i = 1; i < size; i++)
        buffer_add_byte(&text, (uint8_t)alphabet[data[i] % (sizeof alphabet - 1)]);
    if (!agrees_with_libcsv(buffer_bytes(&text), ",;\t "[data[0] % 4]))
        abort();
    buffer_free(&text);
    return 0;
}
