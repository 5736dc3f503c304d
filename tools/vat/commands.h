// The subcommands of `vat`. Each takes the words from its own name on, and returns the exit status.
#ifndef VAT_TOOL_COMMANDS_H
#define VAT_TOOL_COMMANDS_H

#include <vat/vat.h>

int run_bake(int argc, char **argv);
int run_info(int argc, char **argv);
int run_render(int argc, char **argv);
int run_view(int argc, char **argv);

// An asset's counts and sizes: as a line of text, or as the keys of a JSON object left open.
void print_totals(const vat_asset *asset, bool json);

#endif
