// One record of the sampler's stream, and a cursor that cannot leave it.
#ifndef VAT_SPINE_RECORD_H
#define VAT_SPINE_RECORD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct stream_record {
    uint32_t tag;
    uint8_t *bytes; // reused by the next read; free() it at the end
    size_t size, capacity, at;
    bool damaged; // a take has failed; it and all later ones give 0, NULL or ""
} stream_record;

typedef enum read_result {
    READ_OK,
    READ_ENDED,
    READ_TOO_LARGE,
} read_result;

read_result read_record(stream_record *record, FILE *file);

uint32_t take_word(stream_record *record);
float take_float(stream_record *record);
double take_double(stream_record *record);

// A word that may be `most` at most.
int take_int(stream_record *record, int most);

// A word that counts things of at least `each` bytes, for which the record must have room.
int take_count(stream_record *record, size_t each);

// These point into the record.
const float *take_floats(stream_record *record, size_t count);
const uint32_t *take_words(stream_record *record, size_t count);
const void *take_blob(stream_record *record, size_t *size);
const char *take_text(stream_record *record);

// Whether all of the record was taken, and no more.
bool record_is_whole(const stream_record *record);

#endif
