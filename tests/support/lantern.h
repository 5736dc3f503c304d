// A 3D square with every key that a material can have. Its one page serves as all its maps.
#ifndef TEST_LANTERN_H
#define TEST_LANTERN_H

void test_bake_lantern(const char *folder);

#endif
