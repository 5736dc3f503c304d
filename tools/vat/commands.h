// The subcommands of `vat`. Each takes the words from its own name on, and returns the exit status.
#ifndef VAT_TOOL_COMMANDS_H
#define VAT_TOOL_COMMANDS_H

#include "options.h"

#include <vat/vat.h>

int run_bake(int argc, char **argv);
int run_info(int argc, char **argv);
int run_render(int argc, char **argv);
int run_view(int argc, char **argv);

// An asset's counts and sizes: as a line of text, or as the keys of a JSON object left open.
void print_totals(const vat_asset *asset, bool json);

// Prints the levels of detail as a table, if there are any, or as a further key of that object.
void print_levels(const vat_asset *asset, bool json);

// Sets the clip and the skin of `desc`, whose model came from `folder`. NULL names the first.
// Prints why it fails.
bool find_clip_and_skin(const char *folder, const char *clip, const char *skin,
                        vat_spawn_desc *desc);

// Dresses an instance as --wear and each --color say; `wear` may be NULL. Prints why it fails.
bool dress_as_asked(vat_crowd *crowd, vat_instance instance, const char *wear,
                    const string_list *colors);

// Makes a crowd of this model draw at the `finest_level` of its view, however near or far.
void let_views_choose_levels(const vat_model *model, vat_crowd_desc *desc);

// The library logs why it fails.
bool draw_level(vat_crowd *crowd, const float *view_projection, int level);

// Prints why it fails.
bool check_level(const char *folder, const vat_model *model, int level);

// Six hexadecimal digits, as three channels from 0 to 1. Anything else is wrong usage of the
// option.
void read_color(const char *option_name, const char *text, float rgb[3]);

#endif
