// Has tinygltf parse the JSON, and copies the result into C structs.
#include "document.h"

#include <tiny_gltf.h>

#include <cstring>
#include <sstream>
#include <type_traits>

namespace {

namespace tg = tinygltf;

float to_float(double number) {
    return static_cast<float>(number);
}

// tinygltf asserts when it is asked for a member of something that is not an object.
const tg::Value &member(const tg::Value &object, const char *key) {
    static const tg::Value none;
    return object.Has(key) ? object.Get(key) : none;
}

const tg::Value &extension(const tg::ExtensionMap &extensions, const char *name) {
    static const tg::Value none;
    const auto found = extensions.find(name);
    return found == extensions.end() ? none : found->second;
}

int integer(const tg::Value &object, const char *key, int otherwise) {
    const tg::Value &value = member(object, key);
    return value.IsInt() ? value.GetNumberAsInt() : otherwise;
}

void read_pair(const tg::Value &array, float pair[2]) {
    for (int i = 0; i < 2 && array.ArrayLen() == 2; i++)
        pair[i] = to_float(array.Get(i).GetNumberAsDouble());
}

void read_texture_transform(const tg::Value &transform, gltf_map &to) {
    to.uv_scale[0] = to.uv_scale[1] = 1;
    read_pair(member(transform, "offset"), to.uv_offset);
    read_pair(member(transform, "scale"), to.uv_scale);
    to.uv_rotation = to_float(member(transform, "rotation").GetNumberAsDouble());
    to.uv_set = integer(transform, "texCoord", to.uv_set);
}

float number(const tg::Value &object, const char *key, float otherwise) {
    const tg::Value &value = member(object, key);
    return value.IsNumber() ? to_float(value.GetNumberAsDouble()) : otherwise;
}

template <class TextureInfo> gltf_map read_map(const TextureInfo &from) {
    gltf_map map = {from.index, from.texCoord};
    read_texture_transform(extension(from.extensions, "KHR_texture_transform"), map);
    return map;
}

void read_emissive(const tg::Material &from, gltf_material &to) {
    const float older = number(extension(from.extensions, "VRMC_materials_hdr_emissiveMultiplier"),
                               "emissiveMultiplier", 1);
    const float strength = number(extension(from.extensions, "KHR_materials_emissive_strength"),
                                  "emissiveStrength", older);
    for (size_t i = 0; i < 3 && i < from.emissiveFactor.size(); i++)
        to.emissive[i] = to_float(from.emissiveFactor[i]) * strength;
    to.maps[GLTF_MAP_EMISSIVE] = read_map(from.emissiveTexture);
}

struct copier {
    gltf_context *context;

    template <class T> T *allocate(size_t count) {
        void *memory = gltf_allocate(context, count, sizeof(T));
        if (memory == nullptr)
            throw std::bad_alloc();
        return static_cast<T *>(memory);
    }

    template <class From, class List> void copy_list(const From &from, List &to) {
        auto *items = allocate<std::decay_t<decltype(*to.items)>>(from.size());
        to.items = items;
        to.count = from.size();
        for (const auto &item : from)
            copy(item, *items++);
    }

    const char *text(const std::string &from) {
        return std::strncpy(allocate<char>(from.size() + 1), from.c_str(), from.size());
    }

    template <class From, class To> void copy(From from, To &to) {
        to = static_cast<To>(from);
    }

    void copy(const std::string &from, gltf_extension &to) {
        to.name = text(from);
    }

    const char *text(const tg::Value &from, const char *otherwise) {
        return from.IsString() ? text(from.Get<std::string>()) : otherwise;
    }

    void copy(const tg::BufferView &from, gltf_view &to) {
        to = {from.buffer, from.byteOffset, from.byteLength, from.byteStride};
        for (const char *name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
            const tg::Value &packed = extension(from.extensions, name);
            if (packed.IsObject())
                to.meshopt = {
                    text(member(packed, "mode"), ""),  text(member(packed, "filter"), "NONE"),
                    integer(packed, "buffer", -1),     integer(packed, "byteOffset", 0),
                    integer(packed, "byteLength", -1), integer(packed, "byteStride", -1),
                    integer(packed, "count", -1)};
        }
    }

