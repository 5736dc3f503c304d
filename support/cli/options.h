// Command lines.
#ifndef VAT_CLI_OPTIONS_H
#define VAT_CLI_OPTIONS_H

#include "output.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    STRING_LIST_MAX = 4096,
};

typedef struct string_list {
    const char *items[STRING_LIST_MAX]; // they point into argv
    int count;
} string_list;

// One of the targets is set. An option without a name is the program's one required argument.
typedef struct option {
    const char *name;  // "--size"
    const char *alias; // "-o"
    const char *value; // "WxH", as the help shows it
    const char *help;
    bool required;
    bool *flag;
    const char **text;
    int *integer;
    double *number;
    double *numbers; // exactly `count`, parted by commas or an x
    int count;
    double min, max;   // of integers and numbers
    int *choice;       // the index among the alternatives in `value`, such as "vertex|bone"
    string_list *list; // the option may be repeated
    bool commas;       // and each value of the list is split at its commas
} option;

typedef struct command {
    const char *name; // "vat bake"
    const char *summary;
    const option *options;
    size_t option_count;
} command;

// Fills the options' targets from argv[1..]. Exits after --help, or on wrong usage.
void parse_options(const command *program, int argc, char **argv);

#endif
