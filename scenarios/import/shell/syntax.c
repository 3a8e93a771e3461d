#include "scenarios/import/shell/syntax.h"

#include <string.h>

#include "sim/document/tree.h"

typedef struct {
    Lexer lexer;
    const char *file;
    int depth;
    Error *error;
} Parser;

static bool parse_block(Parser *parser, Block *block);

static bool is(const Parser *parser, const char *text) {
    return strcmp(parser->lexer.token.text, text) == 0;
}

static bool accept(Parser *parser, const char *text) {
    bool found = is(parser, text);
    if (found) {
        lexer_next(&parser->lexer);
    }
    return found;
}

static bool refuse(Parser *parser, int line, const char *reason) {
    return tree_error(parser->error, (&(Node){.file = parser->file, .line = line}), NULL, "%s", reason);
}

/* `line` is where the construct that needs `text` starts. */
static bool expect(Parser *parser, const char *text, int line) {
    return accept(parser, text) ||
           refuse(parser, line, arena_format(parser->lexer.arena, "what starts here lacks its '%s'", text));
}

static void skip_line_ends(Parser *parser) {
    while (accept(parser, "\n") || accept(parser, ";") || accept(parser, "&")) {
    }
}

static void take_word(Parser *parser, Words *words) {
    ARRAY_PUSH(parser->lexer.arena, words, parser->lexer.token);
    lexer_next(&parser->lexer);
}

static Statement *new_statement(Parser *parser, StatementKind kind) {
    Statement *statement = ARENA_NEW(parser->lexer.arena, Statement, 1);
    *statement = (Statement){.kind = kind, .line = parser->lexer.token.line};
    return statement;
}

static bool accept_redirection(Parser *parser, Statement *statement) {
    Lexer *lexer = &parser->lexer;
    const char *sign = lexer->token.text;
    if (lexer->kind != TOKEN_OPERATOR || !strpbrk(sign, "<>")) {
        return false;
    }
    lexer_next(lexer);
    if (lexer->kind != TOKEN_WORD) {
        return true;
    }
    const char *word = lexer->token.text;
    if (strcmp(sign, "<<") == 0 || strcmp(sign, "<<-") == 0) {
        const char *end = word + strspn(word, "'\"\\");
        HereText *here = ARENA_NEW(lexer->arena, HereText, 1);
        *here =
            (HereText){arena_format(lexer->arena, "%.*s", (int)strcspn(end, "'\""), end), "", end == word};
        statement->here = lexer->pending = here;
    } else if (strcmp(sign, ">") == 0) {
        statement->target = word;
    }
    lexer_next(lexer);
    return true;
}

/* After `if`. Each `elif` is an if of its own in the branch before. */
static bool parse_if(Parser *parser, Statement *statement) {
    int line = statement->line;
    for (statement->kind = STATEMENT_IF;;) {
        if (!parse_block(parser, &statement->condition) || !expect(parser, "then", statement->line) ||
            !parse_block(parser, &statement->body)) {
            return false;
        }
        Statement *next = new_statement(parser, STATEMENT_IF);
        if (!accept(parser, "elif")) {
            break;
        }
        ARRAY_PUSH(parser->lexer.arena, &statement->otherwise, next);
        statement = next;
    }
    return (!accept(parser, "else") || parse_block(parser, &statement->otherwise)) &&
           expect(parser, "fi", line);
}

static bool parse_case(Parser *parser, Statement *statement) {
    Word subject = parser->lexer.token;
    lexer_next(&parser->lexer);
    skip_line_ends(parser);
    if (!expect(parser, "in", statement->line)) {
        return false;
    }
    statement->kind = STATEMENT_GROUP;
    Block *rest = &statement->body;
    for (skip_line_ends(parser); !is(parser, "esac") && parser->lexer.kind != TOKEN_END;
         skip_line_ends(parser)) {
        Statement *arm = new_statement(parser, STATEMENT_IF), *match = new_statement(parser, STATEMENT_MATCH);
        ARRAY_PUSH(parser->lexer.arena, &match->words, subject);
        accept(parser, "(");
        while (parser->lexer.kind == TOKEN_WORD) {
            take_word(parser, &match->words);
            accept(parser, "|");
        }
        if (!expect(parser, ")", arm->line) || !parse_block(parser, &arm->body)) {
            return false;
        }
        accept(parser, ";;");
        ARRAY_PUSH(parser->lexer.arena, &arm->condition, match);
        ARRAY_PUSH(parser->lexer.arena, rest, arm);
        rest = &arm->otherwise;
    }
    return expect(parser, "esac", statement->line);
}

