#include "platform.h"
#include "support.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <direct.h>
#include <process.h>
#define mkdir(path, mode) _mkdir(path)
#else
#include <sys/stat.h>
#include <unistd.h>
#endif

static test_path root;
static int root_owner;

test_path test_join(const char *folder, const char *name) {
    test_path path;
    int length = snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    assert_in_range(length, 1, sizeof path.text - 1);
    return path;
}

// It tries remove() first, so that a link is never followed.
static bool remove_tree(const char *path) {
    if (remove(path) == 0)
        return true;
    folder_listing *listing = platform_open_listing(path);
    if (!listing)
        return false;
    for (const char *name; (name = platform_next_name(listing));)
        remove_tree(test_join(path, name).text);
    platform_close_listing(listing);
    return rmdir(path) == 0;
}

void test_remove(const char *path) {
    assert_true(remove_tree(path));
}

// A forked child must leave its parent's folders alone.
static void remove_root(void) {
    if (getpid() == root_owner)
        remove_tree(root.text);
}

void test_make_folder(const char *path) {
    assert_int_equal(mkdir(path, 0700), 0);
}

static test_path make_new_folder(const char *parent) {
    static int count;
    for (;;) {
        char name[48];
        snprintf(name, sizeof name, "vat-test-%d-%d", (int)getpid(), count++);
        test_path folder = test_join(parent, name);
        if (mkdir(folder.text, 0700) == 0)
            return folder;
        if (errno != EEXIST)
            test_abort("cannot make %s", folder.text);
    }
}

test_path test_folder(void) {
    if (!root_owner) {
        const char *temporary = getenv(TEST_WINDOWS ? "TEMP" : "TMPDIR");
        root = make_new_folder(temporary && *temporary ? temporary : "/tmp");
        root_owner = getpid();
        atexit(remove_root);
    }
    return make_new_folder(root.text);
}

bool test_exists(const char *path) {
    return platform_file_status(path).kind != FILE_ABSENT;
}

static folder_listing *open_listing(const char *folder) {
    folder_listing *listing = platform_open_listing(folder);
    if (!listing)
        test_abort("cannot list %s", folder);
    return listing;
}

int test_count_entries(const char *folder) {
    folder_listing *listing = open_listing(folder);
    int count = 0;
    while (platform_next_name(listing))
        count++;
    platform_close_listing(listing);
    return count;
}

char *test_read_file(const char *path, size_t *size) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        test_abort("cannot read %s", path);
    assert_int_equal(fseek(stream, 0, SEEK_END), 0);
    size_t length = (size_t)ftell(stream);
    rewind(stream);
    char *data = test_memory(length + 1);
    assert_int_equal(fread(data, 1, length, stream), length);
    fclose(stream);
    if (size)
        *size = length;
    return data;
}

void test_write_file(const char *path, const void *data, size_t size) {
    FILE *stream = fopen(path, "wb");
    if (!stream)
        test_abort("cannot write %s", path);
    assert_int_equal(fwrite(data, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
}

void test_write_text(const char *path, const char *text) {
    test_write_file(path, text, strlen(text));
}

static bool same_bytes(const char *path, const char *other) {
    size_t sizes[2];
    char *first = test_read_file(path, &sizes[0]), *second = test_read_file(other, &sizes[1]);
    bool same = sizes[0] == sizes[1] && memcmp(first, second, sizes[0]) == 0;
    free(first);
    free(second);
    return same;
}

bool test_same_files(const char *folder, const char *other) {
    bool same = test_count_entries(folder) == test_count_entries(other);
    folder_listing *listing = open_listing(folder);
    for (const char *name; same && (name = platform_next_name(listing));) {
        test_path twin = test_join(other, name);
        same = test_exists(twin.text) && same_bytes(test_join(folder, name).text, twin.text);
    }
    platform_close_listing(listing);
    return same;
}
