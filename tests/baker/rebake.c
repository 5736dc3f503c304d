#include "rebake.h"

static void slide(const test_moment *at) {
    test_record_square(at->recorder, 1, (float)(10 * at->time), 0, 4, NULL);
}

static void add_two_pages(vat_recorder *recorder, void *user) {
    (void)user;
    test_add_square(recorder, &(vat_part_desc){.page = test_add_plain_page(recorder, 0xFF0000FF)});
    test_add_square(recorder, &(vat_part_desc){.page = test_add_plain_page(recorder, 0x00FF00FF)});
}

static void slide_two(const test_moment *at) {
    slide(at);
    test_record_square(at->recorder, 2, 0, (float)(at->time * at->time), 4, NULL);
}

const test_character earlier = {.pose = slide};
const test_character later = {.desc.keep_atlas = true, .build = add_two_pages, .pose = slide_two};

test_path folder_with(const test_character *character) {
    test_path folder = test_folder();
    test_write_text(test_join(folder.text, "notes.txt").text, "mine");
    test_write_text(test_join(folder.text, "vat-atlas-5.png").text, "mine too");
    test_bake(character, folder.text);
    return folder;
}
