// Pages in the atlas: none overlaps another, and little is wasted.
#include "plan/packing.h"
#include "support.h"

enum {
    ALIGNMENT = 16,
    MOST = 100,
};

static bool overlap(const vat_packed *a, const vat_packed *b) {
    return a->layer == b->layer && a->x < b->x + b->width && b->x < a->x + a->width &&
           a->y < b->y + b->height && b->y < a->y + a->height;
}

// Returns the atlas's area as a multiple of the pages'.
static double pack(vat_packed *pages, int count, int max_side) {
    vat_packed *pointers[MOST];
    vat_packer packer;
    double used = 0;
    for (int i = 0; i < count; i++)
        pointers[i] = &pages[i];
    assert_true(vat_pack_all(&packer, pointers, (size_t)count, ALIGNMENT, max_side, 248));
    assert_true(packer.width <= max_side && packer.height <= max_side);
    for (const vat_packed *page = pages; page < pages + count; page++) {
        assert_true(page->x % ALIGNMENT == 0 && page->y % ALIGNMENT == 0);
        assert_true(page->x + page->width <= packer.width && page->layer < packer.layers &&
                    page->y + page->height <= packer.height);
        for (const vat_packed *other = pages; other < page; other++)
            assert_false(overlap(page, other));
        used += page->width * page->height;
    }
    return (double)packer.width * packer.height * packer.layers / used;
}

// The baker's pages are up to 2,048 wide, and mostly about as high.
TEST(pages_of_any_mix_take_at_most_one_and_a_half_times_their_memory) {
    static const int counts[] = {1, 2, 3, 4, 8, 20, 64, MOST};
    for (int seed = 0; seed < 400; seed++) {
        test_random random = {(uint64_t)seed};
        vat_packed pages[MOST];
        int count = counts[seed % TEST_COUNT(counts)];
        for (int i = 0; i < count; i++) {
            int width = 128 << test_random_below(&random, 5), rows = width / ALIGNMENT;
            pages[i] =
                (vat_packed){width, ALIGNMENT * (rows - test_random_below(&random, rows * 3 / 4))};
        }
        double ratio = pack(pages, count, 8192);
        if (ratio > (count == 1 ? 1 : 1.5))
            test_abort("seed %d: %d pages take %.2f times their memory", seed, count, ratio);
        pack(pages, count, 2048);
    }
}

TEST(one_more_goes_into_the_room_that_is_left_or_changes_nothing) {
    vat_packer packer = {64, 32, 2};
    vat_packed page = {48, 32}, wide = {80, 16};
    assert_true(vat_pack_next(&packer, &page) && page.layer == 0);
    assert_false(vat_pack_next(&packer, &wide));
    assert_true(vat_pack_next(&packer, &page) && page.layer == 1);
    assert_false(vat_pack_next(&packer, &page));
    page.width = 16;
    assert_true(vat_pack_next(&packer, &page) && page.layer == 1 && page.x == 48);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pages_of_any_mix_take_at_most_one_and_a_half_times_their_memory),
        cmocka_unit_test(one_more_goes_into_the_room_that_is_left_or_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
