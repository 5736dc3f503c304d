// Puts the files into the folder. All are written in full under other names before any takes its
// place, so a full disk or an interruption leaves the earlier asset whole.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)

#include "base/path.h"
#include "builder.h"

#include <errno.h>
#include <sys/stat.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <io.h>
#include <process.h>
#include <windows.h>

static bool make_folder(const char *path) {
    wchar_t wide[VAT_PATH_MAX];
    return vat_widen_path(path, wide) && _wmkdir(wide) == 0;
}

static bool is_folder(const char *path) {
    wchar_t wide[VAT_PATH_MAX];
    DWORD kind = vat_widen_path(path, wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    return kind != INVALID_FILE_ATTRIBUTES && kind & FILE_ATTRIBUTE_DIRECTORY;
}

static void remove_file(const char *path) {
    wchar_t wide[VAT_PATH_MAX];
    if (vat_widen_path(path, wide))
        _wremove(wide);
}

static bool replace_file(const char *from, const char *to) {
    wchar_t wide_from[VAT_PATH_MAX], wide_to[VAT_PATH_MAX];
    errno = EACCES;
    return vat_widen_path(from, wide_from) && vat_widen_path(to, wide_to) &&
           MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING);
}

static bool reach_disk(FILE *stream) {
    return _commit(_fileno(stream)) == 0;
}

#define process_id _getpid
#else
#include <signal.h>
#include <unistd.h>

static bool make_folder(const char *path) {
    return mkdir(path, 0777) == 0;
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void remove_file(const char *path) {
    unlink(path);
}

static bool replace_file(const char *from, const char *to) {
    return rename(from, to) == 0;
}

// Some file systems cannot sync, and say so with EINVAL.
static bool reach_disk(FILE *stream) {
    return fsync(fileno(stream)) == 0 || errno == EINVAL;
}

#define process_id getpid
#endif

static bool cannot(vat_asset_builder *builder, const char *verb, const char *path) {
    return vat_fail_recorder(builder->recorder, VAT_ERROR_FILE, "cannot %s %.300s: %s", verb, path,
                             strerror(errno));
}

static bool make_folders(vat_asset_builder *builder, const char *folder) {
    char path[VAT_PATH_MAX];
    if (!vat_join_path(path, folder, ""))
        return cannot(builder, "make the folder", folder);
    for (char *end = path + 1; *end; end++) {
        if (*end != '/' && *end != '\\')
            continue;
        char separator = *end;
        *end = '\0';
        bool made = is_folder(path) || make_folder(path) || is_folder(path);
        if (!made && !end[1])
            return cannot(builder, "make the folder", path);
        *end = separator;
    }
    return true;
}

static bool draft_path(char path[VAT_PATH_MAX], const char *folder, const char *name) {
    char draft[64];
    snprintf(draft, sizeof draft, ".%s.%ld.part", name, (long)process_id());
    return vat_join_path(path, folder, draft);
}

static bool write_draft(vat_asset_builder *builder, const char *folder, const vat_file *file) {
    char path[VAT_PATH_MAX], draft[VAT_PATH_MAX];
    if (!vat_join_path(path, folder, file->name) || !draft_path(draft, folder, file->name))
        return cannot(builder, "write in", folder);
    if (is_folder(path)) {
        errno = EISDIR;
        return cannot(builder, "write", path);
    }
    FILE *stream = vat_open_file(draft, true);
    if (!stream)
        return cannot(builder, "write", path);
    if (fwrite(file->data, 1, file->size, stream) != file->size || fflush(stream) != 0 ||
        !reach_disk(stream))
        cannot(builder, "write", path);
    if (fclose(stream) != 0)
        cannot(builder, "write", path);
    return vat_recorder_ok(builder->recorder);
}

// How many pages an earlier bake wrote there. It lists them near the start of its manifest.
static int count_earlier_pages(const char *folder) {
    char path[VAT_PATH_MAX], start[8192] = "", name[32];
    FILE *stream =
        vat_join_path(path, folder, VAT_MANIFEST_FILE) ? vat_open_file(path, false) : NULL;
    if (!stream)
        return 0;
    start[fread(start, 1, sizeof start - 1, stream)] = '\0';
    fclose(stream);
    int count = 0;
    for (; count < VAT_MAX_PAGES && strstr(start, "\"" VAT_FORMAT_NAME "\""); count++) {
        snprintf(name, sizeof name, "\"" VAT_PAGE_FILE "\"", count);
        if (!strstr(start, name))
            break;
    }
    return count;
}

static bool replace_files(vat_asset_builder *builder, const char *folder) {
    char path[VAT_PATH_MAX], draft[VAT_PATH_MAX], name[32];
    int earlier_pages = count_earlier_pages(folder), drafts = 0;
    bool sound = true;
    while (sound && drafts < builder->file_count)
        sound = write_draft(builder, folder, &builder->files[drafts++]);
    for (int i = 0; i < drafts; i++) {
        if (!draft_path(draft, folder, builder->files[i].name))
            continue;
        vat_join_path(path, folder, builder->files[i].name);
        sound = sound && (replace_file(draft, path) || cannot(builder, "replace", path));
        if (!sound)
            remove_file(draft);
    }
    for (int page = builder->sheet_count; sound && page < earlier_pages; page++) {
        snprintf(name, sizeof name, VAT_PAGE_FILE, page);
        if (vat_join_path(path, folder, name))
            remove_file(path);
    }
    return sound;
}

bool vat_commit(vat_asset_builder *builder, const char *folder) {
#ifndef _WIN32
    // A request to stop waits until the folder is whole again.
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++)
        sigaddset(&held, stops[i]);
    sigprocmask(SIG_BLOCK, &held, &before);
#endif
    bool committed = make_folders(builder, folder) && replace_files(builder, folder);
#ifndef _WIN32
    sigprocmask(SIG_SETMASK, &before, NULL);
#endif
    return committed;
}
