#include "models/spec/hugging_face/formula.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sim/base/names.h"

/* Formulas are rigsim's own, so their syntax is asserted. The values in them are the user's. */
typedef struct {
    Scope *scope;
    const char *next;
    int skipping; /* inside an operand whose value is not needed, where nothing is looked up */
} Parser;

typedef enum {
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_OPERAND
} Level;

static const struct {
    const char *sign;
    Level level;
} operators[] = {
    {"or", LEVEL_OR},      {"and", LEVEL_AND},   {"==", LEVEL_COMPARE}, {"!=", LEVEL_COMPARE},
    {">=", LEVEL_COMPARE}, {">", LEVEL_COMPARE}, {"<", LEVEL_COMPARE},  {"in", LEVEL_COMPARE},
    {"+", LEVEL_SUM},      {"-", LEVEL_SUM},     {"*", LEVEL_PRODUCT},  {"/", LEVEL_PRODUCT},
    {"%", LEVEL_PRODUCT},
};

static const Node yes = {.kind = NODE_SCALAR, .text = "true"}, no = {.kind = NODE_SCALAR, .text = "false"};

const Node *formula_number(Arena *arena, double number) {
    return tree_scalar(arena, arena_format(arena, "%.17g", number), false);
}

static bool is_number(const Node *value, double *number) {
    char *end = NULL;
    *number = value->kind == NODE_SCALAR ? strtod(value->text, &end) : 0;
    return end && end != value->text && !*end && isfinite(*number);
}

bool formula_is_true(const Node *value) {
    double number = 0;
    if (!value || value->kind != NODE_SCALAR) {
        return value && value->children.count > 0;
    }
    return is_number(value, &number) ? number != 0 : value->text[0] && strcasecmp(value->text, "false") != 0;
}

static const Node *refuse(Scope *scope, const Node *value, const char *expected) {
    if (!scope->failed) {
        tree_error_set(scope->error, ERROR_INPUT, value, value->key, "expected %s", expected);
    }
    scope->failed = true;
    return NULL;
}

static bool equal(const Node *left, const Node *right) {
    double first = 0, second = 0;
    if (!left || !right || left->kind != NODE_SCALAR || right->kind != NODE_SCALAR) {
        return left == right;
    }
    return is_number(left, &first) && is_number(right, &second) ? first == second
                                                                : strcasecmp(left->text, right->text) == 0;
}

static const Node *contains(Scope *scope, const Node *whole, const Node *part) {
    if (!whole || !part || part->kind != NODE_SCALAR) {
        return &no;
    }
    if (whole->kind != NODE_LIST && !part->quoted) {
        return refuse(scope, whole, "a list");
    }
    bool found = whole->kind == NODE_SCALAR && strstr(whole->text, part->text);
    for (int i = 0; i < whole->children.count && !found; i++) {
        found = equal(whole->children.items[i], part);
    }
    return found ? &yes : &no;
}

static const Node *calculate(Scope *scope, const char *sign, const Node *left, const Node *right) {
    double first = 0, second = 0;
    if (!left || !right) {
        return NULL;
    }
    if (!is_number(left, &first) || (first < 0 && left->key)) {
        return refuse(scope, left, "a number, 0 or more");
    }
    if (!is_number(right, &second) || (second < 0 && right->key)) {
        return refuse(scope, right, "a number, 0 or more");
    }
    if (sign[0] == '<' || sign[0] == '>') {
        return (sign[0] == '<' ? first < second : sign[1] ? first >= second : first > second) ? &yes : &no;
    }
    if (second == 0 && (sign[0] == '/' || sign[0] == '%')) {
        return refuse(scope, right, "a number above 0");
    }
    return formula_number(scope->arena, sign[0] == '+'   ? first + second
                                        : sign[0] == '-' ? first - second
                                        : sign[0] == '*' ? first * second
                                        : sign[0] == '/' ? floor(first / second)
                                                         : fmod(first, second));
}

static const Node *apply(Scope *scope, const char *sign, const Node *left, const Node *right) {
    if (sign[0] == '=' || sign[0] == '!') {
        return equal(left, right) == (sign[0] == '=') ? &yes : &no;
    }
    return sign[0] == 'i' ? contains(scope, right, left) : calculate(scope, sign, left, right);
}

