#include "advice.h"
#include "commands.h"
#include "depfile.h"
#include "importer.h"
#include "platform.h"
#include "source_kind.h"
#include "text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct bake_options {
    import_request request;
    const char *output, *depfile;
    bool json;
} bake_options;

static input_list inputs;

static void note_input(const char *path) {
    add_input(&inputs, path);
}

static void clear_progress(void) {
    if (platform_has_terminal())
        fprintf(stderr, "\r\033[K");
}

static void show_progress(const char *clip, int index, int count) {
    char name[48];
    clear_progress();
    if (platform_has_terminal())
        fprintf(stderr, "Baking %d of %d: %s", index + 1, count,
                printable(clip, name, sizeof name));
}

static void show_note(vat_result code, const char *message, void *user) {
    char advised[1024], clean[1024];
    (void)code, (void)user;
    clear_progress();
    advise_with_flags(message, advised, sizeof advised);
    fprintf(stderr, "note: %s\n", printable(advised, clean, sizeof clean));
}

static void read_root_axes(const char *axes, import_request *request) {
    if (axes && (!request->root || !*axes || axes[strspn(axes, "xyz")]))
        usage_error("--root-axes takes some of x, y and z, and goes with --root-motion");
    for (const char *axis = axes; axis && *axis; axis++)
        request->root_axes[*axis - 'x'] = true;
}

static void read_sprite_options(const double grid[2], const double pivot[2],
                                sprite_request *sprite) {
    for (int i = 0; i < 2; i++) {
        sprite->grid[i] = (int)grid[i];
        sprite->pivot[i] = isnan(pivot[i]) ? 0.5 : pivot[i];
        if (sprite->grid[i] != grid[i])
            usage_error("--grid takes whole numbers of columns and rows");
    }
    sprite->is_given = sprite->grid[0] || !isnan(pivot[0]) || sprite->nearest;
}

static void check_wardrobe_options(import_request *request) {
    request->wardrobe |= request->pieces.count > 0;
    if (request->wear && !request->wardrobe)
        usage_error("--wear goes with --wardrobe; to bake one outfit alone, use --skin A+B or "
                    "--without");
    for (int i = 0; i < request->groups.count; i++)
        if (strcspn(request->groups.items[i], "=") == 0)
            usage_error("--group needs a name, as in team=cape,shield");
}

static void read_level_options(const string_list *errors, import_request *request) {
    if (request->no_levels && request->levels.count > 0)
        usage_error("give --lod or --no-lod, not both");
    if (request->levels.count > IMPORT_MOST_LEVELS)
        usage_error("--lod may be given up to %d times", IMPORT_MOST_LEVELS);
    if (errors->count > 0 && errors->count != request->levels.count)
        usage_error("--lod-errors needs one length for each --lod");
    for (int i = 0; i < errors->count; i++) {
        char *end;
        float error = request->level_errors[i] = strtof(errors->items[i], &end);
        if (*end || !(error > (i > 0 ? request->level_errors[i - 1] : 0) && error <= 1e9f))
            usage_error("--lod-errors takes lengths above 0, each more than the last, not \"%s\"",
                        errors->items[i]);
    }
}

