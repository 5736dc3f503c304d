// Decodes the primitives of KHR_draco_mesh_compression.
#include "accessor.h"

#include <draco/compression/decode.h>

#include <cstring>

namespace {

// 0 for a type that glTF does not have.
int component_type(draco::DataType type) {
    switch (type) {
    case draco::DT_INT8:
        return GLTF_I8;
    case draco::DT_UINT8:
        return GLTF_U8;
    case draco::DT_INT16:
        return GLTF_I16;
    case draco::DT_UINT16:
        return GLTF_U16;
    case draco::DT_INT32: // joints, from some encoders
    case draco::DT_UINT32:
        return GLTF_U32;
    case draco::DT_FLOAT32:
        return GLTF_F32;
    default:
        return 0;
    }
}

// Primitives may share an accessor, yet Draco orders the vertices of each in its own way. So each
// gets a copy of the accessor, at the end of the list.
gltf_accessor *copy_accessor(gltf_context *context, gltf_document &document, const char *user,
                             int &index) {
    auto &accessors = document.accessors;
    if (!gltf_exists(context, user, "accessor", index, accessors.count))
        return nullptr;
    accessors.items[accessors.count] = accessors.items[index];
    index = static_cast<int>(accessors.count++);
    return &accessors.items[index];
}

bool copy_attribute(gltf_context *context, const draco::Mesh &mesh,
                    const draco::PointAttribute &from, gltf_accessor &to) {
    const auto stride = static_cast<size_t>(from.byte_stride());
    auto *elements = static_cast<uint8_t *>(gltf_allocate(context, mesh.num_points(), stride));
    for (uint32_t i = 0; elements != nullptr && i < mesh.num_points(); i++)
        from.GetMappedValue(draco::PointIndex(i), elements + i * stride);
    to.count = mesh.num_points();
    to.component_type = component_type(from.data_type());
    to.width = from.num_components();
    to.decoded = elements;
    to.decoded_stride = stride;
    return elements != nullptr;
}

bool copy_faces(gltf_context *context, const draco::Mesh &mesh, gltf_accessor &to) {
    const size_t count = size_t{3} * mesh.num_faces();
    auto *indices = static_cast<uint32_t *>(gltf_allocate(context, count, sizeof(uint32_t)));
    for (size_t i = 0; indices != nullptr && i < count; i++)
        indices[i] = mesh.face(draco::FaceIndex(static_cast<uint32_t>(i / 3)))[i % 3].value();
    to = {-1, 0, count, GLTF_U32, 1, false, {}, indices, sizeof *indices};
    return indices != nullptr;
}

int find_id(const gltf_primitive &primitive, const char *name) {
    for (size_t i = 0; i < primitive.draco_ids.count; i++)
        if (std::strcmp(primitive.draco_ids.items[i].name, name) == 0)
            return primitive.draco_ids.items[i].accessor;
    return -1;
}

bool decode_primitive(gltf_context *context, gltf_document &document, const char *user,
                      gltf_primitive &primitive) {
    gltf_bytes bytes{};
    if (!gltf_read_view(context, &document, user, primitive.draco_view, &bytes))
        return false;
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes.items), bytes.count);
    const auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok())
        return gltf_damaged(context, "the Draco data of %s is damaged: %s", user,
                            result.status().error_msg());
    const draco::Mesh &mesh = *result.value();
    for (size_t i = 0; i < primitive.attributes.count; i++) {
        gltf_attribute &attribute = primitive.attributes.items[i];
        const int id = find_id(primitive, attribute.name);
        if (id == -1)
            continue;
        const draco::PointAttribute *from = mesh.GetAttributeByUniqueId(static_cast<uint32_t>(id));
        if (from == nullptr)
            return gltf_damaged(context, "the Draco data of %s lacks its %s", user, attribute.name);
        gltf_accessor *to = copy_accessor(context, document, user, attribute.accessor);
        if (to == nullptr || !copy_attribute(context, mesh, *from, *to))
            return false;
    }
    primitive.mode = GLTF_TRIANGLES;
    primitive.indices = static_cast<int>(document.accessors.count++);
    return copy_faces(context, mesh, document.accessors.items[primitive.indices]);
}

bool needs_decoding(const gltf_document &document, const gltf_primitive &primitive) {
    if (primitive.draco_view == -1 || primitive.mode < GLTF_TRIANGLES)
        return false;
    for (size_t i = 0; i < primitive.attributes.count; i++) {
        const auto index = static_cast<size_t>(primitive.attributes.items[i].accessor);
        if (index >= document.accessors.count || document.accessors.items[index].view == -1)
            return true;
    }
    return false;
}

bool make_room_for_accessors(gltf_context *context, gltf_document &document) {
    size_t count = document.accessors.count;
    for (size_t m = 0; m < document.meshes.count; m++)
        for (size_t p = 0; p < document.meshes.items[m].primitives.count; p++)
            count += document.meshes.items[m].primitives.items[p].attributes.count + 1;
    void *items = gltf_allocate(context, count, sizeof(gltf_accessor));
    if (items == nullptr)
        return false;
    std::memcpy(items, document.accessors.items, document.accessors.count * sizeof(gltf_accessor));
    document.accessors.items = static_cast<gltf_accessor *>(items);
    return true;
}

bool decode_meshes(gltf_context *context, gltf_document &document) {
    for (size_t m = 0; m < document.meshes.count; m++) {
        for (size_t p = 0; p < document.meshes.items[m].primitives.count; p++) {
            gltf_primitive &primitive = document.meshes.items[m].primitives.items[p];
            if (!needs_decoding(document, primitive))
                continue;
            const char *user = gltf_print(context, "mesh %zu", m);
            if (user == nullptr || !decode_primitive(context, document, user, primitive))
                return false;
        }
    }
    return true;
}

} // namespace

bool gltf_decode_draco(gltf_context *context, gltf_document *document) {
    try {
        return make_room_for_accessors(context, *document) && decode_meshes(context, *document);
    } catch (const std::exception &exception) {
        return gltf_damaged(context, "its Draco data cannot be decoded: %s", exception.what());
    }
}