    static void copy(const tg::Accessor &from, gltf_accessor &to) {
        const int width = tg::GetNumComponentsInType(static_cast<uint32_t>(from.type));
        to = {from.bufferView, from.byteOffset, from.count, from.componentType,
              width,           from.normalized, {}};
        const auto &sparse = from.sparse;
        if (sparse.isSparse)
            to.sparse = {sparse.count,
                         sparse.indices.bufferView,
                         static_cast<size_t>(sparse.indices.byteOffset),
                         sparse.indices.componentType,
                         sparse.values.bufferView,
                         static_cast<size_t>(sparse.values.byteOffset)};
    }

    void copy(const std::pair<const std::string, int> &from, gltf_attribute &to) {
        to = {text(from.first), from.second};
    }

    void copy(const std::map<std::string, int> &from, gltf_attributes &to) {
        copy_list(from, to);
    }

    void copy(const tg::Primitive &from, gltf_primitive &to) {
        to = {{}, {}, from.indices, from.material, from.mode};
        copy_list(from.attributes, to.attributes);
        copy_list(from.targets, to.targets);
        const tg::Value &draco = extension(from.extensions, "KHR_draco_mesh_compression");
        const tg::Value &attributes = member(draco, "attributes");
        std::map<std::string, int> ids;
        for (const std::string &name : attributes.Keys())
            ids[name] = integer(attributes, name.c_str(), -1);
        to.draco_view = integer(draco, "bufferView", -1);
        copy_list(ids, to.draco_ids);
    }

    void copy(const tg::Mesh &from, gltf_mesh &to) {
        copy_list(from.primitives, to.primitives);
        copy_list(from.weights, to.weights);
    }

    void copy(const tg::Node &from, gltf_node &to) {
        to.name = text(from.name);
        to.mesh = from.mesh;
        to.skin = from.skin;
        copy_list(from.children, to.children);
        copy_list(from.matrix, to.matrix);
        copy_list(from.translation, to.translation);
        copy_list(from.rotation, to.rotation);
        copy_list(from.scale, to.scale);
        copy_list(from.weights, to.weights);
    }

    void copy(const tg::Skin &from, gltf_skin &to) {
        to.inverse_binds = from.inverseBindMatrices;
        copy_list(from.joints, to.joints);
    }

    void copy(const tg::AnimationChannel &from, gltf_channel &to) {
        to = {from.sampler, from.target_node, text(from.target_path)};
    }

    void copy(const tg::AnimationSampler &from, gltf_curve &to) {
        to = {from.input, from.output, text(from.interpolation)};
    }

    void copy(const tg::Animation &from, gltf_animation &to) {
        to.name = text(from.name);
        copy_list(from.channels, to.channels);
        copy_list(from.samplers, to.samplers);
    }

    // The diffuse colour of a specular-glossiness material stands for the base colour.
    void copy_diffuse(const tg::Value &from, gltf_material &to) {
        const tg::Value &factor = member(from, "diffuseFactor");
        std::vector<double> color(factor.IsArray() ? factor.ArrayLen() : 4, 1);
        for (size_t i = 0; i < factor.ArrayLen(); i++)
            color[i] = factor.Get<tg::Value::Array>()[i].GetNumberAsDouble();
        copy_list(color, to.color);
        const tg::Value &texture = member(from, "diffuseTexture");
        gltf_map &map = to.maps[GLTF_MAP_COLOR];
        map = {integer(texture, "index", -1), integer(texture, "texCoord", 0)};
        read_texture_transform(member(member(texture, "extensions"), "KHR_texture_transform"), map);
        to.maps[GLTF_MAP_METAL].texture = -1;
        to.gloss_map = from.Has("specularGlossinessTexture");
        to.roughness = to.gloss_map ? 1 : 1 - number(from, "glossinessFactor", 1);
    }

