#include "text.h"

#include <stdio.h>
#include <stdlib.h>

static void put_bytes(vat_text *text, const char *bytes, size_t count) {
    char *room = VAT_APPEND(&text->builder->arena.allocator, &text->bytes, count);
    if (room)
        memcpy(room, bytes, count);
    else
        vat_out_of_memory(text->builder->recorder);
}

static void put_integer(vat_text *text, int64_t value) {
    char digits[20], *end = digits + sizeof digits, *first = end;
    for (int64_t rest = value < 0 ? -value : value; rest > 0 || first == end; rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (value < 0)
        *--first = '-';
    put_bytes(text, first, (size_t)(end - first));
}

static void put_number(vat_text *text, double value, bool is_float) {
    char digits[40];
    for (int precision = is_float ? 6 : 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value + 0.0);
        double read = strtod(digits, NULL);
        if (is_float ? (float)read == (float)value : read == value)
            break;
    }
    // Whatever is not part of a number in C is the locale's decimal point.
    static const char plain[] = "0123456789+-e";
    size_t whole = strspn(digits, plain);
    put_bytes(text, digits, whole);
    if (digits[whole]) {
        const char *fraction = digits + whole + strcspn(digits + whole, plain);
        put_bytes(text, ".", 1);
        put_bytes(text, fraction, strlen(fraction));
    }
}

static void put_quoted(vat_text *text, const char *string) {
    put_bytes(text, "\"", 1);
    for (const char *c = string; *c; c++) {
        char escape[8];
        if ((unsigned char)*c < ' ' || *c == 0x7F)
            put_bytes(text, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", *c));
        else if (*c == '"' || *c == '\\')
            put_bytes(text, (char[]){'\\', *c}, 2);
        else
            put_bytes(text, c, 1);
    }
    put_bytes(text, "\"", 1);
}

void vat_put(vat_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *c = format; *c; c++) {
        if (*c != '%') {
            put_bytes(text, c, 1);
            continue;
        }
        c++;
        if (*c == 'd') { // NOLINT(bugprone-branch-clone): the branches read different types
            put_integer(text, va_arg(arguments, int));
        } else if (*c == 'u') {
            put_integer(text, va_arg(arguments, uint32_t));
        } else if (*c == 'f' || *c == 'g') {
            put_number(text, va_arg(arguments, double), *c == 'f');
        } else {
            const char *string = va_arg(arguments, const char *);
            if (*c == 'q')
                put_quoted(text, string);
            else
                put_bytes(text, string, strlen(string));
        }
    }
    va_end(arguments);
}

void vat_put_next(vat_text *text, const char *space) {
    bool opened = text->bytes.count == 0 || strchr("[{", text->bytes.items[text->bytes.count - 1]);
    vat_put(text, opened ? "%s" : ",%s", opened && *space == ' ' ? "" : space);
}

bool vat_add_file(vat_asset_builder *builder, const char *name, const void *data, size_t size) {
    vat_file file = {vat_arena_text(&builder->arena, name),
                     vat_arena_copy(&builder->arena, data, size, 1), size};
    builder->files[builder->file_count++] = file;
    return (file.name && file.data) || vat_out_of_memory(builder->recorder);
}

bool vat_finish_text(vat_text *text, const char *name) {
    vat_asset_builder *builder = text->builder;
    bool added = vat_recorder_ok(builder->recorder) &&
                 vat_add_file(builder, name, text->bytes.items, text->bytes.count);
    vat_release(&builder->arena.allocator, text->bytes.items);
    return added;
}
