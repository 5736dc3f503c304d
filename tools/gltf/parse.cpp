// The project's only C++: it has tinygltf parse the file, and copies the result into C structs.
#include "document.h"

#include <tiny_gltf.h>

#include <cstring>
#include <filesystem>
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

void read_pair(const tg::Value &array, float pair[2]) {
    for (int i = 0; i < 2 && array.ArrayLen() == 2; i++)
        pair[i] = to_float(array.Get(i).GetNumberAsDouble());
}

void read_texture_transform(const tg::TextureInfo &texture, gltf_material &to) {
    to.uv_scale[0] = to.uv_scale[1] = 1;
    const auto found = texture.extensions.find("KHR_texture_transform");
    if (found == texture.extensions.end())
        return;
    const tg::Value &transform = found->second;
    read_pair(member(transform, "offset"), to.uv_offset);
    read_pair(member(transform, "scale"), to.uv_scale);
    to.uv_rotation = to_float(member(transform, "rotation").GetNumberAsDouble());
    if (member(transform, "texCoord").IsInt())
        to.uv_set = member(transform, "texCoord").GetNumberAsInt();
}

struct copier {
    gltf_job *job;

    template <class T> T *allocate(size_t count) {
        void *memory = gltf_allocate(job, count, sizeof(T));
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

    void copy(const tg::Buffer &from, gltf_bytes &to) {
        copy_list(from.data, to);
    }

    static void copy(const tg::BufferView &from, gltf_view &to) {
        to = {from.buffer, from.byteOffset, from.byteLength, from.byteStride};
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

    void copy(const tg::Material &from, gltf_material &to) {
        const tg::PbrMetallicRoughness &pbr = from.pbrMetallicRoughness;
        copy_list(pbr.baseColorFactor, to.color);
        to.texture = pbr.baseColorTexture.index;
        to.uv_set = pbr.baseColorTexture.texCoord;
        read_texture_transform(pbr.baseColorTexture, to);
        to.alpha_mode = text(from.alphaMode);
        to.cutoff = to_float(from.alphaCutoff);
        to.double_sided = from.doubleSided;
        to.unlit = from.extensions.count("KHR_materials_unlit") > 0;
        for (const double channel : from.emissiveFactor)
            to.emissive = to.emissive || channel > 0;
        to.normal_map = from.normalTexture.index >= 0;
        to.occlusion_map = from.occlusionTexture.index >= 0;
        to.metal_map = pbr.metallicRoughnessTexture.index >= 0;
    }

    static void copy(const tg::Texture &from, gltf_texture &to) {
        to = {from.source, from.sampler};
    }

    static void copy(const tg::Sampler &from, gltf_sampler &to) {
        to = {from.magFilter, {from.wrapS, from.wrapT}};
    }

    void copy(const tg::Image &from, gltf_image &to) {
        to = {text(from.uri), from.bufferView, {}};
        copy_list(from.image, to.bytes);
    }

    void copy(const tg::Scene &from, gltf_indices &to) {
        copy_list(from.nodes, to);
    }

    void copy(const tg::Model &from, gltf_document &to) {
        to.version = text(from.asset.version);
        to.scene = from.defaultScene;
        copy_list(from.extensionsUsed, to.used);
        copy_list(from.extensionsRequired, to.required);
        copy_list(from.buffers, to.buffers);
        copy_list(from.bufferViews, to.views);
        copy_list(from.accessors, to.accessors);
        copy_list(from.meshes, to.meshes);
        copy_list(from.nodes, to.nodes);
        copy_list(from.skins, to.skins);
        copy_list(from.animations, to.animations);
        copy_list(from.materials, to.materials);
        copy_list(from.textures, to.textures);
        copy_list(from.samplers, to.samplers);
        copy_list(from.images, to.images);
        copy_list(from.scenes, to.scenes);
    }
};

bool keep_encoded(tg::Image *image, int /*index*/, std::string * /*error*/,
                  std::string * /*warning*/, int /*width*/, int /*height*/,
                  const unsigned char *bytes, int size, void * /*user*/) {
    // tinygltf has not checked that a view lies within its buffer.
    if (image->bufferView == -1)
        image->image.assign(bytes, bytes + size);
    return true;
}

bool is_file(const std::string &path, void * /*user*/) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
}

// Left alone, tinygltf would also take a file of the same name from the working directory.
std::string beside_source(const std::string &name, void *job) {
    const std::filesystem::path source = static_cast<gltf_job *>(job)->path;
    return (source.parent_path() / name).string();
}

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

// tinygltf has this callback from 2.8.8 on.
template <class Callbacks>
auto add_file_size(Callbacks &callbacks, int /*preferred*/)
    -> decltype(void(callbacks.GetFileSizeInBytes)) {
    callbacks.GetFileSizeInBytes = [](size_t *size, std::string *, const std::string &path,
                                      void *) {
        std::error_code error;
        *size = std::filesystem::file_size(path, error);
        return !error;
    };
}

template <class Callbacks> void add_file_size(Callbacks & /*callbacks*/, long /*otherwise*/) {
}

void parse(gltf_job *job, gltf_bytes file, bool binary, gltf_document &document) {
    tg::TinyGLTF parser;
    parser.SetImageLoader(keep_encoded, nullptr);
    tg::FsCallbacks files{};
    files.FileExists = is_file;
    files.ExpandFilePath = beside_source;
    files.ReadWholeFile = tg::ReadWholeFile;
    files.WriteWholeFile = tg::WriteWholeFile;
    files.user_data = job;
    add_file_size(files, 0);
    parser.SetFsCallbacks(files);
    tg::Model model;
    std::string errors;
    std::string warnings;
    const auto size = static_cast<unsigned>(file.count);
    const auto *json = reinterpret_cast<const char *>(file.items);
    const bool parsed =
        binary ? parser.LoadBinaryFromMemory(&model, &errors, &warnings, file.items, size)
               : parser.LoadASCIIFromString(&model, &errors, &warnings, json, size, "");
    copier copier{job};
    copier.copy(model, document);
    const std::string complaint = first_complaint(errors);
    if (!complaint.empty())
        document.complaint = copier.text(complaint);
    else if (!parsed)
        document.complaint = "a required property is missing";
}

} // namespace

bool gltf_parse(gltf_job *job, gltf_bytes file, bool binary, gltf_document *document) {
    try {
        parse(job, file, binary, *document);
        return true;
    } catch (const std::bad_alloc &) {
        return gltf_fail(job, VAT_ERROR_MEMORY, "out of memory");
    } catch (const std::exception &exception) {
        return gltf_damaged(job, "not valid glTF: %s", exception.what());
    }
}
