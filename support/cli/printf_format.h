// Has the compiler check the arguments of a function like printf(), in C and in C++.
#ifndef VAT_CLI_PRINTF_FORMAT_H
#define VAT_CLI_PRINTF_FORMAT_H

#if defined(__GNUC__) && !defined(_WIN32)
#define CLI_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define CLI_PRINTF(string, first)
#endif

#endif
