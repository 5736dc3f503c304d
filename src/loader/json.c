// JSON within the limits, and values within their ranges.
#include "loader.h"

#include <float.h>
#include <math.h>

// Measures the tree that cJSON would build, before it does.
static bool affordable(vat_loader *loader, const char *text, size_t size) {
    size_t nodes = 1;
    int64_t depth = 0, deepest = 0;
    bool quoted = false;
    for (size_t i = 0; i < size; i++) {
        char c = text[i];
        if (quoted) {
            i += c == '\\';
            quoted = c != '"';
        } else if (c == '"' || c == ',' || c == '[' || c == '{') {
            nodes++;
            quoted = c == '"';
            depth += c == '[' || c == '{';
            deepest = depth > deepest ? depth : deepest;
        } else {
            depth -= c == ']' || c == '}';
        }
    }
    return vat_within(loader, (double)deepest, loader->limits.json_depth, "levels of nesting",
                      "json_depth") &&
           vat_spend(loader, (double)nodes * (sizeof(cJSON) + 16) + (double)size);
}

static cJSON *parse(vat_loader *loader, const char *text, size_t size) {
    if (size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0))
        vat_refuse(loader, "is UTF-16; save it as UTF-8");
    if (!affordable(loader, text, size))
        return NULL;
    const char *end = text;
    cJSON *root = cJSON_ParseWithLengthOpts(text, size, &end, false);
    while (root && end < text + size && (unsigned char)*end <= ' ')
        end++;
    if (cJSON_IsObject(root) && end == text + size)
        return root;
    int line = 1;
    for (const char *c = text; c < end; c++)
        line += *c == '\n';
    if (root && end == text + size)
        vat_refuse(loader, "is not a JSON object");
    else
        vat_refuse(loader, "is not valid JSON, or is cut short: see line %d", line);
    cJSON_Delete(root);
    return NULL;
}

cJSON *vat_read_json(vat_loader *loader, const char *name) {
    vat_file file;
    if (!vat_open_source(loader, name, &file))
        return NULL;
    cJSON *root = parse(loader, file.data, file.size);
    vat_close_source(loader, &file);
    return root;
}

const cJSON *vat_json_find(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

static bool expect(vat_loader *loader, const cJSON *item, bool is_right, const char *name,
                   const char *kind) {
    if (!item)
        return vat_refuse(loader, "\"%s\" is missing", name);
    return is_right ? vat_loading(loader) : vat_refuse(loader, "\"%s\" must be %s", name, kind);
}

const cJSON *vat_json_object(vat_loader *loader, const cJSON *object, const char *key) {
    const cJSON *item = vat_json_find(object, key);
    return expect(loader, item, cJSON_IsObject(item), key, "an object") ? item : NULL;
}

const cJSON *vat_json_array(vat_loader *loader, const cJSON *object, const char *key, int *count) {
    const cJSON *item = vat_json_find(object, key);
    if (!expect(loader, item, cJSON_IsArray(item), key, "an array"))
        item = NULL;
    *count = cJSON_GetArraySize(item);
    return item;
}

const cJSON *vat_json_items(vat_loader *loader, const cJSON *object, const char *key,
                            size_t count) {
    int found;
    const cJSON *array = vat_json_array(loader, object, key, &found);
    if (array && (size_t)found == count)
        return array->child;
    vat_refuse(loader, "\"%s\" has %d items, and must have %.0f", key, found, (double)count);
    return NULL;
}

double vat_json_value(vat_loader *loader, const cJSON *item, const char *name, double min,
                      double max) {
    if (!expect(loader, item, cJSON_IsNumber(item), name, "a number") || !item)
        return min;
    if (item->valuedouble >= min && item->valuedouble <= max)
        return item->valuedouble;
    vat_refuse(loader, "\"%s\" has %.10g, and must be from %.10g to %.10g", name, item->valuedouble,
               min, max);
    return min;
}

int64_t vat_json_whole(vat_loader *loader, const cJSON *item, const char *name, int64_t min,
                       int64_t max) {
    double value = vat_json_value(loader, item, name, (double)min, (double)max);
    if (value != floor(value))
        vat_refuse(loader, "\"%s\" has %.10g, and must be a whole number", name, value);
    return (int64_t)value;
}

double vat_json_number(vat_loader *loader, const cJSON *object, const char *key, double min,
                       double max) {
    return vat_json_value(loader, vat_json_find(object, key), key, min, max);
}

float vat_json_float_or(vat_loader *loader, const cJSON *object, const char *key, float fallback) {
    const cJSON *item = vat_json_find(object, key);
    // A double just past FLT_MAX is how that float reads back from decimals.
    double value = item ? vat_json_value(loader, item, key, -3.5e38, 3.5e38) : fallback;
    return (float)fmax(-FLT_MAX, fmin(value, FLT_MAX));
}

int vat_json_int(vat_loader *loader, const cJSON *object, const char *key, int min, int max) {
    return (int)vat_json_whole(loader, vat_json_find(object, key), key, min, max);
}

int vat_json_int_or(vat_loader *loader, const cJSON *object, const char *key, int min, int max,
                    int fallback) {
    return vat_json_find(object, key) ? vat_json_int(loader, object, key, min, max) : fallback;
}

bool vat_json_flag(vat_loader *loader, const cJSON *object, const char *key) {
    const cJSON *item = vat_json_find(object, key);
    return item && expect(loader, item, cJSON_IsBool(item), key, "true or false") &&
           cJSON_IsTrue(item);
}

const char *vat_json_text(vat_loader *loader, const cJSON *item, const char *name) {
    if (!expect(loader, item, cJSON_IsString(item), name, "a string") || !item)
        return "";
    size_t length = strlen(item->valuestring);
    char *copy = vat_keep(loader, (double)length + 1, 1);
    return copy ? memcpy(copy, item->valuestring, length + 1) : "";
}

const char *vat_json_text_or(vat_loader *loader, const cJSON *object, const char *key,
                             const char *fallback) {
    const cJSON *item = vat_json_find(object, key);
    return item ? vat_json_text(loader, item, key) : fallback;
}

int vat_json_choice(vat_loader *loader, const cJSON *object, const char *key,
                    const char *const *names, int fallback) {
    const cJSON *item = vat_json_find(object, key);
    if (!item && fallback >= 0)
        return fallback;
    if (!expect(loader, item, cJSON_IsString(item), key, "a string") || !item)
        return 0;
    int index = vat_find_name(names, item->valuestring);
    if (index >= 0)
        return index;
    vat_refuse(loader, "\"%s\" is \"%s\", which is unknown; \"%s\" and \"%s\" are among the known",
               key, item->valuestring, names[0], names[1]);
    return 0;
}

double vat_next_value(vat_loader *loader, const cJSON **item, const char *name, double reach) {
    double value = vat_json_value(loader, *item, name, -reach, reach);
    *item = *item ? (*item)->next : NULL;
    return value;
}

uint32_t vat_next_whole(vat_loader *loader, const cJSON **item, const char *name, uint32_t min,
                        uint32_t max) {
    int64_t value = vat_json_whole(loader, *item, name, min, max);
    *item = *item ? (*item)->next : NULL;
    return (uint32_t)value;
}