static bool parse_loop_body(Parser *parser, Statement *loop) {
    skip_line_ends(parser);
    return expect(parser, "do", loop->line) && parse_block(parser, &loop->body) &&
           expect(parser, "done", loop->line);
}

/* The next clause of `for ((start; test; step))`. */
static const Statement *take_clause(Parser *parser, const char **clauses, int line) {
    Statement *clause = new_statement(parser, STATEMENT_ARITHMETIC);
    size_t length = strcspn(*clauses, ";");
    Word word = {arena_format(parser->lexer.arena, "%.*s", (int)length, *clauses), line};
    ARRAY_PUSH(parser->lexer.arena, &clause->words, word);
    *clauses += length + ((*clauses)[length] != '\0');
    return clause;
}

static const char *inside_double_brackets(Parser *parser) {
    const char *text = parser->lexer.token.text;
    size_t length = strlen(text);
    return length >= 4 && strncmp(text, "((", 2) == 0
               ? arena_format(parser->lexer.arena, "%.*s", (int)length - 4, text + 2)
               : NULL;
}

static bool parse_for(Parser *parser, Statement *statement) {
    Arena *arena = parser->lexer.arena;
    const char *clauses = inside_double_brackets(parser);
    take_word(parser, &statement->words);
    if (!clauses) {
        statement->kind = STATEMENT_FOR;
        for (accept(parser, "in"); parser->lexer.kind == TOKEN_WORD && !is(parser, "do");) {
            take_word(parser, &statement->words);
        }
        return parse_loop_body(parser, statement);
    }
    Statement *loop = new_statement(parser, STATEMENT_WHILE);
    statement->kind = STATEMENT_GROUP;
    ARRAY_PUSH(arena, &statement->body, take_clause(parser, &clauses, statement->line));
    ARRAY_PUSH(arena, &statement->body, loop);
    ARRAY_PUSH(arena, &loop->condition, take_clause(parser, &clauses, statement->line));
    ARRAY_PUSH(arena, &loop->otherwise, take_clause(parser, &clauses, statement->line));
    return parse_loop_body(parser, loop);
}

static bool parse_while(Parser *parser, Statement *loop, bool until) {
    Statement *test = new_statement(parser, STATEMENT_GROUP);
    loop->kind = STATEMENT_WHILE;
    test->negated = until;
    ARRAY_PUSH(parser->lexer.arena, &loop->condition, test);
    return parse_block(parser, &test->body) && parse_loop_body(parser, loop);
}

static bool parse_test(Parser *parser, Statement *statement) {
    statement->kind = STATEMENT_TEST;
    while (!is(parser, "]]") && (parser->lexer.kind == TOKEN_WORD || parser->lexer.kind == TOKEN_OPERATOR)) {
        if (!accept(parser, "\n")) {
            take_word(parser, &statement->words);
        }
    }
    return expect(parser, "]]", statement->line);
}

/* After its name. */
static bool parse_function(Parser *parser, Statement *statement) {
    statement->kind = STATEMENT_FUNCTION;
    if (accept(parser, "(") && !expect(parser, ")", statement->line)) {
        return false;
    }
    skip_line_ends(parser);
    return expect(parser, "{", statement->line) && parse_block(parser, &statement->body) &&
           expect(parser, "}", statement->line);
}

