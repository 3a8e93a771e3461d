#include "models/spec/sections/parallel.h"

#include "topologies/cluster.h"

const char *const schedule_names[] = {"1f1b", "gpipe", "zero-bubble", NULL};
const char *const context_exchange_names[] = {"ring", "all-to-all", NULL};

static const Key parallel_rows[] = {
    {KEY("search", KEY_BOOL, ParallelSpec, search),
     .help = "Whether the keys not given are searched for the fastest plan that fits."},
    {KEY("data", KEY_INT, ParallelSpec, data), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "Data-parallel replicas; by default the GPUs left over."},
    {KEY("tensor", KEY_INT, ParallelSpec, tensor), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "GPUs that split each matrix product."},
    {KEY("pipeline", KEY_INT, ParallelSpec, pipeline), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "Pipeline stages that split the layers."},
    {KEY("context", KEY_INT, ParallelSpec, context), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "GPUs that split each sequence."},
    {KEY("expert", KEY_INT, ParallelSpec, expert), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "GPUs of a stage that split the experts."},
    {KEY("sequence", KEY_BOOL, ParallelSpec, sequence),
     .help = "Whether tensor ranks also split the norms and residuals by token."},
    {KEY("context_exchange", KEY_CHOICE, ParallelSpec, context_exchange), .choices = context_exchange_names,
     .help = "How context ranks share attention; by default ring."},
    {KEY("schedule", KEY_CHOICE, ParallelSpec, schedule), .choices = schedule_names,
     .help = "The order of a pipeline's passes; by default 1f1b."},
    {KEY("chunks", KEY_INT, ParallelSpec, chunks), .minimum = 1, .maximum = 1024,
     .help = "Groups of layers on each stage; more than one interleaves them."},
    {KEY("zero", KEY_INT, ParallelSpec, zero), .minimum = 0, .maximum = 3,
     .help = "What is sharded: 1 optimizer state, 2 also gradients, 3 also weights (FSDP)."},
    {KEY("shard_group", KEY_INT, ParallelSpec, shard_group), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "Ranks that one copy is sharded over; by default all data and context ranks."},
    {KEY("headroom", KEY_NUMBER, ParallelSpec, headroom), .minimum = 0, .maximum = 0.9,
     .help = "The share of each GPU's memory that a chosen plan leaves free; by default enough for rigsim's "
             "own error, 0.05 to 0.1."},
};
const KeyTable parallel_keys = KEY_TABLE(ParallelSpec, parallel_rows);
