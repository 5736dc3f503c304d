// Files that are cut, missing or scrambled, and memory that runs out.
#include "bundle.h"
#include "exercise.h"

#include <stdlib.h>
#include <string.h>

TEST(a_file_cut_at_any_length_is_refused_by_name) {
    for (int i = 0; i < BUNDLE_KINDS * BUNDLE_FILES; i++) {
        bundle b = bundle_open(bundle_kinds[i / BUNDLE_FILES]);
        int file = i % BUNDLE_FILES;
        test_heap heap = {0};
        // A JSON file's last byte is a newline, which it can spare.
        for (size_t size = b.files[file].size - (file <= MESH); size-- > 0;) {
            vat_error error;
            bundle_set(&b, file, memcpy(test_memory(size + !size), b.files[file].data, size), size);
            assert_null(
                bundle_load(&b, (vat_asset_desc){.allocator = test_allocator(&heap)}, &error));
            assert_error(&error, VAT_ERROR_FORMAT, b.files[file].name);
        }
        assert_int_equal(heap.live_blocks, 0);
        bundle_close(&b);
    }
}

TEST(a_missing_file_is_named_with_its_folder) {
    bundle b = bundle_open("packed");
    test_path folder = test_folder();
    for (const vat_file *file = b.files; file < b.files + BUNDLE_FILES; file++) {
        vat_error error;
        assert_null(vat_load_asset(&(vat_asset_desc){folder.text}, &error));
        assert_error(&error, VAT_ERROR_FILE, test_join(folder.text, file->name).text);
        test_write_file(test_join(folder.text, file->name).text, file->data, file->size);
    }
    vat_free_asset(test_load(folder.text));
    bundle_close(&b);
}

TEST(each_allocation_fails_in_turn) {
    for (int kind = 0; kind < BUNDLE_KINDS; kind++) {
        test_path folder = test_join(TEST_FROZEN, bundle_kinds[kind]);
        vat_asset *asset = NULL;
        test_heap heap = {0};
        while (!asset) {
            vat_error error;
            assert_int_equal(heap.live_blocks, 0);
            heap = (test_heap){.fail_at = heap.fail_at + 1};
            asset = vat_load_asset(
                &(vat_asset_desc){folder.text, .allocator = test_allocator(&heap)}, &error);
            if (!asset)
                assert_error(&error, VAT_ERROR_MEMORY, "out of memory");
        }
        assert_true(heap.fail_at > heap.requests && heap.requests > 4);
        vat_free_asset(asset);
    }
}

TEST(scrambled_data_is_refused_or_harmless) {
    test_random random = {5};
    int played = 0;
    for (int round = 0; round < 800; round++)
        played +=
            bundle_scramble_and_play(bundle_open(bundle_kinds[round % BUNDLE_KINDS]), &random, 3);
    assert_in_range(played, 50, 750);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_at_any_length_is_refused_by_name),
        cmocka_unit_test(a_missing_file_is_named_with_its_folder),
        cmocka_unit_test(each_allocation_fails_in_turn),
        cmocka_unit_test(scrambled_data_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
