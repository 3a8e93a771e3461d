/* Trees from text, for tests. */
#ifndef TESTS_SUPPORT_YAML_H
#define TESTS_SUPPORT_YAML_H

#include "sim/document/tree.h"

/* The tree of a file called t.yaml that holds `text`. Fails the test on an error. */
const Node *yaml_of(Arena *arena, const char *text);

#endif
