#include "scenarios/import/megatron_flags.h"

#include <string.h>
#include <strings.h>

#include "sim/document/foreign_text.h"

Flag *megatron_find(Megatron *megatron, const char *names) {
    for (int i = megatron->command.flags.count - 1; i >= 0; i--) {
        if (import_matches(megatron->command.flags.items[i].name, names)) {
            return &megatron->command.flags.items[i];
        }
    }
    return NULL;
}

void megatron_put(Megatron *megatron, const char *key, const char *value) {
    import_put(megatron->arena, megatron->import, key, value);
}

void megatron_refuse(Megatron *megatron, const Flag *flag, const char *reason) {
    if (!megatron->failed) {
        tree_error_set(megatron->error, ERROR_INPUT, &(Node){.file = megatron->file, .line = flag->line},
                       arena_format(megatron->arena, "--%s", flag->name), "%s", reason);
    }
    megatron->failed = true;
}

bool megatron_switch(Megatron *megatron, const char *names) {
    bool found = false;
    for (int i = 0; i < megatron->command.flags.count; i++) {
        Flag *flag = &megatron->command.flags.items[i];
        if (!import_matches(flag->name, names)) {
            continue;
        }
        found = flag->taken = true;
        if (command_line_is_variable(flag->value)) {
            strings_add(megatron->arena, &megatron->command.variables, "%s", flag->value);
        } else if (flag->value[0]) {
            megatron_refuse(
                megatron, flag,
                arena_format(megatron->arena, "takes no value, but '%s' follows it", flag->value));
        }
    }
    return found;
}

const char *megatron_text(Megatron *megatron, const char *names, const char *key) {
    Flag *flag = megatron_find(megatron, names);
    if (!flag) {
        return NULL;
    }
    flag->taken = true;
    if (!flag->value[0]) {
        megatron_refuse(megatron, flag, "its value is missing; was it a shell variable that is not set?");
        return NULL;
    }
    if (command_line_is_variable(flag->value)) {
        megatron->import->document = tree_set(megatron->arena, megatron->import->document, key, NULL);
        import_ask(megatron->arena, megatron->import, key, "VALUE",
                   arena_format(megatron->arena, "--%s is the shell variable %s", flag->name, flag->value));
        return NULL;
    }
    return flag->value;
}

int megatron_count(Megatron *megatron, const char *names, const char *key, int otherwise) {
    const Flag *flag = megatron_find(megatron, names);
    const char *text = megatron_text(megatron, names, key);
    if (!flag || !text || megatron->failed) {
        return flag ? FLAG_OPEN : otherwise;
    }
    Node node = {.kind = NODE_SCALAR, .text = text, .file = megatron->file, .line = flag->line};
    int value = FLAG_OPEN;
    megatron->failed =
        !foreign_count(&node, arena_format(megatron->arena, "--%s", flag->name), 1, &value, megatron->error);
    return value;
}

int megatron_copy(Megatron *megatron, const char *names, const char *key, int otherwise) {
    int value = megatron_count(megatron, names, key, otherwise);
    if (value > 0) {
        import_put_count(megatron->arena, megatron->import, key, value);
    }
    return value;
}

void megatron_choose(Megatron *megatron, const char *names, const char *key, const char *pairs) {
    const Flag *flag = megatron_find(megatron, names);
    if (!key && flag && command_line_is_variable(flag->value)) {
        return;
    }
    const char *value = megatron_text(megatron, names, key);
    if (!value) {
        return;
    }
    for (const char *pair = pairs; *pair; pair += strspn(pair, " ")) {
        size_t theirs = strcspn(pair, "=");
        size_t whole = strcspn(pair, " ");
        if (strlen(value) == theirs && strncasecmp(pair, value, theirs) == 0) {
            if (whole > theirs + 1) {
                megatron_put(
                    megatron, key,
                    arena_format(megatron->arena, "%.*s", (int)(whole - theirs - 1), pair + theirs + 1));
            }
            return;
        }
        pair += whole;
    }
    megatron_find(megatron, names)->taken = false;
}
