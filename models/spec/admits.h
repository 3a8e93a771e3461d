/* Whether a job's stack would start its plan: by what the stack offers, and the rules that it requires. */
#ifndef MODELS_SPEC_ADMITS_H
#define MODELS_SPEC_ADMITS_H

#include "models/spec/job.h"

typedef struct {
    const char *key;     /* at fault; dotted, as for --set */
    const char *text;    /* follows the name of who refuses: "offers no pipeline" */
    const char *refuser; /* a launcher's label; NULL for the stack itself */
} StackReason;

typedef struct {
    int objections; /* the rules that it breaks, with the launcher that has least against it */
    bool passes;    /* none of them is about a key that was left open */
} StackVerdict;

/* In each function `job` has its plan written out. `reason` receives the first rule that it breaks. */
bool stack_admits(const Job *job, StackReason *reason);
/* For a plan that rigsim proposes. A key that `asked` pins and `job` keeps is the user's choice, and passes.
 */
StackVerdict stack_judge_proposal(const Job *asked, const Job *job);
bool stack_admits_proposal(const Job *asked, const Job *job);
/* "Megatron Core has no schedule but 1f1b"; NULL for a plan that is admitted. */
const char *stack_refusal(Arena *arena, const Job *job);
/* A plan that is not admitted is still simulated, with this note. */
void stack_note_refusal(Arena *arena, const Job *job, Notes *notes);

#endif
