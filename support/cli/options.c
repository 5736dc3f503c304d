#include "options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 64,
};

static void print_help(const command *program) {
    printf("Usage: %s", program->name);
    for (const option *o = program->options; o < program->options + program->option_count; o++) {
        if (!o->name)
            printf(" %s", o->value);
        else if (o->required)
            printf(" %s %s", o->alias ? o->alias : o->name, o->value);
    }
    printf(" [options]\n\n%s\n\n", program->summary);
    for (const option *o = program->options; o < program->options + program->option_count; o++) {
        char left[96];
        snprintf(left, sizeof left, "%s%s%s%s%s", o->alias ? o->alias : "", o->alias ? ", " : "",
                 o->name ? o->name : "", o->name && o->value ? " " : "", o->value ? o->value : "");
        printf(strlen(left) > 26 ? "  %s\n%29s%s\n" : "  %-26s%1s%s\n", left, "", o->help);
    }
    printf("  %-26s %s\n", "-h, --help", "show this");
}

static void read_numbers(const option *o, const char *text, double *numbers, int count) {
    const char *at = text;
    for (int i = 0; i < count; i++) {
        // Cut at the separator first, or "0x10" would be read as one hexadecimal number.
        char digits[64], *end;
        size_t length = strcspn(at, ",xX");
        snprintf(digits, sizeof digits, "%.*s", (int)length, at);
        numbers[i] = strtod(digits, &end);
        bool is_last = at[length] == '\0';
        if (end == digits || *end || is_last != (i + 1 == count))
            usage_error("%s takes %s, not \"%s\"", o->name, o->value, text);
        if (!(numbers[i] >= o->min && numbers[i] <= o->max))
            usage_error("%s takes numbers from %.10g to %.10g, not \"%s\"", o->name, o->min, o->max,
                        text);
        at += length + !is_last;
    }
}

static int read_choice(const option *o, const char *text) {
    int index = 0;
    for (const char *at = o->value; *at; index++) {
        size_t length = strcspn(at, "|");
        if (length == strlen(text) && strncmp(at, text, length) == 0)
            return index;
        at += length + (at[length] == '|');
    }
    usage_error("%s takes %s, not \"%s\"", o->name, o->value, text);
}

static void read_list(const option *o, char *text) {
    for (char *item = text; item;) {
        char *comma = o->commas ? strchr(item, ',') : NULL;
        if (comma)
            *comma = '\0';
        if (!*item || o->list->count == STRING_LIST_MAX)
            usage_error("%s takes %s: 1 to %d names, none of them empty", o->name, o->value,
                        STRING_LIST_MAX);
        o->list->items[o->list->count++] = item;
        item = comma ? comma + 1 : NULL;
    }
}

static void store(const option *o, char *text) {
    if (o->text) {
        *o->text = text;
    } else if (o->list) {
        read_list(o, text);
    } else if (o->choice) {
        *o->choice = read_choice(o, text);
    } else if (o->integer) {
        double number;
        read_numbers(o, text, &number, 1);
        if (number != floor(number))
            usage_error("%s takes a whole number, not \"%s\"", o->name, text);
        *o->integer = (int)number;
    } else {
        read_numbers(o, text, o->number ? o->number : o->numbers, o->number ? 1 : o->count);
    }
}

static bool is_named(const char *name, const char *word, size_t length) {
    return name && strlen(name) == length && strncmp(name, word, length) == 0;
}

static size_t find_option(const command *program, const char *word, const bool *seen) {
    size_t length = strcspn(word, "=");
    for (size_t i = 0; i < program->option_count; i++) {
        const option *o = &program->options[i];
        if (*word == '-' ? is_named(o->name, word, length) || is_named(o->alias, word, length)
                         : !o->name && !seen[i])
            return i;
    }
    usage_error("%s does not take \"%s\"; see %s --help", program->name, word, program->name);
}

void parse_options(const command *program, int argc, char **argv) {
    bool seen[MAX_OPTIONS] = {false};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_help(program);
            exit(EXIT_SUCCESS);
        }
        size_t index = find_option(program, argv[i], seen);
        const option *o = &program->options[index];
        char *equals = o->name ? strchr(argv[i], '=') : NULL;
        seen[index] = true;
        if (o->flag && equals)
            usage_error("%s takes no value", o->name);
        if (!o->flag && o->name && !equals && ++i == argc)
            usage_error("%s needs its value, %s", o->name, o->value);
        if (o->flag)
            *o->flag = true;
        else
            store(o, equals ? equals + 1 : argv[i]);
    }
    for (size_t i = 0; i < program->option_count; i++) {
        const option *o = &program->options[i];
        if (!seen[i] && (o->required || !o->name))
            usage_error("%s needs %s%s%s; see %s --help", program->name, o->name ? o->name : "",
                        o->name ? " " : "", o->value, program->name);
    }
}
