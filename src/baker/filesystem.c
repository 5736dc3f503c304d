// For flock(), which POSIX lacks but every Unix has.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "filesystem.h"

#include <errno.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <io.h>
#include <windows.h>

enum {
    RETRY_MS = 10,
    MOST_DENIALS = 50,
};

static bool fail_with_last_error(void) {
    DWORD cause = GetLastError();
    errno = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
    return false;
}

bool vat_is_folder(const char *path) {
    wchar_t wide[VAT_PATH_MAX];
    DWORD kind = vat_widen_path(path, wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    return kind != INVALID_FILE_ATTRIBUTES && kind & FILE_ATTRIBUTE_DIRECTORY;
}

bool vat_make_folder(const char *path) {
    wchar_t wide[VAT_PATH_MAX];
    return vat_widen_path(path, wide) && _wmkdir(wide) == 0;
}

bool vat_remove_file(const char *path) {
    wchar_t wide[VAT_PATH_MAX];
    return vat_widen_path(path, wide) && _wremove(wide) == 0;
}

bool vat_replace_file(const char *from, const char *to) {
    wchar_t wide_from[VAT_PATH_MAX], wide_to[VAT_PATH_MAX];
    if (!vat_widen_path(from, wide_from) || !vat_widen_path(to, wide_to))
        return false;
    // Neither file may be open, and a virus scanner or a game often has one for a moment.
    for (int denials = 1; !MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING); denials++) {
        fail_with_last_error();
        if (errno == ENOENT || denials == MOST_DENIALS)
            return false;
        Sleep(RETRY_MS);
    }
    return true;
}

bool vat_link_file(const char *path, const char *second_path) {
    wchar_t wide[VAT_PATH_MAX], wide_second[VAT_PATH_MAX];
    return vat_widen_path(path, wide) && vat_widen_path(second_path, wide_second) &&
           (CreateHardLinkW(wide_second, wide, NULL) || fail_with_last_error());
}

bool vat_sync_file(FILE *stream) {
    return _commit(_fileno(stream)) == 0;
}

// The lock is a file that is opened without sharing, and deleted when it is closed.
bool vat_lock_folder(const char *folder, intptr_t *lock) {
    char path[VAT_PATH_MAX];
    wchar_t wide[VAT_PATH_MAX];
    if (!vat_join_path(path, folder, ".vat.lock") || !vat_widen_path(path, wide))
        return false;
    for (int denials = 0; denials < MOST_DENIALS; Sleep(RETRY_MS)) {
        HANDLE file =
            CreateFileW(wide, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL);
        *lock = (intptr_t)file;
        if (file != INVALID_HANDLE_VALUE)
            return true;
        // Access is also denied for a moment while the last holder's file is being deleted.
        denials = GetLastError() == ERROR_SHARING_VIOLATION ? 0 : denials + 1;
    }
    errno = EACCES;
    return false;
}

void vat_unlock_folder(intptr_t lock) {
    CloseHandle((HANDLE)lock);
}

static SRWLOCK work_in_progress = SRWLOCK_INIT;

// Windows calls it on a thread of its own, and then the program's handlers, or ends the process.
static BOOL WINAPI wait_for_work(DWORD request) {
    (void)request;
    AcquireSRWLockExclusive(&work_in_progress);
    ReleaseSRWLockExclusive(&work_in_progress);
    return FALSE;
}

bool vat_run_uninterrupted(bool (*work)(void *user), void *user) {
    SetConsoleCtrlHandler(wait_for_work, TRUE);
    AcquireSRWLockShared(&work_in_progress);
    bool result = work(user);
    ReleaseSRWLockShared(&work_in_progress);
    SetConsoleCtrlHandler(wait_for_work, FALSE);
    return result;
}
#else
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool vat_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool vat_make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

bool vat_remove_file(const char *path) {
    return unlink(path) == 0;
}

bool vat_replace_file(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool vat_link_file(const char *path, const char *second_path) {
    return link(path, second_path) == 0;
}

// Some file systems cannot sync, and say so with EINVAL.
bool vat_sync_file(FILE *stream) {
    return fsync(fileno(stream)) == 0 || errno == EINVAL;
}

// The lock is on the folder itself. Some network file systems cannot lock one; a bake there goes
// on without the lock, rather than never working.
bool vat_lock_folder(const char *folder, intptr_t *lock) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    *lock = descriptor;
    while (descriptor >= 0 && flock(descriptor, LOCK_EX) != 0 && errno == EINTR)
        continue;
    return descriptor >= 0;
}

// Closing alone would not unlock it while a forked child has a copy of the descriptor.
void vat_unlock_folder(intptr_t lock) {
    flock((int)lock, LOCK_UN);
    close((int)lock);
}

bool vat_run_uninterrupted(bool (*work)(void *user), void *user) {
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++)
        sigaddset(&held, stops[i]);
    sigprocmask(SIG_BLOCK, &held, &before);
    bool result = work(user);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return result;
}
#endif
