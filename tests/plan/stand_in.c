#include "stand_in.h"

#include "renderer/renderer.h"
#include "support.h"

#include <stdlib.h>

enum {
    MAX_IDS = 1024,
    MAX_VARIANTS = 256,
};

typedef struct object {
    bool exists;
    size_t bytes;
} object;

struct vat_renderer {
    bool has_gl;
    object objects[MAX_IDS];
    vat_variant variants[MAX_VARIANTS];
    int variant_count;
};

stand_in_list stand_in;
static vat_renderer only;

vat_renderer *vat_create_renderer(vat_environment *environment, const vat_desc *desc) {
    (void)environment;
    (void)desc;
    return &only;
}

void vat_destroy_renderer(vat_renderer *renderer) {
    assert_int_equal(stand_in_count_objects(), 0);
    vat_close_gl(renderer, false);
}

bool vat_open_gl(vat_renderer *renderer, vat_error *error) {
    (void)error;
    return renderer->has_gl = true;
}

void vat_close_gl(vat_renderer *renderer, bool lost) {
    (void)lost;
    *renderer = (vat_renderer){0};
}

bool vat_has_gl(const vat_renderer *renderer) {
    return renderer->has_gl;
}

vat_capabilities vat_get_capabilities(const vat_renderer *renderer) {
    (void)renderer;
    return (vat_capabilities){.max_texture_size = 2048, .instancing = true, .dual_source = true};
}

void vat_read_viewport_size(const vat_renderer *renderer, int size[2]) {
    (void)renderer;
    size[0] = size[1] = 1000;
}

bool vat_has_several_draw_buffers(const vat_renderer *renderer) {
    (void)renderer;
    return false;
}

int stand_in_count_objects(void) {
    int count = 0;
    for (vat_gpu_id id = VAT_STAGING_BUFFER + 1; id < MAX_IDS; id++)
        count += only.objects[id].exists;
    return count;
}

static void assert_holds(vat_gpu_id id, size_t offset, size_t bytes) {
    assert_true(only.objects[id].exists);
    assert_true(offset + bytes <= only.objects[id].bytes);
}

static bool is_compiled(vat_variant variant) {
    for (int i = 0; i < only.variant_count; i++)
        if (only.variants[i] == variant)
            return true;
    return false;
}

static void check_draw(const vat_draw_call *draw) {
    assert_true(is_compiled(draw->variant));
    for (int i = 0; i < VAT_MAX_BINDINGS && draw->bindings[i].format; i++) {
        const vat_vertex_layout *layout = &vat_vertex_layouts[draw->bindings[i].format];
        assert_holds(draw->bindings[i].buffer, draw->bindings[i].offset,
                     (size_t)layout->stride * (layout->per_instance ? draw->instances : 1));
    }
    if (draw->indices)
        assert_holds(draw->indices, 0,
                     (size_t)(draw->first + draw->count) *
                         (draw->primitive == VAT_TRIANGLES_16 ? 2 : 4));
    for (int unit = 0; unit < VAT_TEXTURE_UNITS; unit++)
        if (draw->textures[unit].id)
            assert_holds(draw->textures[unit].id, 0, 0);
    if (!draw->offscreen && stand_in.draw_count < TEST_COUNT(stand_in.draws))
        stand_in.draws[stand_in.draw_count] = *draw;
    (*(draw->offscreen ? &stand_in.offscreen_count : &stand_in.draw_count))++;
}

static void check_command(const vat_commands *commands, const vat_command *command) {
    object *made = &only.objects[command->object];
    stand_in.counts[command->kind]++;
    if (command->kind == VAT_COMPILE) {
        assert_true(vat_variant_is_legal(command->as.variant) && only.variant_count < MAX_VARIANTS);
        if (!is_compiled(command->as.variant))
            only.variants[only.variant_count++] = command->as.variant;
    } else if (command->kind == VAT_CREATE_ARRAY || command->kind == VAT_REFILL) {
        *made = (object){true, vat_array_bytes(command->as.array.kind, command->as.array.bytes)};
    } else if (command->kind == VAT_CREATE_IMAGE) {
        made->exists = true;
    } else if (command->kind == VAT_WRITE_ARRAY || command->kind == VAT_COPY) {
        assert_holds(command->object, command->as.array.offset, command->as.array.bytes);
        if (command->kind == VAT_COPY)
            assert_holds(command->as.array.source, command->as.array.source_offset,
                         command->as.array.bytes);
    } else if (command->kind == VAT_DRAW) {
        check_draw(&commands->draws.items[command->as.draw]);
    } else if (command->object) {
        assert_holds(command->object, 0, 0);
    }
}

bool vat_run_commands(vat_renderer *renderer, const vat_commands *commands) {
    assert_true(commands->id_count <= MAX_IDS && !commands->failed && !commands->offscreen);
    stand_in = (stand_in_list){.staging_bytes = commands->staging.count};
    renderer->objects[VAT_STAGING_BUFFER] = (object){true, commands->staging.count};
    for (size_t i = 0; i < commands->list.count; i++)
        check_command(commands, &commands->list.items[i]);
    for (size_t i = 1; i <= commands->retired_count; i++)
        renderer->objects[commands->free_ids.items[commands->free_ids.count - i]] = (object){0};
    return true;
}
