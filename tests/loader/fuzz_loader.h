#ifndef TEST_FUZZ_LOADER_H
#define TEST_FUZZ_LOADER_H

#define FUZZ_MARK "~FILE~"

#endif
