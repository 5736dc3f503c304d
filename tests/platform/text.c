#include "text.h"
#include "support.h"

TEST(case_is_ignored_in_ascii_alone) {
    assert_true(reads_alike("Hero.PNG", "hero.png"));
    assert_false(reads_alike("hero", "hero.png"));
    assert_false(reads_alike("hero.png", "hero"));
    assert_false(reads_alike("[", "{"));
    assert_false(reads_alike("É", "é"));
    assert_true(starts_alike("_LOD2", "_lod", 4));
    assert_false(starts_alike("_LO", "_lod", 4));
}

TEST(patterns) {
    static const struct {
        const char *pattern, *match, *miss;
    } cases[] = {
        {"", "", "a"},
        {"cape", "cape", "Cape"},
        {"weapons/*", "weapons/axes/big", "weapons"},
        {"*-left**", "ear-left", "ear-lef"},
        {"*ab*abc", "aababababc", "abc"},
        {"leg-?", "leg-腿", "leg-"},
        {"*??", "é腿", "腿"},
        {"hat[1-3x]", "hat2", "hat-"},
        {"hat[!1-3]", "hat4", "hat3"},
        {"[]-]", "-", "a"},
        {"[à-é]", "è", "e"},
        {"a[*", "a[b", "ab"},
        {"*[", "a[", "a"},
        {"hat[1]", "hat[1]", "hat[2]"},
        {"a\\*", "a\\b", "a*"},
    };
    for (int i = 0; i < TEST_COUNT(cases); i++)
        if (!matches_pattern(cases[i].pattern, cases[i].match) ||
            matches_pattern(cases[i].pattern, cases[i].miss))
            test_abort("%s must match %s and not %s", cases[i].pattern, cases[i].match,
                       cases[i].miss);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_is_ignored_in_ascii_alone),
        cmocka_unit_test(patterns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
