// What every stage of one import shares: its memory, its failure and its warnings.
#ifndef VAT_GLTF_JOB_H
#define VAT_GLTF_JOB_H

#include <vat/vat.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define GLTF_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define GLTF_PRINTF(string, first)
#endif

typedef struct gltf_job {
    const char *path;
    vat_error error;
    vat_log_fn *log; // NULL: standard error
    void *log_user;
    struct gltf_block *blocks;
    size_t bytes;
    struct gltf_warning *warnings;
} gltf_job;

// Zeroed memory that lasts until gltf_end_job(), so that a stage may fail without cleaning up.
// NULL only on failure, even for a count of 0.
void *gltf_allocate(gltf_job *job, size_t count, size_t size);
char *gltf_print(gltf_job *job, const char *format, ...) GLTF_PRINTF(2, 3);
void gltf_end_job(gltf_job *job);

// Each puts the file's name before the sentence. The first failure is kept; both return false.
bool gltf_fail(gltf_job *job, vat_result code, const char *format, ...) GLTF_PRINTF(3, 4);
#define gltf_damaged(job, ...) gltf_fail(job, VAT_ERROR_FORMAT, __VA_ARGS__)

// A warning that was already given is not repeated.
void gltf_warn(gltf_job *job, const char *format, ...) GLTF_PRINTF(2, 3);

// Whether `index` is one of the file's `count` things of a kind; otherwise fails, blaming `user`.
bool gltf_exists(gltf_job *job, const char *user, const char *kind, int index, size_t count);

#ifdef __cplusplus
}
#endif

#endif
