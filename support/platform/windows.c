// Windows 10, from version 1903. program.manifest makes UTF-8 the code page of the whole process,
// so the functions that end in A take and give UTF-8.
#include "platform.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>

#ifdef __MINGW32__
int _dowildcard = 0; // some builds of MinGW would take a pattern of parts for one of files
#endif

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

static bool fail_with_last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
        return fail_with(ENOENT);
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        return fail_with(EACCES);
    case ERROR_DIRECTORY:
        return fail_with(ENOTDIR);
    case ERROR_FILENAME_EXCED_RANGE:
        return fail_with(ENAMETOOLONG);
    case ERROR_BAD_EXE_FORMAT:
        return fail_with(ENOEXEC);
    default:
        return fail_with(EIO);
    }
}

static UINT earlier_code_page;

// The console outlives the program.
static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(earlier_code_page);
}

void platform_start(void) {
    earlier_code_page = GetConsoleOutputCP();
    if (earlier_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

bool platform_has_terminal(void) {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

double platform_clock_ms(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart * 1e3 / (double)per_second.QuadPart;
}

// ---- Paths --------------------------------------------------------------------------------------

bool platform_is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

size_t platform_drive_length(const char *path) {
    return (*path | ' ') >= 'a' && (*path | ' ') <= 'z' && path[1] == ':' ? 2 : 0;
}

// Opens a file or a folder only to ask about it, which keeps nobody else from using it.
static HANDLE open_to_ask(const char *path) {
    return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

// Turns \\?\C:\art into C:/art, and \\?\UNC\server\art into //server/art.
static void make_plain(char *path) {
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    if (strncmp(path, "//?/UNC/", 8) == 0)
        memmove(path + 2, path + 8, strlen(path + 8) + 1);
    else if (strncmp(path, "//?/", 4) == 0)
        memmove(path, path + 4, strlen(path + 4) + 1);
}

bool platform_real_path(const char *path, char real[PLATFORM_PATH_SIZE]) {
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return fail_with_last_error();
    DWORD length = GetFinalPathNameByHandleA(file, real, PLATFORM_PATH_SIZE, 0);
    CloseHandle(file);
    if (length == 0) // some RAM disks and virtual drives cannot tell
        length = GetFullPathNameA(path, PLATFORM_PATH_SIZE, real, NULL);
    if (length == 0 || length >= PLATFORM_PATH_SIZE)
        return fail_with(ENAMETOOLONG);
    make_plain(real);
    return true;
}

bool platform_own_path(char path[PLATFORM_PATH_SIZE]) {
    char started[PLATFORM_PATH_SIZE];
    DWORD length = GetModuleFileNameA(NULL, started, sizeof started);
    return length > 0 && length < sizeof started ? platform_real_path(started, path)
                                                 : fail_with(ENAMETOOLONG);
}

// ---- Files --------------------------------------------------------------------------------------

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

file_status platform_file_status(const char *path) {
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE) {
        fail_with_last_error();
        return (file_status){FILE_ABSENT};
    }
    BY_HANDLE_FILE_INFORMATION info;
    bool is_on_disk =
        GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &info);
    CloseHandle(file);
    if (!is_on_disk)
        return (file_status){FILE_SPECIAL};
    return (file_status){
        info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_PLAIN,
        join_halves(info.nFileSizeHigh, info.nFileSizeLow),
        join_halves(info.nFileIndexHigh, info.nFileIndexLow),
        join_halves(info.ftLastWriteTime.dwHighDateTime, info.ftLastWriteTime.dwLowDateTime)};
}

// It is read in UTF-16, because a WIN32_FIND_DATAA is too small for a long name in UTF-8.
struct folder_listing {
    HANDLE search;
    WIN32_FIND_DATAW entry;
    bool has_entry;
    char name[PLATFORM_NAME_SIZE];
};

folder_listing *platform_open_listing(const char *folder) {
    wchar_t pattern[PLATFORM_PATH_SIZE + 2];
    if (!MultiByteToWideChar(CP_UTF8, 0, folder, -1, pattern, PLATFORM_PATH_SIZE)) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    folder_listing *listing = malloc(sizeof *listing);
    if (!listing)
        return NULL;
    listing->search = FindFirstFileW(wcscat(pattern, L"\\*"), &listing->entry);
    listing->has_entry = listing->search != INVALID_HANDLE_VALUE;
    if (listing->has_entry)
        return listing;
    fail_with_last_error();
    free(listing);
    return NULL;
}

const char *platform_next_name(folder_listing *listing) {
    char *name = listing->name;
    while (listing->has_entry) {
        WideCharToMultiByte(CP_UTF8, 0, listing->entry.cFileName, -1, name, PLATFORM_NAME_SIZE,
                            NULL, NULL);
        listing->has_entry = FindNextFileW(listing->search, &listing->entry);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            return name;
    }
    return NULL;
}

void platform_close_listing(folder_listing *listing) {
    FindClose(listing->search);
    free(listing);
}

// ---- Processes ----------------------------------------------------------------------------------

enum {
    LINK_DESCRIPTOR = 3,
    LINK_BUFFER_SIZE = 1 << 20,
    MOST_COMMAND_LETTERS = 32767,
    DESCRIPTOR_IS_OPEN_PIPE = 0x09,
};

// How the C runtime hands its file descriptors to a child's.
#pragma pack(push, 1)
typedef struct descriptor_table {
    int count;
    unsigned char flags[LINK_DESCRIPTOR + 1];
    HANDLE handles[LINK_DESCRIPTOR + 1];
} descriptor_table;
#pragma pack(pop)

// A child splits its command line itself. To it, backslashes are special only before a quote.
static char *append_quoted(char *line, const char *argument) {
    *line++ = '"';
    for (const char *at = argument; *at; at++) {
        char after_backslashes = at[strspn(at, "\\")];
        if (after_backslashes == '"' || after_backslashes == '\0')
            *line++ = '\\';
        *line++ = *at;
    }
    *line++ = '"';
    return line;
}

static char *join_arguments(char *const *arguments) {
    size_t size = 1;
    for (char *const *argument = arguments; *argument; argument++)
        size += 2 * strlen(*argument) + 3;
    char *line = calloc(size, 1), *end = line;
    for (char *const *argument = arguments; line && *argument; argument++) {
        end = append_quoted(end, *argument);
        *end++ = argument[1] ? ' ' : '\0';
    }
    return line;
}

// CreateProcess() would look in the working folder first, where a stranger's files may lie.
static bool find_program(const char *name, char path[PLATFORM_PATH_SIZE]) {
    const char *folders = platform_file_name(name) == name ? getenv("PATH") : ".";
    DWORD length = folders && *folders
                       ? SearchPathA(folders, name, ".exe", PLATFORM_PATH_SIZE, path, NULL)
                       : 0;
    return (length > 0 && length < PLATFORM_PATH_SIZE) || fail_with(ENOENT);
}

// Only a pipe with a name carries bytes both ways. It has one instance, which is taken at once.
static FILE *open_link(HANDLE *other_end) {
    char name[64];
    snprintf(name, sizeof name, "\\\\.\\pipe\\libvat-%lu-%.4f", GetCurrentProcessId(),
             platform_clock_ms());
    HANDLE own_end = CreateNamedPipeA(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                      PIPE_REJECT_REMOTE_CLIENTS, 1, LINK_BUFFER_SIZE,
                                      LINK_BUFFER_SIZE, 0, NULL);
    if (own_end == INVALID_HANDLE_VALUE) {
        fail_with_last_error();
        return NULL;
    }
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    *other_end =
        CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING, 0, NULL);
    int descriptor = *other_end == INVALID_HANDLE_VALUE
                         ? -1
                         : _open_osfhandle((intptr_t)own_end, _O_RDONLY | _O_NOINHERIT);
    FILE *link = descriptor < 0 ? NULL : _fdopen(descriptor, "rb");
    if (link)
        return link;
    if (descriptor < 0)
        CloseHandle(own_end);
    else
        _close(descriptor);
    if (*other_end != INVALID_HANDLE_VALUE)
        CloseHandle(*other_end);
    errno = EMFILE;
    return NULL;
}

static HANDLE share_standard_handle(DWORD which) {
    HANDLE handle = GetStdHandle(which);
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

static bool create_process(child_process *child, const char *program, char *line) {
    HANDLE other_end;
    child->link = open_link(&other_end);
    if (!child->link)
        return false;
    descriptor_table table = {
        LINK_DESCRIPTOR + 1,
        {[LINK_DESCRIPTOR] = DESCRIPTOR_IS_OPEN_PIPE},
        {INVALID_HANDLE_VALUE, INVALID_HANDLE_VALUE, INVALID_HANDLE_VALUE, other_end}};
    STARTUPINFOA startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .cbReserved2 = sizeof table,
                            .lpReserved2 = (BYTE *)&table,
                            .hStdInput = share_standard_handle(STD_INPUT_HANDLE),
                            .hStdOutput = share_standard_handle(STD_ERROR_HANDLE),
                            .hStdError = share_standard_handle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION process;
    bool started =
        CreateProcessA(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &process) ||
        fail_with_last_error();
    CloseHandle(other_end);
    if (!started) {
        fclose(child->link);
        return false;
    }
    CloseHandle(process.hThread);
    child->id = (intptr_t)process.hProcess;
    return true;
}

bool platform_spawn(child_process *child, char *const *arguments) {
    char program[PLATFORM_PATH_SIZE];
    char *line = find_program(arguments[0], program) ? join_arguments(arguments) : NULL;
    if (!line)
        return false;
    bool started = MultiByteToWideChar(CP_UTF8, 0, line, -1, NULL, 0) <= MOST_COMMAND_LETTERS
                       ? create_process(child, program, line)
                       : fail_with(E2BIG);
    free(line);
    return started;
}

void platform_send(const child_process *child, const void *bytes, size_t size) {
    HANDLE link = (HANDLE)_get_osfhandle(_fileno(child->link));
    DWORD count;
    for (size_t sent = 0; sent < size; sent += count) {
        size_t piece = size - sent < LINK_BUFFER_SIZE ? size - sent : LINK_BUFFER_SIZE;
        if (!WriteFile(link, (const char *)bytes + sent, (DWORD)piece, &count, NULL))
            return;
    }
}

child_end platform_finish(child_process *child) {
    HANDLE process = (HANDLE)child->id;
    DWORD status = 0;
    fclose(child->link);
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    return (child_end){.status = (int)status};
}

// ---- Threads ------------------------------------------------------------------------------------

struct platform_thread {
    HANDLE handle;
    void (*run)(void *user);
    void *user;
};

// Both of these are ready for use when they are zero.
struct platform_mutex {
    SRWLOCK own;
};

struct platform_condition {
    CONDITION_VARIABLE own;
};

static unsigned __stdcall run_thread(void *user) {
    const platform_thread *thread = user;
    thread->run(thread->user);
    return 0;
}

platform_thread *platform_start_thread(void (*run)(void *user), void *user) {
    platform_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (platform_thread){.run = run, .user = user};
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void platform_join_thread(platform_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

platform_mutex *platform_create_mutex(void) {
    return calloc(1, sizeof(platform_mutex));
}

void platform_destroy_mutex(platform_mutex *mutex) {
    free(mutex);
}

void platform_lock(platform_mutex *mutex) {
    AcquireSRWLockExclusive(&mutex->own);
}

void platform_unlock(platform_mutex *mutex) {
    ReleaseSRWLockExclusive(&mutex->own);
}

platform_condition *platform_create_condition(void) {
    return calloc(1, sizeof(platform_condition));
}

void platform_destroy_condition(platform_condition *condition) {
    free(condition);
}

void platform_wait(platform_condition *condition, platform_mutex *mutex) {
    SleepConditionVariableSRW(&condition->own, &mutex->own, INFINITE, 0);
}

void platform_wake_all(platform_condition *condition) {
    WakeAllConditionVariable(&condition->own);
}
