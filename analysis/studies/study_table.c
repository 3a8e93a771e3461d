#include "analysis/studies/study_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/report/projection_json.h"
#include "analysis/report/result_json.h"
#include "models/jobs/kinds.h"

#define TEXT(name)                                                                                           \
    { name, COLUMN_TEXT, NULL, NULL, name }
#define NUMBER(parent, name, unit)                                                                           \
    { name, COLUMN_NUMBER, unit, parent, name }

static const StudyColumn result_columns[] = {
    TEXT("status"),
    TEXT("cluster"),
    NUMBER(NULL, "gpus", "1"),
    TEXT("plan"),
    {"fits", COLUMN_BOOL, "1", NULL, "fits"},
    NUMBER(NULL, "step_time_s", "s"),
    NUMBER(NULL, "samples_per_s", "1/s"),
    NUMBER(NULL, "tokens_per_s", "1/s"),
    NUMBER(NULL, "mfu", "1"),
    NUMBER(NULL, "scaling_efficiency", "1"),
    {"memory_total_bytes", COLUMN_NUMBER, "B", "memory", "total_bytes"},
    {"memory_capacity_bytes", COLUMN_NUMBER, "B", "memory", "capacity_bytes"},
    NUMBER("range", "step_time_low_s", "s"),
    NUMBER("range", "step_time_high_s", "s"),
    {"job_amount", COLUMN_NUMBER, "1", "job", "amount"},
    {"job_unit", COLUMN_TEXT, NULL, "job", "unit"},
    NUMBER("job", "days", "d"),
    NUMBER("job", "time_s", "s"),
    NUMBER("range", "time_low_s", "s"),
    NUMBER("range", "time_high_s", "s"),
    NUMBER("reliability", "goodput", "1"),
    {"power_w", COLUMN_NUMBER, "W", "power", "mean_w"},
    {"rated_power_w", COLUMN_NUMBER, "W", "power", "rated_w"},
    NUMBER("power", "energy_kwh", "kW h"),
    NUMBER("power", "tokens_per_kwh", "1/(kW h)"),
    {"cost_basis", COLUMN_TEXT, NULL, "cost", "basis"},
    {"cost_usd", COLUMN_NUMBER, "USD", "cost", "job_usd"},
    NUMBER("range", "cost_low_usd", "USD"),
    NUMBER("range", "cost_high_usd", "USD"),
    NUMBER("cost", "on_demand_usd", "USD"),
    NUMBER("cost", "owned_usd", "USD"),
    NUMBER("cost", "rent_usd_per_h", "USD/h"),
    NUMBER("cost", "price_usd", "USD"),
    NUMBER("cost", "break_even_utilisation", "1"),
};

/* Only the rows of `scale` have these. */
static const StudyColumn scaling_columns[] = {NUMBER(NULL, "speedup", "1"),
                                              NUMBER(NULL, "relative_efficiency", "1")};

static const StudyColumn sentence_columns[] = {TEXT("bottleneck"), TEXT("reason")};

/* Scripts may count columns, so those that release 1.0 did not have come after all of its own. */
#define FIRST_LATER_ACCOUNT (ACCOUNT_LEARNER_WAIT + 1)
static const StudyColumn later_columns[] = {
    {"memory_needed_bytes", COLUMN_NUMBER, "B", "memory", "needed_bytes"},
    {"memory_headroom", COLUMN_NUMBER, "1", "memory", "headroom"},
    NUMBER("search", "most_time_missed", "1"),
    TEXT("shortfall"),
};

/* The fields that scripts read from every row. */
static json_t *unanswered_json(Arena *arena, const StudyPoint *point) {
    const Scenario *scenario = point->scenario;
    return json_pack("{ss? so sn so sn sn sn sn sn so}", "cluster", scenario ? scenario->cluster_name : NULL,
                     "gpus", scenario ? json_integer(cluster_gpus(&scenario->job.cluster)) : json_null(),
                     "plan", "fits", point->state == POINT_IMPOSSIBLE ? json_false() : json_null(),
                     "step_time_s", "samples_per_s", "tokens_per_s", "mfu", "scaling_efficiency", "scenario",
                     scenario ? tree_to_json(scenario_write(arena, scenario)) : json_null());
}

json_t *point_json(Arena *arena, const StudyPoint *point) {
    json_t *varied = json_object();
    for (int i = 0; i < point->varied.count; i++) {
        json_object_set_new(varied, point->varied.items[i].key, tree_to_json(point->varied.items[i].value));
    }
    json_t *row =
        json_pack("{ss so ss ss? ss?}", "label", point->label, "varied", varied, "status",
                  point_state_names[point->state], "reason", point->reason, "reason_key", point->reason_key);
    json_object_update_new(row, point->state == POINT_DONE ? result_json(arena, point->result)
                                                           : unanswered_json(arena, point));
    if (point->state != POINT_DONE) {
        json_object_update_new(row, projection_json(NULL));
    }
    return row;
}

json_t *study_json(Arena *arena, const Study *study) {
    json_t *rows = json_array();
    for (int i = 0; i < study->count; i++) {
        json_array_append_new(rows, point_json(arena, &study->items[i]));
    }
    return json_pack("{so}", "results", rows);
}

