/* A shell script as a tree of statements whose words are still as they were written. */
#ifndef SCENARIOS_IMPORT_SHELL_SYNTAX_H
#define SCENARIOS_IMPORT_SHELL_SYNTAX_H

#include "scenarios/import/shell/lexer.h"

typedef enum {
    STATEMENT_COMMAND,
    STATEMENT_TEST,       /* [[ words ]] */
    STATEMENT_ARITHMETIC, /* (( words[0] )) */
    STATEMENT_MATCH,      /* an arm of a case, which is read as a chain of ifs: the subject, then patterns */
    STATEMENT_GROUP,
    STATEMENT_IF,
    STATEMENT_FOR, /* the variable, then its values */
    STATEMENT_WHILE,
    STATEMENT_FUNCTION,
} StatementKind;

/* How a statement follows the one before it. */
typedef enum {
    JOINT_ALWAYS,
    JOINT_AND,
    JOINT_OR,
    JOINT_PIPE
} Joint;

typedef struct Statement Statement;
typedef ARRAY(const Statement *) Block;

struct Statement {
    StatementKind kind;
    Joint joint;
    bool negated;
    int line;
    Words words;
    const char *target;   /* the file that its output goes to, or NULL */
    const HereText *here; /* or NULL */
    Block condition, body, otherwise;
};

/* `line` is that of the text's start. */
bool syntax_parse(Arena *arena, const char *file, const char *text, int line, Block *block, Error *error);

#endif
