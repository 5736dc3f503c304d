// Which of glTF's extensions are read, which may be ignored, and which stop a bake.
#include "document.h"

#include <string.h>

typedef enum extension_scope {
    SCOPE_NOTHING, // it cannot change the bake
    SCOPE_MESHES,  // it cannot change the clips
    SCOPE_ALL,
} extension_scope;

typedef struct extension {
    const char *name; // a * at the end stands for any text
    extension_scope scope;
    bool is_read;
    const char *package; // that this build would need to read it
} extension;

#ifdef VAT_HAS_DRACO
#define HAS_DRACO true
#else
#define HAS_DRACO false
#endif
#ifdef VAT_HAS_MESHOPT
#define HAS_MESHOPT true
#else
#define HAS_MESHOPT false
#endif

// The first that matches counts.
static const extension extensions[] = {
    {"KHR_draco_mesh_compression", SCOPE_MESHES, HAS_DRACO, "libdraco-dev"},
    {"EXT_meshopt_compression", SCOPE_ALL, HAS_MESHOPT, "libmeshoptimizer-dev"},
    {"KHR_meshopt_compression", SCOPE_ALL, HAS_MESHOPT, "libmeshoptimizer-dev"},
    {"EXT_texture_webp", SCOPE_MESHES, true},
    {"KHR_materials_emissive_strength", SCOPE_MESHES, true},
    {"VRMC_materials_hdr_emissiveMultiplier", SCOPE_MESHES, true},
    {"KHR_materials_pbrSpecularGlossiness", SCOPE_MESHES, true},
    {"KHR_materials_unlit", SCOPE_MESHES, true},
    {"KHR_mesh_quantization", SCOPE_MESHES, true},
    {"KHR_texture_transform", SCOPE_MESHES, true},
    {"EXT_mesh_gpu_instancing", SCOPE_MESHES},
    // images.c finds an obstacle in these only where a colour texture has no other image.
    {"KHR_texture_basisu", SCOPE_NOTHING},
    {"EXT_texture_avif", SCOPE_NOTHING},
    {"MSFT_texture_dds", SCOPE_NOTHING},
    // These add to the lighting of a material, and leave its base colour alone.
    {"KHR_materials_anisotropy", SCOPE_NOTHING},
    {"KHR_materials_clearcoat", SCOPE_NOTHING},
    {"KHR_materials_diffuse_transmission", SCOPE_NOTHING},
    {"KHR_materials_dispersion", SCOPE_NOTHING},
    {"KHR_materials_ior", SCOPE_NOTHING},
    {"KHR_materials_iridescence", SCOPE_NOTHING},
    {"KHR_materials_sheen", SCOPE_NOTHING},
    {"KHR_materials_specular", SCOPE_NOTHING},
    {"KHR_materials_transmission", SCOPE_NOTHING},
    {"KHR_materials_variants", SCOPE_NOTHING},
    {"KHR_materials_volume", SCOPE_NOTHING},
    {"EXT_materials_bump", SCOPE_NOTHING},
    {"MSFT_packing_*", SCOPE_NOTHING},
    // Lights, sound, physics and metadata
    {"KHR_lights_*", SCOPE_NOTHING},
    {"EXT_lights_*", SCOPE_NOTHING},
    {"KHR_audio*", SCOPE_NOTHING},
    {"MSFT_audio_emitter", SCOPE_NOTHING},
    {"KHR_implicit_shapes", SCOPE_NOTHING},
    {"KHR_physics_*", SCOPE_NOTHING},
    {"OMI_*", SCOPE_NOTHING},
    {"KHR_xmp*", SCOPE_NOTHING},
    {"MOZ_hubs_components", SCOPE_NOTHING},
    {"MSFT_lod", SCOPE_NOTHING},
    {"GODOT_single_root", SCOPE_NOTHING},
    {"VRM*", SCOPE_NOTHING},
    {"*", SCOPE_ALL},
};

static const extension *find_extension(const char *name) {
    const extension *known = extensions;
    for (;; known++) {
        size_t length = strcspn(known->name, "*");
        if (strncmp(name, known->name, length) == 0 && (known->name[length] || !name[length]))
            return known;
    }
}

static bool matters(const extension *known, bool clips_only) {
    return known->scope == SCOPE_ALL || (known->scope == SCOPE_MESHES && !clips_only);
}

void gltf_check_extensions(gltf_context *context, const gltf_document *document, bool clips_only) {
    for (size_t i = 0; i < document->required.count; i++) {
        const char *name = document->required.items[i].name;
        const extension *known = find_extension(name);
        if (known->is_read)
            continue;
        if (matters(known, clips_only) && known->package)
            gltf_add_obstacle(context, VAT_ERROR_UNSUPPORTED,
                              "it requires the extension %s, and this vat was built without it; "
                              "install %s and build it again",
                              name, known->package);
        else if (matters(known, clips_only))
            gltf_add_obstacle(context, VAT_ERROR_UNSUPPORTED,
                              "it requires the extension %s, which is not supported; export it "
                              "without",
                              name);
        else if (!clips_only)
            gltf_warn(context, "the extension %s is ignored", name);
    }
    for (size_t i = 0; !context->obstacles && i < document->used.count; i++) {
        const char *name = document->used.items[i].name;
        const extension *known = find_extension(name);
        if (!known->is_read && (!clips_only || known->scope == SCOPE_ALL))
            gltf_warn(context, "the extension %s is ignored", name);
    }
}
