// The node tree. FBX builds a node's transform from a dozen steps, and where a node uses more than
// translation, rotation and scale, assimp puts a pivot node above it for each step.
#include "reader.h"

#include <string.h>

#define METRES_PER_UNIT 0.01F // when UnitScaleFactor is 1

void fbx_read_matrix(const struct aiMatrix4x4 *from, mat4 to) {
    const mat4 columns = {
        {from->a1, from->b1, from->c1, from->d1},
        {from->a2, from->b2, from->c2, from->d2},
        {from->a3, from->b3, from->c3, from->d3},
        {from->a4, from->b4, from->c4, from->d4},
    };
    memcpy(to, columns, sizeof columns);
}

int fbx_find_node(const fbx_reader *reader, const char *name, size_t length) {
    for (size_t i = 0; i < reader->document->nodes.count; i++) {
        const struct aiString *own = &reader->nodes[i].source->mName;
        if (own->length == length && memcmp(own->data, name, length) == 0)
            return (int)i;
    }
    return -1;
}

const char *fbx_pivot_kind(const struct aiNode *node) {
    static const char marker[] = "_$AssimpFbx$_";
    const char *found = strstr(node->mName.data, marker);
    return found ? found + strlen(marker) : NULL;
}

static bool is_animated(const struct aiScene *scene, const struct aiNode *node) {
    for (unsigned a = 0; a < scene->mNumAnimations; a++)
        for (unsigned c = 0; c < scene->mAnimations[a]->mNumChannels; c++)
            if (strcmp(scene->mAnimations[a]->mChannels[c]->mNodeName.data, node->mName.data) == 0)
                return true;
    return false;
}

// When the only extra steps are a pre-rotation and a post-rotation, as in most skeletons, assimp
// still makes pivots, but keys the whole transform on the node below them. So those must be merged.
// Returns that node for the top of such a chain, and otherwise `node`.
static const struct aiNode *end_of_merged_chain(const struct aiScene *scene,
                                                const struct aiNode *node) {
    const char *above = node->mParent ? fbx_pivot_kind(node->mParent) : NULL;
    if (above && !(strstr(above, "Geometric") && strstr(above, "Inverse")))
        return node;
    const struct aiNode *end = node;
    for (const char *kind; (kind = fbx_pivot_kind(end)); end = end->mChildren[0])
        if (strstr(kind, "Pivot") || strstr(kind, "Offset") || strstr(kind, "Geometric") ||
            end->mNumChildren != 1 || is_animated(scene, end))
            return node;
    return end;
}

static float read_setting(const struct aiScene *scene, const char *key, float otherwise) {
    const struct aiMetadata *settings = scene->mMetaData;
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return (float)*(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return (float)*(const double *)entry->mData;
    }
    return otherwise;
}

// FBX's root has no transform of its own. Some releases of assimp put their own conversion there.
static void convert_axes_and_units(const fbx_reader *reader, mat4 root) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    float unit = METRES_PER_UNIT * read_setting(reader->scene, "UnitScaleFactor", 1);
    glm_mat4_zero(root);
    root[3][3] = 1;
    for (int to = 0; to < 3; to++) {
        float from = read_setting(reader->scene, keys[to][0], (float)to);
        if (from >= 0 && from < 3)
            root[(int)from][to] = read_setting(reader->scene, keys[to][1], 1) < 0 ? -unit : unit;
    }
    if (unit > 0 && isnormal(glm_mat4_det(root)))
        return;
    gltf_warn(reader->context, "its axes or its unit make no sense, and are taken as they are");
    glm_mat4_identity(root);
}

static void read_transform(const struct aiNode *top, fbx_node *node, mat4 matrix) {
    glm_mat4_identity(matrix);
    glm_quat_identity(node->post_rotation);
    for (const struct aiNode *at = top;; at = at->mChildren[0]) {
        mat4 step;
        fbx_read_matrix(&at->mTransformation, step);
        glm_mat4_mul(matrix, step, matrix);
        if (at == node->source)
            return;
        if (strcmp(fbx_pivot_kind(at), "PostRotation") == 0)
            glm_mat4_quat(step, node->post_rotation);
    }
}

// Returns the node's index, or -1.
static int add_node(fbx_reader *reader, const struct aiNode *top) {
    gltf_context *context = reader->context;
    size_t index = reader->document->nodes.count++;
    const struct aiNode *source = reader->nodes[index].source =
        end_of_merged_chain(reader->scene, top);
    vec4 *matrix = gltf_allocate(context, 4, sizeof *matrix);
    int *children = gltf_allocate(context, source->mNumChildren, sizeof *children);
    const char *name = gltf_print(context, "%s", source->mName.data);
    if (!matrix || !children || !name)
        return -1;
    read_transform(top, &reader->nodes[index], matrix);
    if (index == 0)
        convert_axes_and_units(reader, matrix);
    reader->document->nodes.items[index] = (gltf_node){
        .name = name,
        .children = {children, source->mNumChildren},
        .mesh = -1,
        .skin = -1,
        .is_pivot = index == 0 || fbx_pivot_kind(source),
        .matrix = {(float *)matrix, 16},
    };
    for (unsigned i = 0; i < source->mNumChildren; i++) {
        children[i] = add_node(reader, source->mChildren[i]);
        if (children[i] == -1)
            return -1;
    }
    return (int)index;
}

static size_t count_nodes(const struct aiNode *node) {
    size_t count = 1;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count += count_nodes(node->mChildren[i]);
    return count;
}

bool fbx_read_nodes(fbx_reader *reader) {
    size_t count = count_nodes(reader->scene->mRootNode);
    reader->nodes = gltf_allocate(reader->context, count, sizeof *reader->nodes);
    reader->document->nodes.items = gltf_allocate(reader->context, count, sizeof(gltf_node));
    return reader->nodes && reader->document->nodes.items &&
           add_node(reader, reader->scene->mRootNode) == 0;
}
