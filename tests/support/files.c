#include "support.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static test_path root;
static pid_t root_owner;

test_path test_join(const char *folder, const char *name) {
    test_path path;
    int length = snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    assert_in_range(length, 1, sizeof path.text - 1);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int remove_tree(const char *path) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void test_remove(const char *path) {
    assert_int_equal(remove_tree(path), 0);
}

// A forked child must leave its parent's folders alone.
static void remove_root(void) {
    if (getpid() == root_owner)
        remove_tree(root.text);
}

test_path test_folder(void) {
    if (!root_owner) {
        const char *temporary = getenv("TMPDIR");
        root = test_join(temporary && *temporary ? temporary : "/tmp", "vat-test-XXXXXX");
        assert_non_null(mkdtemp(root.text));
        root_owner = getpid();
        atexit(remove_root);
    }
    test_path folder = test_join(root.text, "XXXXXX");
    assert_non_null(mkdtemp(folder.text));
    return folder;
}

bool test_exists(const char *path) {
    return access(path, F_OK) == 0;
}

static const char *next_name(DIR *listing) {
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

int test_count_entries(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        test_abort("cannot list %s", folder);
    int count = 0;
    while (next_name(listing))
        count++;
    closedir(listing);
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
    DIR *listing = opendir(folder);
    for (const char *name; same && (name = next_name(listing));) {
        test_path twin = test_join(other, name);
        same = test_exists(twin.text) && same_bytes(test_join(folder, name).text, twin.text);
    }
    if (listing)
        closedir(listing);
    return same;
}
