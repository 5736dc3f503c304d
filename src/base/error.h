// Failures and warnings as sentences.
#ifndef VAT_ERROR_H
#define VAT_ERROR_H

#include <vat/vat.h>

#include <stdarg.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define VAT_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define VAT_PRINTF(string, first)
#endif

// Both accept a NULL `error`. vat_fail() returns false, to end a function that returns success.
void vat_write_error(vat_error *error, vat_result code, const char *format, va_list arguments);
bool vat_fail(vat_error *error, vat_result code, const char *format, ...) VAT_PRINTF(3, 4);

// Sends to `log`, or without one to standard error.
void vat_log(vat_log_fn *log, void *user, const vat_error *error);
void vat_warn(vat_log_fn *log, void *user, const char *format, ...) VAT_PRINTF(3, 4);

#endif
