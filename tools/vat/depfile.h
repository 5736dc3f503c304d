// Tells a build system which files a bake read, as a rule in Make's syntax.
#ifndef VAT_TOOL_DEPFILE_H
#define VAT_TOOL_DEPFILE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct input_list {
    char **paths; // absolute, so that they hold from any working folder
    size_t count;
    int failure; // the errno of a path that could not be kept, or 0
} input_list;

// `path` is that of a file or folder that exists. One that is listed already is passed over.
void add_input(input_list *inputs, const char *path);
void free_inputs(input_list *inputs);

// Writes that the asset in `folder` depends on the inputs. Returns why it could not, or NULL.
const char *write_depfile(const char *path, const char *folder, const input_list *inputs);

#endif
