// The file operations that committing an asset needs, on POSIX and Windows. Paths are UTF-8, and
// a function that returns false has set errno.
#ifndef VAT_FILESYSTEM_H
#define VAT_FILESYSTEM_H

#include "base/path.h"

#include <stdint.h>

bool vat_is_folder(const char *path);
bool vat_make_folder(const char *path);
bool vat_remove_file(const char *path);

// Moves a file over another in one step.
bool vat_replace_file(const char *from, const char *to);

// Gives a file a second name. Not every file system can.
bool vat_link_file(const char *path, const char *second_path);

// Waits until what was written to the stream, and flushed, is on the disk.
bool vat_sync_file(FILE *stream);

// Waits until no other thread or process has the folder locked, and locks it. The system releases
// the lock when its process ends, however that happens, and leaves no file behind.
bool vat_lock_folder(const char *folder, intptr_t *lock);
void vat_unlock_folder(intptr_t lock);

// Returns what `work` does. A request to stop the process, such as Ctrl+C, waits until then.
bool vat_run_uninterrupted(bool (*work)(void *user), void *user);

#endif
