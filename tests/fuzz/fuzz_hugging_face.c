/* A Hugging Face config.json: its encoding, its JSON, each family's keys and the counts that follow. */
#include <math.h>

#include "models/spec/workloads/hugging_face.h"
#include "sim/document/foreign_text.h"
#include "sim/document/text_file.h"
#include "tests/fuzz/harness.h"

bool fuzz_one(Arena *arena, const char *bytes, size_t size, Error *error) {
    char *decoded = NULL;
    const Node *mapping = NULL;
    Notes notes = {0};
    Model model;
    if (!text_decode(arena, "config.json", bytes, size, STRAY_BYTES_MARKED, &decoded, error)) {
        return false;
    }
    const char *text = foreign_tidy(decoded);
    if (!hugging_face_parse(arena, "config.json", text, &mapping, &notes, error) ||
        !model_read(arena, mapping, &model, &notes, error)) {
        return false;
    }
    double parameters = model_parameters(&model);
    double flops = transformer_forward_flops(&model.transformer, 128);
    fuzz_require(isfinite(parameters + flops) && parameters > 0 && flops > 0, "the counts are positive",
                 text);
    fuzz_require(model_read(arena, model_write(arena, &model), &model, &notes, error),
                 "a written model can be read", error->message);
    fuzz_require(model_parameters(&model) == parameters, "a written model keeps its parameters", text);
    return true;
}
