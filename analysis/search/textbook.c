#include "analysis/search/textbook.h"

#define OPEN TEXTBOOK_OPEN

Textbooks textbook_plans(const Job *job) {
    const StackOffers *offers = &job->stack.offers;
    int per_node = job->cluster.gpus_per_node, nodes = job->cluster.nodes;
    bool several = nodes * per_node > 1, transformer = model_traits(&job->model).splittable;
    bool splits = transformer && per_node > 1 && job->model.transformer.heads % per_node == 0;
    const Textbook all[TEXTBOOK_LIMIT] = {
        {"plain data parallel", several, true, 1, 1, 1, 0},
        {"FSDP", several, offers->highest_zero >= 3, 1, 1, 1, 3},
        {"tensor within each node", splits, offers->tensor, per_node, OPEN, OPEN, OPEN},
        {"a pipeline stage on each node", transformer && nodes > 1 && nodes <= job->model.transformer.layers,
         offers->pipeline, splits && offers->tensor ? per_node : 1, nodes, OPEN, OPEN},
    };
    Textbooks applying = {0};
    for (int i = 0; i < TEXTBOOK_LIMIT; i++) {
        if (all[i].applies) {
            applying.items[applying.count++] = all[i];
        }
    }
    return applying;
}

static bool matches(int wanted, int value) {
    return wanted == OPEN || wanted == value;
}

bool textbook_matches(const Textbook *textbook, const Plan *plan) {
    return plan->tensor == textbook->tensor && plan->context == 1 &&
           matches(textbook->pipeline, plan->pipeline) && matches(textbook->expert, plan->expert) &&
           (textbook->zero == OPEN || (textbook->zero == plan->zero && !plan->shard_group));
}

bool textbooks_hold(const Textbooks *textbooks, const Plan *plan) {
    bool held = false;
    for (int i = 0; i < textbooks->count; i++) {
        held |= textbook_matches(&textbooks->items[i], plan);
    }
    return held;
}
