// Applies --without, --group, --wardrobe and --wear to a model's parts. A piece is the mesh nodes
// that have one name.
#include "model.h"
#include "outfit.h"
#include "part_choice.h"

#include <stdio.h>
#include <string.h>

static int find_piece(const model_wardrobe *wardrobe, const char *name) {
    for (int i = 0; i < wardrobe->piece_count; i++)
        if (strcmp(wardrobe->piece_names[i], name) == 0)
            return i + 1;
    return 0;
}

static int find_or_add_piece(model_wardrobe *wardrobe, const char *name) {
    int piece = find_piece(wardrobe, name);
    if (piece == 0)
        wardrobe->piece_names[wardrobe->piece_count++] = name;
    return piece ? piece : wardrobe->piece_count;
}

static bool choose_parts(gltf_model *model, part_chooser *chooser) {
    const import_request *request = model->request;
    size_t kept = 0;
    for (size_t i = 0; i < model->part_count; i++) {
        model_part part = model->parts[i];
        part_choice choice =
            choose_part(chooser, &(part_names){part.name, part.node->name, part.material_name});
        if (choice.is_left_out)
            continue;
        part.group = choice.group ? gltf_print(model->context, "%s", choice.group) : NULL;
        if (request->pieces.count > 0 ? choice.is_named_as_piece : request->wardrobe)
            part.piece = find_or_add_piece(&model->wardrobe, part.node->name);
        model->parts[kept++] = part;
    }
    model->part_count = kept;
    vat_error error;
    if (!check_patterns(chooser, "mesh nodes", &error))
        return gltf_fail(model->context, error.code, "%s", error.message);
    return kept > 0 ||
           gltf_fail(model->context, VAT_ERROR_ARGUMENT, "--without leaves nothing to bake");
}

static bool refuse_piece(gltf_model *model, const char *name) {
    char known[320] = "";
    for (int i = 0; i < model->wardrobe.piece_count; i++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", i ? ", " : "",
                 model->wardrobe.piece_names[i]);
    return gltf_fail(model->context, VAT_ERROR_NOT_FOUND,
                     "it has no piece \"%s\"; the pieces are: %s", name, known);
}

// Without --wear, an instance starts as the file shows it: in every piece.
static bool choose_default_outfit(gltf_model *model) {
    model_wardrobe *wardrobe = &model->wardrobe;
    const char *const *worn = wardrobe->piece_names;
    int count = wardrobe->piece_count;
    if (model->request->wear) {
        outfit_names *names = gltf_allocate(model->context, 1, sizeof *names);
        if (!names)
            return false;
        if (!split_outfit(model->request->wear, worn, count, names))
            return refuse_piece(model, names->unknown);
        worn = names->pieces.items;
        count = names->pieces.count;
    }
    // No piece covers another, so their order does not matter.
    for (int piece = 1; piece <= wardrobe->piece_count; piece++) {
        int i = 0;
        while (i < count && worn[i] != wardrobe->piece_names[piece - 1])
            i++;
        if (i < count)
            wardrobe->default_pieces[wardrobe->default_piece_count++] = piece;
    }
    return true;
}

bool gltf_choose_parts(gltf_model *model) {
    model_wardrobe *wardrobe = &model->wardrobe;
    wardrobe->piece_names = gltf_allocate(model->context, model->part_count, sizeof(const char *));
    wardrobe->default_pieces = gltf_allocate(model->context, model->part_count, sizeof(int));
    if (!wardrobe->piece_names || !wardrobe->default_pieces)
        return false;
    part_chooser *chooser = create_part_chooser(model->request);
    if (!chooser)
        return gltf_fail(model->context, VAT_ERROR_MEMORY, "out of memory");
    bool chosen = choose_parts(model, chooser);
    destroy_part_chooser(chooser);
    return chosen && choose_default_outfit(model);
}