static bool parse_command(Parser *parser, Statement *statement) {
    for (;;) {
        if (statement->words.count > SHELL_LIMIT_WORDS) {
            return refuse(parser, statement->line,
                          arena_format(parser->lexer.arena,
                                       "more than %d words; paste only the command that starts training",
                                       SHELL_LIMIT_WORDS));
        }
        if (parser->lexer.kind == TOKEN_WORD) {
            take_word(parser, &statement->words);
        } else if (is(parser, "(") && statement->words.count == 1) {
            return parse_function(parser, statement);
        } else if (!accept_redirection(parser, statement)) {
            return true;
        }
    }
}

static bool parse_statement(Parser *parser, Statement *statement) {
    statement->negated = accept(parser, "!");
    const char *arithmetic = inside_double_brackets(parser);
    bool until = is(parser, "until"), braces = is(parser, "{");
    if (arithmetic) {
        statement->kind = STATEMENT_ARITHMETIC;
        parser->lexer.token.text = arithmetic;
        take_word(parser, &statement->words);
        return true;
    }
    if (accept(parser, "{") || accept(parser, "(")) {
        statement->kind = STATEMENT_GROUP;
        return parse_block(parser, &statement->body) && expect(parser, braces ? "}" : ")", statement->line);
    }
    if (accept(parser, "function")) {
        take_word(parser, &statement->words);
        return parse_function(parser, statement);
    }
    if (accept(parser, "while") || accept(parser, "until")) {
        return parse_while(parser, statement, until);
    }
    return accept(parser, "if")     ? parse_if(parser, statement)
           : accept(parser, "case") ? parse_case(parser, statement)
           : accept(parser, "for")  ? parse_for(parser, statement)
           : accept(parser, "[[")   ? parse_test(parser, statement)
                                    : parse_command(parser, statement);
}

static bool ends_block(const Parser *parser) {
    static const char *const ends[] = {"then", "elif", "else", "fi", "do", "done",
                                       "esac", "}",    ")",    ";;", ""};
    for (int i = 0; i < COUNT_OF(ends); i++) {
        if (is(parser, ends[i]) && parser->lexer.kind != TOKEN_UNCLOSED) {
            return true;
        }
    }
    return false;
}

static bool refuse_token(Parser *parser) {
    const Lexer *lexer = &parser->lexer;
    return refuse(
        parser, lexer->token.line,
        lexer->kind == TOKEN_UNCLOSED
            ? "a quote or a bracket that opens here is never closed"
            : arena_format(lexer->arena, "the shell would not expect '%.40s' here", lexer->token.text));
}

static bool parse_block(Parser *parser, Block *block) {
    if (++parser->depth > SHELL_LIMIT_DEPTH) {
        return refuse(parser, parser->lexer.token.line,
                      arena_format(parser->lexer.arena, "the script nests beyond the limit of %d levels",
                                   SHELL_LIMIT_DEPTH));
    }
    Joint joint = JOINT_ALWAYS;
    for (skip_line_ends(parser); !ends_block(parser); skip_line_ends(parser)) {
        const char *before = parser->lexer.cursor;
        Statement *statement = new_statement(parser, STATEMENT_COMMAND);
        statement->joint = joint;
        if (parser->lexer.kind != TOKEN_UNCLOSED && !parse_statement(parser, statement)) {
            return false;
        }
        while (accept_redirection(parser, statement)) {
        }
        if (parser->lexer.kind == TOKEN_UNCLOSED || (parser->lexer.cursor == before && !ends_block(parser))) {
            return refuse_token(parser);
        }
        ARRAY_PUSH(parser->lexer.arena, block, statement);
        joint = accept(parser, "&&")                          ? JOINT_AND
                : accept(parser, "||")                        ? JOINT_OR
                : accept(parser, "|") || accept(parser, "|&") ? JOINT_PIPE
                                                              : JOINT_ALWAYS;
    }
    parser->depth--;
    return true;
}

bool syntax_parse(Arena *arena, const char *file, const char *text, int line, Block *block, Error *error) {
    Parser parser = {.lexer = {.arena = arena, .cursor = text, .line = line}, .file = file, .error = error};
    lexer_next(&parser.lexer);
    return parse_block(&parser, block) && (parser.lexer.kind == TOKEN_END || refuse_token(&parser));
}
