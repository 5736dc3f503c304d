// Temporary folders and whole files. Every function fails the running test if it cannot do its job.
#ifndef TEST_FILES_H
#define TEST_FILES_H

#include <stdbool.h>
#include <stddef.h>

// A path by value, so that test_join(folder, "vat.json").text needs no buffer of the caller's.
typedef struct test_path {
    char text[1024];
} test_path;

test_path test_join(const char *folder, const char *name);

// A new, empty folder. It is removed, with all in it, when the program ends.
test_path test_folder(void);

void test_make_folder(const char *path);

// Removes a file, or a folder and all in it.
void test_remove(const char *path);

bool test_exists(const char *path);

// How many names a folder holds, hidden ones too.
int test_count_entries(const char *folder);

// The bytes, followed by a NUL that `size` does not count. `size` may be NULL. Free with free().
char *test_read_file(const char *path, size_t *size);
void test_write_file(const char *path, const void *data, size_t size);
void test_write_text(const char *path, const char *text);

// Whether two folders hold the same names with the same bytes. Neither may have subfolders.
bool test_same_files(const char *folder, const char *other);

#endif
