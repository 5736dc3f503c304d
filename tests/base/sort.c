// The sort, against qsort(), on keys of every spread.
#include "base/sort.h"
#include "support.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum spread {
    EVEN,
    AROUND_ZERO, // with both zeros, and keys that are too small to be normal
    FEW_VALUES,
    ONE_OUTLIER,
    ANY_BITS,
    EXTREMES,
    SPREADS,
} spread;

static float *keys;

static float any_key(test_random *random, spread kind, uint32_t index) {
    uint32_t bits = test_random_bits(random);
    float share = (float)(bits >> 8) / (1 << 24), any;
    memcpy(&any, &bits, sizeof any);
    const float by_kind[SPREADS] = {
        [EVEN] = 200 * share - 100,
        [AROUND_ZERO] = (bits & 1 ? -1.0f : 1.0f) * (float)(bits >> 1 & 7) * FLT_TRUE_MIN,
        [FEW_VALUES] = (float)(bits % 5),
        [ONE_OUTLIER] = index == 0 ? 1e30f : share,
        [ANY_BITS] = isfinite(any) ? any : 0,
        [EXTREMES] = bits & 1 ? FLT_MAX : -FLT_MAX * share,
    };
    return by_kind[kind];
}

static bool is_left_out(uint32_t index) {
    return index % 7 == 3;
}

static uint32_t read_keys(const void *argument, uint32_t first, uint32_t end,
                          vat_sort_item *items) {
    (void)argument;
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++)
        if (!is_left_out(i))
            items[count++] = (vat_sort_item){.key = keys[i], i};
    return count;
}

static int by_key_and_index(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return keys[a] != keys[b] ? (keys[a] > keys[b]) - (keys[a] < keys[b]) : (a > b) - (a < b);
}

static void run_backwards(vat_task_fn *task, int count, void *argument, void *user) {
    (void)user;
    while (count-- > 0)
        task(count, argument);
}

static void check(uint32_t count, spread kind) {
    const vat_environment environment = {.parallel_for = run_backwards};
    test_random random = {count + kind};
    vat_sorter sorter = {0};
    uint32_t *sorted = test_memory((count + 1) * sizeof *sorted), kept = 0;
    uint32_t *expected = test_memory((count + 1) * sizeof *expected);
    keys = test_memory((count + 1) * sizeof *keys);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = any_key(&random, kind, i);
        expected[kept] = i;
        kept += !is_left_out(i);
    }
    qsort(expected, kept, sizeof *expected, by_key_and_index);
    assert_true(vat_reserve_sorter(&environment.allocator, &sorter, count));
    vat_sort(&environment, &sorter, read_keys, NULL, count, sorted);
    assert_true(memcmp(sorted, expected, kept * sizeof *sorted) == 0);
    vat_release_sorter(&environment.allocator, &sorter);
    free(sorted);
    free(expected);
    free(keys);
}

TEST(it_is_stable_and_agrees_with_qsort) {
    static const uint32_t counts[] = {0, 1, 2, 33, 500, 2048, 5000, VAT_BLOCK_SIZE + 1, 70000};
    for (int i = 0; i < TEST_COUNT(counts); i++)
        for (spread kind = 0; kind < SPREADS; kind++)
            check(counts[i], kind);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_is_stable_and_agrees_with_qsort)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
