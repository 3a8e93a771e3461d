#include "models/spec/rl/policy.h"

#include <string.h>

#include "sim/base/names.h"

typedef struct {
    Arena *arena;
    const Node *written; /* by the user */
    const Node *mapping;
    Notes *notes;
} Ends;

static void set_end(Ends *ends, const char *key, const Node *value) {
    const Node *own = tree_stated(ends->written, key);
    own = own && own->kind == NODE_LIST && own->children.count == 1 ? own->children.items[0] : own;
    if (own && strcmp(tree_to_yaml(ends->arena, own), tree_to_yaml(ends->arena, value)) != 0) {
        notes_add(ends->arena, ends->notes, NOTE_NO_EFFECT, keys_path(ends->arena, "model", key),
                  "model.%s has no effect: a policy takes it from rl.env.", key);
    }
    ends->mapping = tree_set(ends->arena, ends->mapping, key, value);
}

static Node *number(const Ends *ends, double value) {
    Node *node = tree_scalar(ends->arena, arena_format(ends->arena, "%.0f", value), false);
    node->file = ends->written->file;
    node->line = ends->written->line;
    return node;
}

static void set_image(Ends *ends, ImageShape shape) {
    Node *sides = number(ends, shape.height);
    if (shape.height != shape.width) {
        sides = tree_new(ends->arena, NODE_LIST);
        tree_add(ends->arena, sides, NULL, number(ends, shape.height));
        tree_add(ends->arena, sides, NULL, number(ends, shape.width));
    }
    set_end(ends, "channels", number(ends, shape.channels));
    set_end(ends, "image_size", sides);
}

static bool is_type(const Node *mapping, ModelType type) {
    const Node *node = tree_stated(mapping, "type");
    return node ? node->text && names_equal(node->text, model_type_names[type]) : type == MODEL_TRANSFORMER;
}

bool policy_check_kind(Arena *arena, const Node *node, const Node *rl, Error *error) {
    const Node *mapping = NULL;
    if (!model_flatten(arena, node, &mapping, &(Notes){0}, error)) {
        return false;
    }
    if (is_type(mapping, MODEL_CAPTURED)) {
        return tree_error(error, node, "model",
                          "a captured model has no head to fit to an environment; describe the policy as an "
                          "mlp, a cnn or a transformer");
    }
    return !is_type(mapping, MODEL_TRANSFORMER) || !tree_stated(mapping, "vocab") ||
           tree_error(error, rl, "rl",
                      "for a language model, add 'algorithm: grpo'; in an environment, a transformer policy "
                      "is a mapping of layers, hidden and heads, without a vocab");
}

bool policy_read(Arena *arena, const Node *node, const RlEnvironment *environment, Model *model, Notes *notes,
                 Error *error) {
    Ends ends = {arena, node, NULL, notes};
    if (!model_flatten(arena, node, &ends.mapping, notes, error)) {
        return false;
    }
    ImageShape shape = environment_shape(environment);
    bool patches = is_type(ends.mapping, MODEL_TRANSFORMER) && tree_stated(ends.mapping, "patch_size");
    if (patches && (shape.height != shape.width || shape.height == 1)) {
        return key_error(error, &environment->origin, "observation",
                         "a transformer with patch_size needs a square image, such as [3, 224, 224]; without "
                         "patch_size, each observation is one token");
    }
    if (patches || is_type(ends.mapping, MODEL_CNN)) {
        set_image(&ends, shape);
    } else {
        set_end(&ends, "features", number(&ends, image_elements(shape)));
    }
    set_end(&ends, "classes", number(&ends, environment->actions + 1));
    if (model_read(arena, ends.mapping, model, notes, error)) {
        return true;
    }
    Error fault = *error;
    bool fails_anyway = !model_read(arena, node, model, &(Notes){0}, error);
    return !fails_anyway && key_error(error, &environment->origin, "observation",
                                      "%d×%d×%d does not suit the model (a vector needs 'type: mlp'): %s",
                                      shape.channels, shape.height, shape.width, fault.message);
}
