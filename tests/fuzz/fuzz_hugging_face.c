/* A Hugging Face config.json: its encoding, its JSON, each family's keys and the counts that follow. */
#include <math.h>
#include <stdio.h>

#include "models/spec/workloads/hugging_face.h"
#include "tests/fuzz/harness.h"

bool fuzz_one(Arena *arena, const char *bytes, size_t size, Error *error) {
    const Node *mapping = NULL;
    Notes notes = {0};
    Model model;
    FILE *file = tmpfile();
    fuzz_require(file && fwrite(bytes, 1, size, file) == size && fseek(file, 0, SEEK_SET) == 0,
                 "the input is in a file", bytes);
    bool loaded =
        hugging_face_load(arena, arena_format(arena, "/dev/fd/%d", fileno(file)), &mapping, &notes, error);
    fclose(file);
    if (!loaded || !model_read(arena, mapping, &model, &notes, error)) {
        return false;
    }
    double parameters = model_parameters(&model);
    double flops = transformer_forward_flops(&model.transformer, 128);
    fuzz_require(isfinite(parameters + flops) && parameters > 0 && flops > 0, "the counts are positive",
                 bytes);
    fuzz_require(model_read(arena, model_write(arena, &model), &model, &notes, error),
                 "a written model can be read", error->message);
    fuzz_require(model_parameters(&model) == parameters, "a written model keeps its parameters", bytes);
    return true;
}
