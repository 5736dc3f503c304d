// Where a load's bytes come from, and what it may spend on them.
#include "base/path.h"
#include "loader.h"

#include <errno.h>

bool vat_stop(vat_loader *loader, vat_result code, const char *format, ...) {
    if (!vat_loading(loader))
        return false;
    vat_error cause;
    va_list arguments;
    va_start(arguments, format);
    vat_write_error(&cause, code, format, arguments);
    va_end(arguments);

    char path[VAT_PATH_MAX];
    vat_join_path(path, loader->desc->folder ? loader->desc->folder : "", loader->file);
    // A long path loses its start, so that the cause always fits.
    size_t length = strlen(path), skipped = length > 200 ? length - 200 : 0;
    return vat_fail(&loader->error, code, "%s%s: %s", skipped ? "..." : "", path + skipped,
                    cause.message);
}

bool vat_within(vat_loader *loader, double count, double limit, const char *what,
                const char *field) {
    if (count > limit)
        vat_stop(loader, VAT_ERROR_LIMIT, "%.0f %s is over the limit of %.0f (vat_limits.%s)",
                 count, what, limit, field);
    return vat_loading(loader);
}

bool vat_spend(vat_loader *loader, double bytes) {
    if (!vat_within(loader, (double)loader->used_bytes + bytes, (double)loader->limits.memory_bytes,
                    "bytes of memory", "memory_bytes"))
        return false;
    loader->used_bytes += (size_t)bytes;
    return true;
}

void *vat_keep(vat_loader *loader, double count, size_t size) {
    enum {
        BLOCK_OVERHEAD = 32
    };
    if (!vat_spend(loader, count * (double)size + BLOCK_OVERHEAD))
        return NULL;
    void *block = vat_arena_allocate(&loader->asset->arena, (size_t)count, size);
    if (!block)
        vat_stop(loader, VAT_ERROR_MEMORY, "out of memory");
    return block;
}

static bool fits(vat_loader *loader, size_t size) {
    return vat_within(loader, (double)size, (double)loader->limits.file_bytes, "bytes in a file",
                      "file_bytes");
}

static bool read_stream(vat_loader *loader, FILE *stream, vat_file *file) {
    // Reading a byte first tells a folder from a file.
    bool readable = fgetc(stream) != EOF || !ferror(stream);
    long size = readable && fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    if (size < 0 || fseek(stream, 0, SEEK_SET) != 0)
        return vat_stop(loader, VAT_ERROR_FILE, "cannot be read: %s", strerror(errno));
    if (!fits(loader, (size_t)size) || !vat_spend(loader, (double)size))
        return false;
    void *data = vat_allocate(&loader->desc->allocator, (size_t)size, 1);
    if (!data)
        return vat_stop(loader, VAT_ERROR_MEMORY, "out of memory");
    if (fread(data, 1, (size_t)size, stream) != (size_t)size) {
        vat_release(&loader->desc->allocator, data);
        return vat_stop(loader, VAT_ERROR_FILE, "cannot be read to its end");
    }
    file->data = data;
    file->size = (size_t)size;
    return true;
}

static bool read_from_folder(vat_loader *loader, vat_file *file) {
    char path[VAT_PATH_MAX];
    FILE *stream =
        vat_join_path(path, loader->desc->folder, file->name) ? vat_open_file(path, false) : NULL;
    if (!stream)
        return vat_stop(loader, VAT_ERROR_FILE, "cannot be opened: %s", strerror(errno));
    bool read = read_stream(loader, stream, file);
    fclose(stream);
    return read;
}

static bool find_in_memory(vat_loader *loader, vat_file *file) {
    for (int i = 0; i < loader->desc->file_count; i++) {
        const vat_file *given = &loader->desc->files[i];
        if (given->name && given->data && strcmp(given->name, file->name) == 0) {
            *file = *given;
            return fits(loader, file->size);
        }
    }
    return vat_stop(loader, VAT_ERROR_FILE, "is not among the files given");
}

static bool ask_host(vat_loader *loader, vat_file *file) {
    if (!loader->desc->read(file, loader->desc->user))
        return vat_stop(loader, VAT_ERROR_FILE, "the read callback did not find it");
    if (!file->data)
        vat_stop(loader, VAT_ERROR_FILE, "the read callback gave no data");
    if (fits(loader, file->size))
        return true;
    vat_close_source(loader, file);
    return false;
}

bool vat_open_source(vat_loader *loader, const char *name, vat_file *file) {
    if (!vat_loading(loader))
        return false;
    loader->file = name;
    *file = (vat_file){.name = name};
    bool found = loader->desc->folder  ? read_from_folder(loader, file)
                 : loader->desc->files ? find_in_memory(loader, file)
                                       : ask_host(loader, file);
    loader->asset->info.file_bytes += file->size;
    return found;
}

void vat_close_source(vat_loader *loader, vat_file *file) {
    if (loader->desc->folder) {
        vat_release(&loader->desc->allocator, (void *)file->data);
        loader->used_bytes -= file->size;
    } else if (loader->desc->read && loader->desc->done) {
        loader->desc->done(file, loader->desc->user);
    }
}
