// A libFuzzer target for the reading of the sampler's stream: each input is refused with a reason,
// or bakes to an asset that loads. make-seeds.mjs records the first inputs.
#include "stream.h"

#include <stdlib.h>

#define ASSET_FOLDER "fuzz-stream-asset" // in the working folder

static void drop_request(const void *bytes, size_t size, void *user) {
    (void)bytes, (void)size, (void)user;
}

static void drop_message(vat_result code, const char *message, void *user) {
    (void)code, (void)message, (void)user;
}

static void load_baked(void) {
    vat_error error;
    vat_asset *asset = vat_load_asset(&(vat_asset_desc){.folder = ASSET_FOLDER}, &error);
    if (!asset && error.code != VAT_ERROR_LIMIT) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    vat_free_asset(asset);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const import_request request = {
        .source = "fuzz.json",
        .recorder = {.log = drop_message, .max_data_bytes = 1 << 20},
    };
    sampler_link link = {.records = fmemopen((void *)data, size, "rb"), .send = drop_request};
    if (!link.records)
        return 0;
    vat_error error = {0};
    vat_recorder *recorder = record_stream(&link, &request, &error);
    if (!recorder && error.code == VAT_OK)
        abort();
    if (recorder && vat_bake(recorder, ASSET_FOLDER) == VAT_OK)
        load_baked();
    vat_destroy_recorder(recorder);
    fclose(link.records);
    return 0;
}
