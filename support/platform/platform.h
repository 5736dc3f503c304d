// All that the programs need of an operating system beyond standard C. posix.c and windows.c each
// define it. Paths are UTF-8, as are those of fopen(), getenv() and main() in a program that links
// this. A function that returns false or NULL has set errno.
#ifndef SUPPORT_PLATFORM_H
#define SUPPORT_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Call it first in main(). The terminal then shows UTF-8, and a limit on the size of files fails a
// write as a full disk does, where it would end the program.
void platform_start(void);

// Whether standard error is a terminal that follows escape sequences.
bool platform_has_terminal(void);

// A steady clock, in milliseconds.
double platform_clock_ms(void);

// ---- Paths --------------------------------------------------------------------------------------

enum {
    PLATFORM_PATH_SIZE = 4096,
    PLATFORM_NAME_SIZE = 1024, // holds the longest name of a file
};

// A slash, and on Windows a backslash too.
bool platform_is_separator(char letter);

// 2 if the path starts with a drive of Windows, such as C:, and else 0.
size_t platform_drive_length(const char *path);

// What follows the drive and the folders.
const char *platform_file_name(const char *path);

// Whether the path starts at a root or a drive, so that it cannot be put after a folder's.
bool platform_is_rooted(const char *path);

// The absolute path of something that exists, with links followed and slashes as separators.
bool platform_real_path(const char *path, char real[PLATFORM_PATH_SIZE]);

// The real path of the running program.
bool platform_own_path(char path[PLATFORM_PATH_SIZE]);

// ---- Files --------------------------------------------------------------------------------------

typedef enum file_kind {
    FILE_ABSENT, // or out of reach: errno says which
    FILE_PLAIN,
    FILE_FOLDER,
    FILE_SPECIAL, // a device or a pipe
} file_kind;

typedef struct file_status {
    file_kind kind;
    uint64_t size;
    uint64_t identity, modified; // only to compare with the same file's at another time
} file_status;

// Links are followed.
file_status platform_file_status(const char *path);

typedef struct folder_listing folder_listing;

folder_listing *platform_open_listing(const char *folder);
// In no order, and without . and .. A name lasts until the next call. NULL after the last.
const char *platform_next_name(folder_listing *listing);
void platform_close_listing(folder_listing *listing);

// ---- Processes ----------------------------------------------------------------------------------

typedef struct child_process {
    FILE *link; // reads what the child writes to its file descriptor 3
    intptr_t id;
} child_process;

typedef struct child_end {
    int signal; // the one that ended it, or 0
    int status;
} child_end;

// Starts arguments[0], from the PATH if that is a bare name. The list ends in NULL. The child's
// standard output goes to our standard error.
bool platform_spawn(child_process *child, char *const *arguments);

// Sends bytes that the child reads from its descriptor 3. They are dropped if it has hung up.
void platform_send(const child_process *child, const void *bytes, size_t size);

// Closes the link, and waits for the child to end.
child_end platform_finish(child_process *child);

// ---- Threads ------------------------------------------------------------------------------------

typedef struct platform_thread platform_thread;
typedef struct platform_mutex platform_mutex;
typedef struct platform_condition platform_condition;

platform_thread *platform_start_thread(void (*run)(void *user), void *user);
void platform_join_thread(platform_thread *thread); // and frees it

platform_mutex *platform_create_mutex(void);
void platform_destroy_mutex(platform_mutex *mutex); // NULL is harmless
void platform_lock(platform_mutex *mutex);
void platform_unlock(platform_mutex *mutex);

platform_condition *platform_create_condition(void);
void platform_destroy_condition(platform_condition *condition); // NULL is harmless
// Unlocks the mutex while it waits. It may also return for no reason.
void platform_wait(platform_condition *condition, platform_mutex *mutex);
void platform_wake_all(platform_condition *condition);

#endif
