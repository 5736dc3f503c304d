// Runs the Spine sampler under Node, and records what it streams.
#include "importer.h"
#include "platform.h"
#include "report.h"
#include "stream.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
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

static bool find_sampler(char path[PLATFORM_PATH_SIZE], vat_error *error) {
    char own[PLATFORM_PATH_SIZE];
    const char *given = setting("VAT_SPINE_SAMPLER", NULL);
    int length;
    if (given) {
        length = snprintf(path, PLATFORM_PATH_SIZE, "%s", given);
    } else {
        int folder_length = platform_own_path(own) ? (int)(platform_file_name(own) - own) : 0;
        length = snprintf(path, PLATFORM_PATH_SIZE, "%.*s%s../share/vat/spine/sampler.mjs",
                          folder_length, own, folder_length ? "" : "/");
    }
    if (length < PLATFORM_PATH_SIZE && platform_file_status(path).kind == FILE_PLAIN)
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

// The link is not the sampler's standard output, because whatever wraps Node may print there.
static bool start_sampler(const import_request *request, child_process *sampler, vat_error *error) {
    char script[PLATFORM_PATH_SIZE];
    if (!find_sampler(script, error))
        return false;
    const char *node = setting("VAT_NODE", "node");
    argument_list arguments = make_arguments(node, script, request);
    bool started = !arguments.failed && platform_spawn(sampler, arguments.items);
    if (!started)
        spine_fail(error, VAT_ERROR_FILE,
                   "cannot start %s (%s); baking Spine needs Node.js 18 or later, so install it, "
                   "or set VAT_NODE to its path",
                   node, strerror(arguments.failed ? ENOMEM : errno));
    free_arguments(&arguments);
    return started;
}

static void send_request(const void *bytes, size_t size, void *sampler) {
    platform_send(sampler, bytes, size);
}

static void explain_end(const char *source, child_end end, vat_error *error) {
    if (end.signal)
        spine_fail(error, VAT_ERROR_FORMAT,
                   "%s: the Spine sampler was ended by signal %d; the file may be damaged, or "
                   "memory short",
                   source, end.signal);
    else
        spine_fail(error, VAT_ERROR_FORMAT,
                   "%s: the Spine sampler stopped early, with status %d; check that Node.js is "
                   "version 18 or later",
                   source, end.status);
}

vat_recorder *import_spine(const import_request *request, vat_error *error) {
    child_process sampler;
    if (!start_sampler(request, &sampler, error))
        return NULL;
    sampler_link link = {.records = sampler.link, .send = send_request, .user = &sampler};
    vat_recorder *recorder = record_stream(&link, request, error);
    child_end end = platform_finish(&sampler); // it ends at its next read or write
    if (link.ended)
        explain_end(request->source, end, error);
    return recorder;
}