static size_t length_of(const Node *value) {
    return value->kind == NODE_SCALAR ? strlen(value->text) : (size_t)value->children.count;
}

/* A letter of a text, or a child by its place or its name, under the key of the whole. */
static const Node *item(Scope *scope, const Node *whole, const Node *index) {
    double place = 0;
    if (!whole || !index || !length_of(whole)) {
        return NULL;
    }
    if (!is_number(index, &place)) {
        return tree_stated(whole, index->text);
    }
    if (place >= (double)length_of(whole)) {
        return refuse(scope, whole, "an entry for each layer");
    }
    bool is_text = whole->kind == NODE_SCALAR;
    Node *found =
        arena_copy(scope->arena, is_text ? whole : whole->children.items[(int)place], 1, sizeof *found);
    found->key = whole->key;
    found->text = is_text ? arena_format(scope->arena, "%c", whole->text[(int)place]) : found->text;
    return found->kind == NODE_NULL ? NULL : found;
}

static bool is_name_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '.';
}

static bool take(Parser *parser, const char *sign) {
    parser->next += strspn(parser->next, " \n");
    size_t length = strlen(sign);
    bool found = strncmp(parser->next, sign, length) == 0 &&
                 !(is_name_character(sign[length - 1]) && is_name_character(parser->next[length]));
    parser->next += found ? length : 0;
    return found;
}

static const Node *parse(Parser *parser, Level level);

static const Node *parse_until(Parser *parser, const char *closing) {
    const Node *value = parse(parser, LEVEL_OR);
    bool closed = take(parser, closing);
    assert(closed);
    return closed ? value : NULL;
}

static const Node *parse_word(Parser *parser) {
    Arena *arena = parser->scope->arena;
    bool quoted = take(parser, "'");
    const char *start = parser->next;
    while (quoted ? *parser->next != '\'' : is_name_character(*parser->next)) {
        parser->next++;
    }
    assert(parser->next > start);
    const char *word =
        parser->skipping ? "null" : arena_format(arena, "%.*s", (int)(parser->next - start), start);
    parser->next += quoted;
    if (strcmp(word, "null") == 0) {
        return NULL;
    }
    if (quoted || isdigit((unsigned char)word[0]) || strcmp(word, "true") == 0 ||
        strcmp(word, "false") == 0) {
        return tree_scalar(arena, word, quoted);
    }
    return parser->scope->look_up(parser->scope, word);
}

static const Node *parse_operand(Parser *parser) {
    if (take(parser, "len(")) {
        const Node *whole = parse_until(parser, ")");
        double number = 0;
        return whole && !is_number(whole, &number)
                   ? formula_number(parser->scope->arena, (double)length_of(whole))
                   : NULL;
    }
    const Node *value = take(parser, "(") ? parse_until(parser, ")") : parse_word(parser);
    while (take(parser, "[")) {
        value = item(parser->scope, value, parse_until(parser, "]"));
    }
    return value;
}

static const char *take_operator(Parser *parser, Level level) {
    for (int i = 0; i < COUNT_OF(operators); i++) {
        if (operators[i].level == level && take(parser, operators[i].sign)) {
            return operators[i].sign;
        }
    }
    return NULL;
}

static const Node *parse(Parser *parser, Level level) {
    if (level == LEVEL_OPERAND) {
        return parse_operand(parser);
    }
    if (level == LEVEL_NOT && take(parser, "not")) {
        return formula_is_true(parse(parser, level)) ? &no : &yes;
    }
    const Node *left = parse(parser, level + 1);
    for (const char *sign = take_operator(parser, level); sign; sign = take_operator(parser, level)) {
        bool logical = level < LEVEL_NOT, decided = logical && formula_is_true(left) == (level == LEVEL_OR);
        parser->skipping += decided;
        const Node *right = parse(parser, level + 1);
        parser->skipping -= decided;
        left = decided ? left : logical ? right : apply(parser->scope, sign, left, right);
    }
    return left;
}

const Node *formula_value(Scope *scope, const char *formula) {
    Parser parser = {scope, formula, 0};
    const Node *value = parse(&parser, LEVEL_OR);
    assert(!*parser.next);
    return scope->failed ? NULL : value;
}
