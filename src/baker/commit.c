// Puts the files into the folder, which is locked against other bakes meanwhile. All are written in
// full under temporary names before any is renamed, and a rename that fails undoes those before
// it. So a full disk, a file in use or an interruption leaves the earlier asset whole.
#include "builder.h"
#include "filesystem.h"

#include <errno.h>

typedef struct file_paths {
    char final[VAT_PATH_MAX];
    char temporary[VAT_PATH_MAX]; // the new file, until it is renamed
    char backup[VAT_PATH_MAX];    // a second name for the earlier file, until the commit ends
} file_paths;

static bool find_paths(file_paths *paths, const char *folder, const char *name) {
    char temporary[64], backup[64];
    snprintf(temporary, sizeof temporary, ".%s.part", name);
    snprintf(backup, sizeof backup, ".%s.undo", name);
    return vat_join_path(paths->final, folder, name) &&
           vat_join_path(paths->temporary, folder, temporary) &&
           vat_join_path(paths->backup, folder, backup);
}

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
        // Another bake may make it between the first two calls.
        bool made = vat_is_folder(path) || vat_make_folder(path) || vat_is_folder(path);
        if (!made && !end[1])
            return cannot(builder, "make the folder", path);
        *end = separator;
    }
    return true;
}

// Removes every temporary file and backup that a bake can make, including those of a killed one.
static void remove_temporaries(const char *folder) {
    static const char *const others[] = {VAT_DATA_FILE, VAT_MESH_FILE, VAT_MANIFEST_FILE};
    for (int i = 0; i < VAT_MAX_FILES; i++) {
        char page[32];
        file_paths paths;
        snprintf(page, sizeof page, VAT_PAGE_FILE, i);
        if (find_paths(&paths, folder, i < VAT_MAX_PAGES ? page : others[i - VAT_MAX_PAGES])) {
            vat_remove_file(paths.temporary);
            vat_remove_file(paths.backup);
        }
    }
}

static bool write_temporary(vat_asset_builder *builder, const char *folder, const vat_file *file) {
    file_paths paths;
    if (!find_paths(&paths, folder, file->name))
        return cannot(builder, "write in", folder);
    if (vat_is_folder(paths.final)) {
        errno = EISDIR;
        return cannot(builder, "write", paths.final);
    }
    FILE *stream = vat_open_file(paths.temporary, true);
    if (!stream)
        return cannot(builder, "write", paths.final);
    if (fwrite(file->data, 1, file->size, stream) != file->size || fflush(stream) != 0 ||
        !vat_sync_file(stream))
        cannot(builder, "write", paths.final);
    if (fclose(stream) != 0)
        cannot(builder, "write", paths.final);
    return vat_recorder_ok(builder->recorder);
}

// Renames all the temporary files, or puts the earlier ones back. The backups are hard links, so
// that no file is ever missing; a file system without those cannot undo.
static bool rename_temporaries(vat_asset_builder *builder, const char *folder) {
    file_paths paths;
    bool is_new[VAT_MAX_FILES];
    int renamed = 0;
    for (; renamed < builder->file_count; renamed++) {
        find_paths(&paths, folder, builder->files[renamed].name);
        is_new[renamed] = !vat_link_file(paths.final, paths.backup) && errno == ENOENT;
        if (!vat_replace_file(paths.temporary, paths.final))
            break;
    }
    if (renamed == builder->file_count)
        return true;
    cannot(builder, "replace", paths.final);
    while (renamed-- > 0) {
        find_paths(&paths, folder, builder->files[renamed].name);
        if (is_new[renamed])
            vat_remove_file(paths.final);
        else
            vat_replace_file(paths.backup, paths.final);
    }
    return false;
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
    int earlier_pages = count_earlier_pages(folder);
    bool ok = true;
    remove_temporaries(folder);
    for (int i = 0; ok && i < builder->file_count; i++)
        ok = write_temporary(builder, folder, &builder->files[i]);
    ok = ok && rename_temporaries(builder, folder);
    remove_temporaries(folder);
    for (int page = builder->sheet_count; ok && page < earlier_pages; page++) {
        char path[VAT_PATH_MAX], name[32];
        snprintf(name, sizeof name, VAT_PAGE_FILE, page);
        if (vat_join_path(path, folder, name))
            vat_remove_file(path);
    }
    return ok;
}

typedef struct commit {
    vat_asset_builder *builder;
    const char *folder;
    intptr_t lock;
} commit;

static bool replace_and_unlock(void *user) {
    const commit *c = user;
    bool replaced = replace_files(c->builder, c->folder);
    vat_unlock_folder(c->lock);
    return replaced;
}

bool vat_commit(vat_asset_builder *builder, const char *folder) {
    commit c = {builder, folder};
    if (!make_folders(builder, folder))
        return false;
    if (!vat_lock_folder(folder, &c.lock))
        return cannot(builder, "write in", folder);
    return vat_run_uninterrupted(replace_and_unlock, &c);
}