static void read_options(int argc, char **argv, bake_options *options) {
    static const vat_limits default_limits;
    static string_list level_errors;
    import_request *request = &options->request;
    vat_recorder_desc *desc = &request->recorder;
    const char *axes = NULL;
    double scale = 1, grid[2] = {0}, pivot[2] = {NAN, NAN};
    int encoding = 0, mode = 0, alpha = 0, blend = 0;
    // clang-format off
    const option table[] = {
        {.value = "SOURCE", .help = "a Spine export (.json, .skel), a 3D model (.gltf, .glb, .vrm, .fbx), an image or a sequence (run_#.png)", .text = &request->source},
        {"--output", "-o", "DIR", "the asset folder to write", .required = true, .text = &options->output},
        {"--clips", .value = "A,B", .help = "bake only these; for a sprite, each is NAME=FIRST-LAST", .list = &request->clips, .commas = true},
        {"--tolerance", .value = "SHARE", .help = "how far a vertex may stray, of the character's size (0.0025)", .number = &desc->tolerance, .min = 1e-6, .max = 1},
        {"--fps", .value = "N", .help = "fix the rate instead; a sprite's pictures a second (12)", .number = &desc->fps, .min = 0.01, .max = 1000},
        {"--scale", .value = "N", .help = "multiply every length", .number = &scale, .min = 1e-6, .max = 1e6},
        {"--sockets", .value = "A,B", .help = "bones, points or nodes that the game can ask for", .list = &request->sockets, .commas = true},
        {"--root-motion", .value = "BONE", .help = "take this bone's travel out, for the game to apply", .text = &request->root},
        {"--root-axes", .value = "XYZ", .help = "along these axes (x in 2D, xz in 3D)", .text = &axes},
        {"--wardrobe", .help = "make each Spine skin (or each of --skin), or each mesh node, a piece for outfits", .flag = &request->wardrobe},
        {"--pieces", .value = "A,B", .help = "3D: a wardrobe in which only these mesh nodes are pieces; * is a wildcard", .list = &request->pieces, .commas = true},
        {"--wear", .value = "A+B", .help = "the pieces that an instance starts in", .text = &request->wear},
        {"--group", .value = "NAME=A,B", .help = "parts that a game colours together, named as for --without; up to 8 times", .list = &request->groups},
        {"--without", .value = "A,B", .help = "leave out these slots, attachments, mesh nodes or materials; * is a wildcard", .list = &request->without, .commas = true},
        {"--layout", .value = "packed-xy-rgba|split-xy-rg", .help = "the data's encoding (packed)", .choice = &encoding},
        {"--max-texture", .value = "N", .help = "the largest page side, from 2048", .integer = &desc->max_texture_size, .min = 2048, .max = 16384},
        {"--atlas", .value = "FILE", .help = "Spine: the atlas, if it is not found beside the source", .text = &request->atlas},
        {"--images", .value = "DIR", .help = "a folder of loose images: in place of Spine's atlas, or a 3D model's textures", .text = &request->images},
        {"--skin", .value = "NAME", .help = "Spine: a skin, A+B combined, or NAME=A+B; repeat for several", .list = &request->skins, .commas = true},
        {"--compose", .value = "NAME=A+B", .help = "also bake these tracks as one clip (3D: NAME=* joins all); may be repeated", .list = &request->composed},
        {"--no-physics", .help = "Spine: leave physics constraints off", .flag = &request->no_physics},
        {"--alpha", .value = "auto|straight|pma", .help = "Spine: the atlas's alpha, if it says it wrong; a sprite's (straight)", .choice = &alpha},
        {"--keep-atlas", .help = "Spine: keep the pages' layout, which has no room for mipmaps", .flag = &desc->keep_atlas},
        {"--mode", .value = "auto|vertex|bone", .help = "what to store (Spine: vertex; 3D: the smaller that is within tolerance)", .choice = &mode},
        {"--animations", .value = "FILE", .help = "3D: add the clips of this glTF or FBX file, by bone name; may be repeated", .list = &request->animations},
        {"--trim", .help = "3D: start each clip at its first key", .flag = &request->trim},
        {"--blend", .value = "auto|keep|mask|opaque", .help = "3D: what blended materials become (opaque where their alpha is 1)", .choice = &blend},
        {"--lod", .value = "FILE", .help = "3D: take the next level of detail from this model, instead of making levels; may be repeated", .list = &request->levels},
        {"--lod-errors", .value = "A,B", .help = "3D: the error of each --lod, in the source's units (measured)", .list = &level_errors, .commas = true},
        {"--no-lod", .help = "3D: leave the levels of detail out", .flag = &request->no_levels},
        {"--no-maps", .help = "3D: leave the normal and metallic-roughness maps out", .flag = &request->no_maps},
        {"--no-outside-files", .help = "3D: refuse a model that names a file outside its folder", .flag = &request->no_outside_files},
        {"--no-skeleton", .help = "leave the skeleton out: smaller, but limbs shrink in fades", .flag = &request->no_skeleton},
        {"--no-hit-boxes", .help = "Spine: leave the bounding boxes out", .flag = &request->no_hit_boxes},
        {"--grid", .value = "COLUMNSxROWS", .help = "sprite: the image is a sheet of this many cells", .numbers = grid, .count = 2, .min = 1, .max = 16384},
        {"--pivot", .value = "X,Y", .help = "sprite: its origin, as shares of a picture from the lower left (0.5,0.5)", .numbers = pivot, .count = 2, .min = -1000, .max = 1000},
        {"--nearest", .help = "sprite: do not filter linearly, for pixel art", .flag = &request->sprite.nearest},
        {"--depfile", .value = "FILE", .help = "list the files that the bake read, as a rule for Make or Ninja", .text = &options->depfile},
        {"--json", .help = "print the report as one JSON object", .flag = &options->json},
    };
    // clang-format on
    parse_options(&(command){"vat bake", "Bakes animation into an asset folder.", table,
                             sizeof table / sizeof *table},
                  argc, argv);
    if (!*options->output)
        usage_error("--output needs the name of a folder");
    if (options->depfile && !*options->depfile)
        usage_error("--depfile needs the name of a file");
    if (desc->fps > 0 && desc->tolerance > 0)
        usage_error("give --fps or --tolerance, not both");
    if (request->atlas && request->images)
        usage_error("give --atlas or --images, not both");
    read_level_options(&level_errors, request);
    read_root_axes(axes, request);
    read_sprite_options(grid, pivot, &request->sprite);
    check_wardrobe_options(request);
    desc->scale = (float)scale;
    desc->encoding = (vat_encoding)encoding;
    desc->log = show_note;
    desc->limits = &default_limits;
    request->mode = (import_mode)mode;
    request->alpha = (vat_alpha)alpha;
    request->blend = (import_blend)blend;
    request->progress = show_progress;
    request->note_input = options->depfile ? note_input : NULL;
}

