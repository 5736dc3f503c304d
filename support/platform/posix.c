// Linux and macOS.
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE

#include "platform.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

extern char **environ;

void platform_start(void) {
    signal(SIGXFSZ, SIG_IGN);
}

bool platform_has_terminal(void) {
    return isatty(STDERR_FILENO);
}

double platform_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// ---- Paths --------------------------------------------------------------------------------------

bool platform_is_separator(char letter) {
    return letter == '/';
}

size_t platform_drive_length(const char *path) {
    (void)path;
    return 0;
}

bool platform_real_path(const char *path, char real[PLATFORM_PATH_SIZE]) {
    char *whole = realpath(path, NULL);
    if (!whole)
        return false;
    bool fits = snprintf(real, PLATFORM_PATH_SIZE, "%s", whole) < PLATFORM_PATH_SIZE;
    free(whole);
    if (!fits)
        errno = ENAMETOOLONG;
    return fits;
}

bool platform_own_path(char path[PLATFORM_PATH_SIZE]) {
#ifdef __APPLE__
    char started[PLATFORM_PATH_SIZE];
    uint32_t size = sizeof started;
    errno = ENAMETOOLONG;
    return _NSGetExecutablePath(started, &size) == 0 && platform_real_path(started, path);
#else
    return platform_real_path("/proc/self/exe", path);
#endif
}

// ---- Files --------------------------------------------------------------------------------------

file_status platform_file_status(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (file_status){FILE_ABSENT};
    file_kind kind = S_ISREG(status.st_mode)   ? FILE_PLAIN
                     : S_ISDIR(status.st_mode) ? FILE_FOLDER
                                               : FILE_SPECIAL;
    return (file_status){kind, (uint64_t)status.st_size, status.st_ino, (uint64_t)status.st_mtime};
}

folder_listing *platform_open_listing(const char *folder) {
    return (folder_listing *)opendir(folder);
}

const char *platform_next_name(folder_listing *listing) {
    for (const struct dirent *entry; (entry = readdir((DIR *)listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

void platform_close_listing(folder_listing *listing) {
    closedir((DIR *)listing);
}

// ---- Processes ----------------------------------------------------------------------------------

enum {
    LINK_DESCRIPTOR = 3,
};

// Returns 0, or an errno.
static int spawn(pid_t *id, char *const *arguments, int own_end, int other_end) {
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawn_file_actions_addclose(&actions, own_end);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, other_end, LINK_DESCRIPTOR);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!cause)
        cause = posix_spawnp(id, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

// The link is a socket, because writing to one need not raise SIGPIPE.
bool platform_spawn(child_process *child, char *const *arguments) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    pid_t id = 0;
    FILE *link = fdopen(ends[0], "rb");
    int cause = link ? spawn(&id, arguments, ends[0], ends[1]) : ENOMEM;
    close(ends[1]);
    if (!link)
        close(ends[0]);
    else if (cause)
        fclose(link);
    else
        *child = (child_process){link, id};
    errno = cause;
    return !cause;
}

static ssize_t send_without_signal(int link, const char *bytes, size_t size) {
#ifdef __APPLE__
    // This fails once the other end has closed, when a send would raise the signal.
    if (setsockopt(link, SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int)) != 0)
        return -1;
    return send(link, bytes, size, 0);
#else
    return send(link, bytes, size, MSG_NOSIGNAL);
#endif
}

void platform_send(const child_process *child, const void *bytes, size_t size) {
    for (size_t sent = 0; sent < size;) {
        ssize_t count =
            send_without_signal(fileno(child->link), (const char *)bytes + sent, size - sent);
        if (count < 0 && errno != EINTR)
            return;
        sent += count < 0 ? 0 : (size_t)count;
    }
}

child_end platform_finish(child_process *child) {
    fclose(child->link);
    int status = 0;
    while (waitpid((pid_t)child->id, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFSIGNALED(status) ? (child_end){.signal = WTERMSIG(status)}
                               : (child_end){.status = WEXITSTATUS(status)};
}

// ---- Threads ------------------------------------------------------------------------------------

struct platform_thread {
    pthread_t id;
    void (*run)(void *user);
    void *user;
};

struct platform_mutex {
    pthread_mutex_t own;
};

struct platform_condition {
    pthread_cond_t own;
};

// `cause` is what the pthread function that set the object up returned.
static void *keep_unless(int cause, void *object) {
    if (!cause)
        return object;
    free(object);
    errno = cause;
    return NULL;
}

static void *run_thread(void *user) {
    const platform_thread *thread = user;
    thread->run(thread->user);
    return NULL;
}

platform_thread *platform_start_thread(void (*run)(void *user), void *user) {
    platform_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (platform_thread){.run = run, .user = user};
    return keep_unless(pthread_create(&thread->id, NULL, run_thread, thread), thread);
}

void platform_join_thread(platform_thread *thread) {
    pthread_join(thread->id, NULL);
    free(thread);
}

platform_mutex *platform_create_mutex(void) {
    platform_mutex *mutex = malloc(sizeof *mutex);
    return mutex ? keep_unless(pthread_mutex_init(&mutex->own, NULL), mutex) : NULL;
}

void platform_destroy_mutex(platform_mutex *mutex) {
    if (mutex)
        pthread_mutex_destroy(&mutex->own);
    free(mutex);
}

void platform_lock(platform_mutex *mutex) {
    pthread_mutex_lock(&mutex->own);
}

void platform_unlock(platform_mutex *mutex) {
    pthread_mutex_unlock(&mutex->own);
}

platform_condition *platform_create_condition(void) {
    platform_condition *condition = malloc(sizeof *condition);
    return condition ? keep_unless(pthread_cond_init(&condition->own, NULL), condition) : NULL;
}

void platform_destroy_condition(platform_condition *condition) {
    if (condition)
        pthread_cond_destroy(&condition->own);
    free(condition);
}

void platform_wait(platform_condition *condition, platform_mutex *mutex) {
    // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions,cert-con*): the caller loops
    pthread_cond_wait(&condition->own, &mutex->own);
}

void platform_wake_all(platform_condition *condition) {
    pthread_cond_broadcast(&condition->own);
}
