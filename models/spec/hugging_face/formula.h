/* The formulas of models/families/rules.yaml, which describes them. A value is a node, and NULL is null. */
#ifndef MODELS_SPEC_HUGGING_FACE_FORMULA_H
#define MODELS_SPEC_HUGGING_FACE_FORMULA_H

#include "sim/document/tree.h"

/* What formulas are worked out in. The first fault stays in `error`. */
typedef struct Scope Scope;
struct Scope {
    Arena *arena;
    const Node *(*look_up)(Scope *scope, const char *name);
    Error *error;
    bool failed;
};

const Node *formula_value(Scope *scope, const char *formula);
const Node *formula_number(Arena *arena, double number);
/* Null, false, 0 and whatever is empty are not. */
bool formula_is_true(const Node *value);

#endif