static bool ends_with(const char *text, const char *end) {
    size_t length = strlen(text), tail = strlen(end);
    return length >= tail && reads_alike(text + length - tail, end);
}

static vat_recorder *refuse(vat_error *error, const char *source, const char *cause) {
    error->code = VAT_ERROR_UNSUPPORTED;
    snprintf(error->message, sizeof error->message, "%s: %s", source, cause);
    return NULL;
}

// The name decides only for a file that is missing or damaged, so that the right importer says so.
static bool is_model(const char *source) {
    source_kind kind = identify_source_file(source);
    if (kind != SOURCE_UNKNOWN)
        return kind != SOURCE_SPINE_JSON && kind != SOURCE_IMAGE;
    return ends_with(source, ".gltf") || ends_with(source, ".glb") || ends_with(source, ".vrm") ||
           ends_with(source, ".fbx");
}

static bool is_sprite(const char *source) {
    source_kind kind = identify_source_file(source);
    if (kind != SOURCE_UNKNOWN)
        return kind == SOURCE_IMAGE;
    return ends_with(source, ".png") || ends_with(source, ".jpg") || ends_with(source, ".jpeg") ||
           ends_with(source, ".webp");
}

// Why the options do not suit a 2D source, or NULL.
static const char *find_3d_option(const import_request *request) {
    if (request->animations.count > 0)
        return "--animations is for glTF and FBX, and this is neither";
    if (request->pieces.count > 0)
        return "--pieces is for glTF and FBX; choose a Spine wardrobe's pieces with --skin";
    if (request->levels.count > 0 || request->no_levels)
        return "--lod and --no-lod are for glTF and FBX, and this is neither";
    if (request->no_maps)
        return "--no-maps is for glTF and FBX, and this is neither";
    if (request->trim)
        return "--trim is for glTF and FBX, and this is neither";
    if (request->blend != IMPORT_BLEND_AUTO)
        return "--blend is for glTF and FBX, and this is neither";
    return request->no_outside_files ? "--no-outside-files is for glTF and FBX, and this is neither"
                                     : NULL;
}

