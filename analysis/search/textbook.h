/* The plans that people try first. Each fixes a few keys, and leaves the others open. */
#ifndef ANALYSIS_SEARCH_TEXTBOOK_H
#define ANALYSIS_SEARCH_TEXTBOOK_H

#include "analysis/search/candidate.h"

#define TEXTBOOK_OPEN (-1)
#define TEXTBOOK_LIMIT 4

/* None has context parallelism, and one that fixes `zero` shards over all replicas. */
typedef struct {
    const char *label;
    bool applies, offered;
    int tensor, pipeline, expert, zero;
} Textbook;

typedef struct {
    Textbook items[TEXTBOOK_LIMIT];
    int count;
} Textbooks;

/* Those that apply to this model and cluster. */
Textbooks textbook_plans(const Job *job);
bool textbook_matches(const Textbook *textbook, const Plan *plan);
bool textbooks_hold(const Textbooks *textbooks, const Plan *plan);

#endif
