/* Another program's settings as one flat list, whether they came from a file or from a command line. */
#ifndef SCENARIOS_IMPORT_SETTINGS_SETTINGS_H
#define SCENARIOS_IMPORT_SETTINGS_SETTINGS_H

#include "scenarios/import/draft/draft.h"

typedef struct {
    const char *name;     /* dotted, with '_' for '-' */
    const char *shown;    /* as it was written */
    const char *value;    /* a list's items are set apart by spaces; "" for a bare switch, NULL for null */
    const char *open;     /* why the value is not known, or NULL */
    const char *variable; /* the unset $VARIABLE that is its whole value, or NULL */
    const char *file;
    int line;
    bool is_flag, is_default;
    bool taken; /* it is accounted for */
} Setting;

typedef ARRAY(Setting) Settings;

/* A later setting replaces an earlier one of the same name. Returns whether their values differ. */
bool settings_add(Arena *arena, Settings *settings, Setting setting);
/* ${dotted.key} stands for that key's value, as in OmegaConf. */
bool settings_from_tree(Arena *arena, const Node *root, Settings *settings, Error *error);
/* The last among `names`, which are patterns, that is not null; a default only when there is no other. */
Setting *settings_find(const Settings *settings, const char *names);
/* The setting among `names` that decides whether they have one of the values in `patterns`, or NULL when
 * there is none. Any one may have it; but all must, if having no value would do. */
Setting *settings_decisive(const Settings *settings, const char *names, const char *patterns);
/* For its place in messages. */
const Node *setting_node(Arena *arena, const Setting *setting, const char *text);
/* "--name value" or "name: value" */
const char *setting_text(Arena *arena, const Setting *setting);

/* Whether `value`, which is NULL for none, is among `patterns`. Besides those of import_matches, `true` and
 * `false` stand for their usual spellings, `on` for any value but those of false, `off` for the rest,
 * `given` for any value and `unset` for none. */
bool value_matches(const char *value, const char *patterns);

#endif
