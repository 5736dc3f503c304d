// Runs the Spine sampler under Node, and records what it streams.
#include "importer.h"
#include "report.h"
#include "stream.h"

#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

extern char **environ;

enum {
    LINK_DESCRIPTOR = 3, // not standard output, where whatever wraps Node may print
    FIXED_ARGUMENTS = 11,
};

typedef struct argument_list {
    char **items; // ends in NULL
    size_t count;
    bool failed;
} argument_list;

static const char *setting(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static bool find_own_path(char path[PATH_MAX]) {
#ifdef __APPLE__
    char link[PATH_MAX];
    uint32_t size = sizeof link;
    return _NSGetExecutablePath(link, &size) == 0 && realpath(link, path);
#else
    return realpath("/proc/self/exe", path) != NULL;
#endif
}

static bool find_sampler(char path[PATH_MAX], vat_error *error) {
    char own[PATH_MAX];
    const char *given = setting("VAT_SPINE_SAMPLER", NULL);
    int length;
    if (given) {
        length = snprintf(path, PATH_MAX, "%s", given);
    } else {
        const char *slash = find_own_path(own) ? strrchr(own, '/') : NULL;
        length = snprintf(path, PATH_MAX, "%.*s/../share/vat/spine/sampler.mjs",
                          slash ? (int)(slash - own) : 0, slash ? own : "");
    }
    if (length < PATH_MAX && access(path, R_OK) == 0)
        return true;
    return spine_fail(error, VAT_ERROR_FILE,
                      "the Spine sampler is not at %s; install libvat again, or set "
                      "VAT_SPINE_SAMPLER to the path of sampler.mjs",
                      path);
}

// An option and its value are one argument, so that no name can be taken for an option.
static void add_argument(argument_list *list, const char *prefix, const char *value) {
    if (!value || list->failed)
        return;
    size_t size = strlen(prefix) + strlen(value) + 1;
    char *item = malloc(size);
    list->failed = !item;
    if (item) {
        snprintf(item, size, "%s%s", prefix, value);
        list->items[list->count++] = item;
    }
}

static void add_arguments(argument_list *list, const char *prefix, const string_list *values) {
    for (int i = 0; i < values->count; i++)
        add_argument(list, prefix, values->items[i]);
}

static argument_list make_arguments(const char *node, const char *sampler,
                                    const import_request *request) {
    int listed = request->skins.count + request->clips.count + request->composed.count +
                 request->sockets.count;
    argument_list list = {.items = calloc(FIXED_ARGUMENTS + (size_t)listed, sizeof(char *))};
    list.failed = !list.items;
    add_argument(&list, "", node);
    add_argument(&list, "", sampler);
    add_argument(&list, "--source=", request->source);
    add_argument(&list, "--atlas=", request->atlas);
    add_argument(&list, "--images=", request->images);
    add_argument(&list, "--root=", request->root);
    add_argument(&list, "--no-physics", request->no_physics ? "" : NULL);
    add_argument(&list, "--wardrobe", request->wardrobe ? "" : NULL);
    add_argument(&list, "--wear=", request->wear);
    add_arguments(&list, "--skin=", &request->skins);
    add_arguments(&list, "--clip=", &request->clips);
    add_arguments(&list, "--compose=", &request->composed);
    add_arguments(&list, "--socket=", &request->sockets);
    return list;
}

static void free_arguments(argument_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free((void *)list->items);
}

// Returns 0, or an errno.
static int spawn(pid_t *child, char **arguments, int own_end, int child_end) {
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawn_file_actions_addclose(&actions, own_end);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, child_end, LINK_DESCRIPTOR);
    if (!cause) // standard output is the report's alone
        cause = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    if (!cause)
        cause = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

// Returns our end of the link: a socket, because writing to one need not raise SIGPIPE.
static FILE *start_sampler(const import_request *request, pid_t *child, vat_error *error) {
    char sampler[PATH_MAX];
    if (!find_sampler(sampler, error))
        return NULL;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        spine_fail(error, VAT_ERROR_FILE, "cannot link to the Spine sampler: %s", strerror(errno));
        return NULL;
    }

    const char *node = setting("VAT_NODE", "node");
    argument_list arguments = make_arguments(node, sampler, request);
    FILE *link = fdopen(ends[0], "rb");
    int cause =
        link && !arguments.failed ? spawn(child, arguments.items, ends[0], ends[1]) : ENOMEM;
    free_arguments(&arguments);
    close(ends[1]);
    if (!cause)
        return link;

    if (link)
        fclose(link);
    else
        close(ends[0]);
    spine_fail(error, VAT_ERROR_FILE,
               "cannot start %s (%s); baking Spine needs Node.js 18 or later, so install it, or "
               "set VAT_NODE to its path",
               node, strerror(cause));
    return NULL;
}

static void send_all(const void *bytes, size_t size, void *user) {
    for (size_t sent = 0; sent < size;) {
        ssize_t count = send(fileno(user), (const char *)bytes + sent, size - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return;
        sent += count < 0 ? 0 : (size_t)count;
    }
}

static void explain_end(const char *source, int status, vat_error *error) {
    if (WIFSIGNALED(status))
        spine_fail(error, VAT_ERROR_FORMAT,
                   "%s: the Spine sampler was ended by signal %d; the file may be damaged, or "
                   "memory short",
                   source, WTERMSIG(status));
    else
        spine_fail(error, VAT_ERROR_FORMAT,
                   "%s: the Spine sampler stopped early, with status %d; check that Node.js is "
                   "version 18 or later",
                   source, WEXITSTATUS(status));
}

vat_recorder *import_spine(const import_request *request, vat_error *error) {
    pid_t child = 0;
    FILE *records = start_sampler(request, &child, error);
    if (!records)
        return NULL;
    sampler_link link = {.records = records, .send = send_all, .user = records};
    vat_recorder *recorder = record_stream(&link, request, error);

    // The sampler ends at its next read or write.
    fclose(records);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (link.ended)
        explain_end(request->source, status, error);
    return recorder;
}
