// Command lines, and the manners that every program of the project shares.
#ifndef VAT_CLI_OPTIONS_H
#define VAT_CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    EXIT_USAGE = 2,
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

#if defined(__GNUC__) && !defined(_WIN32)
#define CLI_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define CLI_PRINTF(string, first)
#endif

// Both print a line on standard error. The first exits; the second returns EXIT_FAILURE.
_Noreturn void usage_error(const char *format, ...) CLI_PRINTF(1, 2);
int report_failure(const char *format, ...) CLI_PRINTF(1, 2);

// `text` with its control characters replaced, cut to fit `buffer`, which is returned.
const char *printable(const char *text, char *buffer, size_t size);

#endif
