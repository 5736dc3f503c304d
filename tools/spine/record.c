#include "record.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The sampler's stream is read in place, which needs a little-endian machine"
#endif

enum {
    WORD = 4,
    FIRST_CAPACITY = 1 << 16,
    LARGEST_RECORD = 1 << 30,
};

read_result read_record(stream_record *record, FILE *file) {
    uint32_t head[2];
    if (fread(head, sizeof head, 1, file) != 1)
        return READ_ENDED;
    if (head[1] > LARGEST_RECORD)
        return READ_TOO_LARGE;
    *record = (stream_record){.tag = head[0], .bytes = record->bytes, .capacity = record->capacity};

    // Memory follows the bytes that arrive, not the count that was promised.
    while (record->size < head[1]) {
        if (record->size == record->capacity) {
            size_t capacity = record->capacity ? 2 * record->capacity : FIRST_CAPACITY;
            uint8_t *bytes = realloc(record->bytes, capacity);
            if (!bytes)
                return READ_TOO_LARGE;
            record->bytes = bytes;
            record->capacity = capacity;
        }
        size_t end = head[1] < record->capacity ? head[1] : record->capacity;
        if (fread(record->bytes + record->size, end - record->size, 1, file) != 1)
            return READ_ENDED;
        record->size = end;
    }
    return READ_OK;
}

// All takes are of whole words, which keeps them aligned.
static const void *take(stream_record *record, size_t words) {
    if (record->damaged || !record->bytes || words > (record->size - record->at) / WORD) {
        record->damaged = true;
        return NULL;
    }
    const void *start = record->bytes + record->at;
    record->at += words * WORD;
    return start;
}

const float *take_floats(stream_record *record, size_t count) {
    return take(record, count);
}

const uint32_t *take_words(stream_record *record, size_t count) {
    return take(record, count);
}

uint32_t take_word(stream_record *record) {
    const uint32_t *word = take_words(record, 1);
    return word ? *word : 0;
}

float take_float(stream_record *record) {
    const float *number = take_floats(record, 1);
    return number ? *number : 0;
}

double take_double(stream_record *record) {
    double number = 0;
    const void *bytes = take(record, sizeof number / WORD);
    if (bytes)
        memcpy(&number, bytes, sizeof number);
    return number;
}

int take_int(stream_record *record, int most) {
    uint32_t word = take_word(record);
    record->damaged |= word > (uint32_t)most;
    return record->damaged ? 0 : (int)word;
}

int take_count(stream_record *record, size_t each) {
    int count = take_int(record, INT_MAX);
    record->damaged |= (size_t)count > (record->size - record->at) / each;
    return record->damaged ? 0 : count;
}

const void *take_blob(stream_record *record, size_t *size) {
    size_t count = (size_t)take_count(record, 1);
    const void *bytes = take(record, (count + WORD - 1) / WORD);
    *size = bytes ? count : 0;
    return bytes;
}

const char *take_text(stream_record *record) {
    size_t size;
    const char *text = take_blob(record, &size);
    if (size > 0 && text[size - 1] == '\0')
        return text;
    record->damaged = true;
    return "";
}

bool record_is_whole(const stream_record *record) {
    return !record->damaged && record->at == record->size;
}