/* `cluster` is both a key and a result, and no two columns may share a name. */
static const char *varied_name(Arena *arena, const char *key) {
    for (int i = 0; i < COUNT_OF(result_columns); i++) {
        if (strcmp(result_columns[i].name, key) == 0) {
            return arena_format(arena, "varied_%s", key);
        }
    }
    return key;
}

/* A varied key is a number while every row gives it one; "400 Gb/s" stays as it was typed. */
static void add_varied(Arena *arena, StudyColumns *columns, const char *key, const json_t *value) {
    int at = 1; /* after the label */
    while (at < columns->count && strcmp(columns->items[at].field, key) != 0) {
        at++;
    }
    if (at == columns->count) {
        const char *field = arena_format(arena, "%s", key);
        StudyColumn column = {varied_name(arena, field), COLUMN_NUMBER, "1", "varied", field};
        ARRAY_PUSH(arena, columns, column);
    }
    if (!json_is_number(value)) {
        columns->items[at].type = COLUMN_TEXT;
        columns->items[at].unit = NULL;
    }
}

static void add_accounts(Arena *arena, int first, int end, StudyColumns *columns) {
    for (int account = first; account < end; account++) {
        const char *name = arena_format(arena, "breakdown_%s_s", account_names[account]);
        ARRAY_PUSH(arena, columns,
                   (StudyColumn){name, COLUMN_NUMBER, "s", "breakdown_s", account_names[account]});
    }
}

static void add_kind_columns(Arena *arena, const json_t *rows, StudyColumns *columns) {
    Strings names = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const JobKind *kind = job_kind_of_json(json_array_get(rows, i));
        for (const KindColumn *own = kind->columns; own && own->name; own++) {
            if (!strings_hold(&names, own->name)) {
                ARRAY_PUSH(arena, &names, own->name);
                ARRAY_PUSH(arena, columns,
                           (StudyColumn){own->name, COLUMN_NUMBER,
                                         own->unit == UNIT_SECONDS ? "s"
                                         : own->unit == UNIT_BYTES ? "B"
                                                                   : "1",
                                         "figures", own->name});
            }
        }
    }
}

StudyColumns study_columns(Arena *arena, const json_t *rows) {
    StudyColumns columns = {0};
    ARRAY_PUSH(arena, &columns, (StudyColumn)TEXT("label"));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *varied = json_object_get(json_array_get(rows, i), "varied");
        for (void *at = json_object_iter(varied); at; at = json_object_iter_next(varied, at)) {
            add_varied(arena, &columns, json_object_iter_key(at), json_object_iter_value(at));
        }
    }
    for (int i = 0; i < COUNT_OF(result_columns); i++) {
        ARRAY_PUSH(arena, &columns, result_columns[i]);
    }
    for (int i = 0; i < COUNT_OF(scaling_columns); i++) {
        if (json_object_get(json_array_get(rows, 0), scaling_columns[i].field)) {
            ARRAY_PUSH(arena, &columns, scaling_columns[i]);
        }
    }
    add_accounts(arena, 0, FIRST_LATER_ACCOUNT, &columns);
    for (int i = 0; i < COUNT_OF(sentence_columns); i++) {
        ARRAY_PUSH(arena, &columns, sentence_columns[i]);
    }
    for (int i = 0; i < COUNT_OF(later_columns); i++) {
        ARRAY_PUSH(arena, &columns, later_columns[i]);
    }
    add_accounts(arena, FIRST_LATER_ACCOUNT, ACCOUNT_COUNT, &columns);
    add_kind_columns(arena, rows, &columns);
    return columns;
}

static const json_t *cell_of(const StudyColumn *column, const json_t *row) {
    return json_object_get(column->parent ? json_object_get(row, column->parent) : row, column->field);
}

double column_number(const StudyColumn *column, const json_t *row) {
    const json_t *cell = cell_of(column, row);
    return json_is_number(cell) ? json_number_value(cell) : json_is_boolean(cell) ? json_is_true(cell) : NAN;
}

const char *column_text(Arena *arena, const StudyColumn *column, const json_t *row) {
    const json_t *cell = cell_of(column, row);
    if (!cell || json_is_null(cell) || json_is_string(cell)) {
        return arena_format(arena, "%s", json_is_string(cell) ? json_string_value(cell) : "");
    }
    const size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
    size_t size = json_dumpb(cell, NULL, 0, flags);
    char *text = ARENA_NEW(arena, char, size + 1);
    json_dumpb(cell, text, size, flags);
    return text;
}

StudySheet sheet_new(Arena *arena, StudyColumns columns, int rows) {
    return (StudySheet){columns, rows, ARENA_NEW(arena, StudyCell, (size_t)rows * (size_t)columns.count)};
}

void sheet_fill(Arena *arena, const StudySheet *sheet, int index, const json_t *row) {
    StudyCell *cells = sheet->cells + (ptrdiff_t)index * sheet->columns.count;
    for (int c = 0; c < sheet->columns.count; c++) {
        const StudyColumn *column = &sheet->columns.items[c];
        cells[c] = column->type == COLUMN_TEXT   ? (StudyCell){.text = column_text(arena, column, row)}
                   : column->type == COLUMN_BOOL ? (StudyCell){.flag = column_number(column, row) == 1}
                                                 : (StudyCell){.number = column_number(column, row)};
    }
}