    void copy_base_color(const tg::PbrMetallicRoughness &from, gltf_material &to) {
        copy_list(from.baseColorFactor, to.color);
        to.maps[GLTF_MAP_COLOR] = read_map(from.baseColorTexture);
        to.maps[GLTF_MAP_METAL] = read_map(from.metallicRoughnessTexture);
        to.metallic = to_float(from.metallicFactor);
        to.roughness = to_float(from.roughnessFactor);
    }

    void copy(const tg::Material &from, gltf_material &to) {
        to.name = text(from.name);
        const tg::PbrMetallicRoughness &pbr = from.pbrMetallicRoughness;
        const tg::Value &glossy = extension(from.extensions, "KHR_materials_pbrSpecularGlossiness");
        if (glossy.IsObject())
            copy_diffuse(glossy, to);
        else
            copy_base_color(pbr, to);
        to.alpha_mode = text(from.alphaMode);
        to.cutoff = to_float(from.alphaCutoff);
        to.double_sided = from.doubleSided;
        to.unlit = from.extensions.count("KHR_materials_unlit") > 0;
        read_emissive(from, to);
        to.maps[GLTF_MAP_NORMAL] = read_map(from.normalTexture);
        to.normal_scale = to_float(from.normalTexture.scale);
        to.occlusion_map = from.occlusionTexture.index >= 0;
    }

    static void copy(const tg::Texture &from, gltf_texture &to) {
        to = {from.source, from.sampler,
              integer(extension(from.extensions, "EXT_texture_webp"), "source", -1)};
        for (const char *name : {"KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds"})
            if (from.extensions.count(name) > 0)
                to.other_format = name;
    }

    static void copy(const tg::Sampler &from, gltf_sampler &to) {
        to = {from.magFilter, {from.wrapS, from.wrapT}};
    }

    void copy(const tg::Scene &from, gltf_indices &to) {
        copy_list(from.nodes, to);
    }

    void copy(const tg::Model &from, gltf_document &to) {
        to.version = text(from.asset.version);
        to.scene = from.defaultScene;
        copy_list(from.extensionsUsed, to.used);
        copy_list(from.extensionsRequired, to.required);
        copy_list(from.bufferViews, to.views);
        copy_list(from.accessors, to.accessors);
        copy_list(from.meshes, to.meshes);
        copy_list(from.nodes, to.nodes);
        copy_list(from.skins, to.skins);
        copy_list(from.animations, to.animations);
        copy_list(from.materials, to.materials);
        copy_list(from.textures, to.textures);
        copy_list(from.samplers, to.samplers);
        copy_list(from.scenes, to.scenes);
    }
};

// tinygltf also complains of two things that the specification allows: a skin without inverse
// bind matrices, and a channel without a node.
std::string first_complaint(const std::string &log) {
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);)
        if (line.rfind("'inverseBindMatrices' property is missing", 0) != 0 &&
            line.rfind("'node' property is missing", 0) != 0 &&
            line.rfind("`node` field is missing", 0) != 0)
            return line;
    return "";
}

void parse(gltf_context *context, const char *json, gltf_document &document) {
    tg::TinyGLTF parser;
    tg::Model model;
    std::string errors;
    std::string warnings;
    const auto size = static_cast<unsigned>(std::strlen(json));
    const bool parsed = parser.LoadASCIIFromString(&model, &errors, &warnings, json, size, "");
    copier copier{context};
    copier.copy(model, document);
    const std::string complaint = first_complaint(errors);
    if (!complaint.empty())
        document.complaint = copier.text(complaint);
    else if (!parsed)
        document.complaint = "a required property is missing";
}

} // namespace

bool gltf_parse(gltf_context *context, const char *json, gltf_document *document) {
    try {
        parse(context, json, *document);
        return true;
    } catch (const std::bad_alloc &) {
        return gltf_fail(context, VAT_ERROR_MEMORY, "out of memory");
    } catch (const std::exception &exception) {
        return gltf_damaged(context, "not valid glTF: %s", exception.what());
    }
}