static vat_recorder *import(const import_request *request, vat_error *error) {
    const char *source = request->source;
    if (is_sprite(source) && (request->wardrobe || request->groups.count || request->without.count))
        return refuse(error, source, "an image has no parts for --wardrobe, --group or --without");
    if (is_sprite(source))
        return find_3d_option(request) ? refuse(error, source, find_3d_option(request))
                                       : import_sprite(request, error);
    if (request->sprite.is_given)
        return refuse(error, source,
                      "--grid, --pivot and --nearest are for images, and this is none");
    if (is_model(source)) {
#ifdef VAT_HAS_GLTF
        return import_gltf(request, error);
#else
        return refuse(error, source,
                      "this vat was built without glTF and FBX, which need VAT_3D and tinygltf "
                      "(libtinygltf-dev)");
#endif
    }
    if (find_3d_option(request))
        return refuse(error, source, find_3d_option(request));
    if (request->mode == IMPORT_BONE &&
        (request->no_skeleton || request->recorder.encoding == VAT_ENCODING_SPLIT))
        return refuse(error, source,
                      "--mode bone plays a Spine export by its skeleton, which --no-skeleton and "
                      "--layout split-xy-rg leave out");
    return import_spine(request, error);
}

static void print_json_report(const vat_recorder *recorder) {
    const vat_clip_report *clip;
    printf(",\n \"clips\": [");
    for (int i = 0; (clip = vat_get_clip_report(recorder, i)); i++) {
        printf("%s\n  {\"name\": ", i ? "," : "");
        print_json_text(clip->name);
        printf(", \"duration\": %.10g, \"fps\": %.10g, \"frames\": %d, \"error\": %g, "
               "\"error_share\": %g, "
               "\"color_error\": %g, \"held\": %d, \"capped\": %s, \"bytes\": %zu}",
               clip->duration, clip->fps, clip->frame_count, clip->error, clip->error_share,
               clip->color_error, clip->held_count, clip->capped ? "true" : "false",
               clip->data_bytes);
    }
    printf("]}\n");
}

static void print_table(const vat_recorder *recorder) {
    const vat_clip_report *clip;
    bool any_capped = false;
    printf("%-28s %8s %5s %10s %7s %5s %10s\n", "clip", "seconds", "fps", "error", "of size",
           "held", "data");
    for (int i = 0; (clip = vat_get_clip_report(recorder, i)); i++) {
        char name[128], size[16];
        printf("%-28s %8.3f %5g %10.3g %6.2f%% %5d %10s%s\n",
               printable(clip->name, name, sizeof name), clip->duration, clip->fps, clip->error,
               100 * clip->error_share, clip->held_count, size_text(clip->data_bytes, size),
               clip->capped ? "  capped" : "");
        any_capped |= clip->capped;
    }
    if (any_capped)
        printf(
            "A capped clip misses the tolerance somewhere even at 120 fps; --fps can go higher.\n");
}

static void print_report(const bake_options *options, const vat_recorder *recorder) {
    const vat_asset *asset = vat_get_baked_asset(recorder);
    if (options->json) {
        print_totals(asset, true);
        print_levels(asset, true);
        print_json_report(recorder);
    } else {
        char folder[512];
        print_table(recorder);
        print_levels(asset, false);
        printf("\nWrote %s, ", printable(options->output, folder, sizeof folder));
        print_totals(asset, false);
    }
}

static int write_asset(const bake_options *options, vat_recorder *recorder) {
    char message[1024];
    if (vat_bake(recorder, options->output) != VAT_OK)
        return report_failure(
            "%s: %s", options->request.source,
            advise_with_flags(vat_get_recorder_error(recorder)->message, message, sizeof message));
    // The depfile comes second, because it may lie in the folder that the bake makes.
    const char *cause =
        options->depfile ? write_depfile(options->depfile, options->output, &inputs) : NULL;
    if (cause)
        return report_failure("the asset is baked, but the depfile %s cannot be written: %s",
                              options->depfile, cause);
    print_report(options, recorder);
    return EXIT_SUCCESS;
}

int run_bake(int argc, char **argv) {
    static bake_options options;
    read_options(argc, argv, &options);
    vat_error error = {0};
    vat_recorder *recorder = import(&options.request, &error);
    clear_progress();
    char message[1024];
    int status =
        recorder ? write_asset(&options, recorder)
                 : report_failure("%s", advise_with_flags(error.message, message, sizeof message));
    vat_destroy_recorder(recorder);
    free_inputs(&inputs);
    return status;
}
