#include "models/spec/rl/environment.h"

#include "sim/base/names.h"

#define ENVIRONMENTS_FILE "models/spec/rl/environments.yaml"
#define PATH "rl.env"
#define MOST_OBSERVED_VALUES 1e8
#define MOST_TRAILING_CHANNELS 16

extern const EmbeddedFiles models_files;

const char *const environment_device_names[] = {"cpu", "gpu", NULL};
const char *const observation_type_names[] = {"uint8", "fp16", "fp32", "fp64", NULL};

/* A scenario has all but the last two, and the catalogue all but the first. */
static const Key rows[] = {
    {KEY("base", KEY_TEXT, RlEnvironment, name),
     .help = "An environment's name, which the other keys change."},
    {KEY("device", KEY_CHOICE, RlEnvironment, device), .choices = environment_device_names,
     .help = "Where the environments run; by default cpu."},
    {KEY("step_time", KEY_NUMBER, RlEnvironment, step_s), .unit = UNIT_SECONDS, .minimum = 1e-9,
     .maximum = 1000,
     .help = "The mean time of a step: of one environment on one core, or of one GPU's whole batch."},
    {KEY("variation", KEY_NUMBER, RlEnvironment, variation), .maximum = 10,
     .help = "The standard deviation of a step's time over its mean; by default 0.15 on cores, 0 on a GPU."},
    {KEY("reset_time", KEY_NUMBER, RlEnvironment, reset_s), .unit = UNIT_SECONDS, .maximum = 1000,
     .help = "One core's time to start a new episode; by default none."},
    {KEY("episode_steps", KEY_NUMBER, RlEnvironment, episode_steps), .minimum = 1, .maximum = 1e12,
     .help = "The mean number of steps between resets."},
    {KEY("dispatch_time", KEY_NUMBER, RlEnvironment, dispatch_s), .unit = UNIT_SECONDS, .maximum = 1,
     .help = "The driving thread's time for each environment in each step; by default 2 us."},
    {KEY("batch", KEY_INT, RlEnvironment, batch), .minimum = 1, .maximum = 1 << 24,
     .help = "The environments on a GPU that step_time and memory are for; more take more in proportion."},
    {KEY("memory", KEY_NUMBER, RlEnvironment, memory_bytes), .unit = UNIT_BYTES, .maximum = 1e15,
     .help = "What the simulator holds on each GPU that steps environments; by default nothing."},
    {KEY("observation", KEY_INTS, RlEnvironment, observation), .minimum = 1, .maximum = 1 << 20,
     .help = "The shape of an observation: [values], or [channels, height, width]."},
    {KEY("observation_type", KEY_CHOICE, RlEnvironment, observation_type), .choices = observation_type_names,
     .help = "The type of its values; by default uint8 for an image, otherwise fp32."},
    {KEY("actions", KEY_INT, RlEnvironment, actions), .minimum = 1, .maximum = 1 << 20,
     .help = "The choices of a discrete action, or the values of a continuous one."},
    {KEY("description", KEY_TEXT, RlEnvironment, description), .help = "What it stands for."},
    {KEY("source", KEY_TEXT, RlEnvironment, source), .help = "Where its figures come from."},
};
const KeyTable environment_keys = {rows, COUNT_OF(rows) - 2, sizeof(RlEnvironment)};
static const KeyTable catalogue_keys = {rows + 1, COUNT_OF(rows) - 1, sizeof(RlEnvironment)};

Strings environment_names(Arena *arena) {
    return tree_embedded_keys(arena, &models_files, ENVIRONMENTS_FILE, "environments");
}

static bool load(Arena *arena, const char *key, RlEnvironment *environment, Error *error) {
    const Node *file = NULL;
    return tree_load_embedded(arena, &models_files, ENVIRONMENTS_FILE, &file, error) &&
           keys_read(arena, &catalogue_keys, tree_find(file, key), key, environment, error);
}

bool environment_load(Arena *arena, const char *name, RlEnvironment *environment, Error *error) {
    *environment = (RlEnvironment){.name = name};
    return load(arena, keys_path(arena, "environments", name), environment, error);
}

static bool load_base(Arena *arena, const Node *base, RlEnvironment *environment, Error *error) {
    Strings names = environment_names(arena);
    const char *wanted = base->kind == NODE_SCALAR ? base->text : "";
    int index = names_find(wanted, names.items, names.count);
    if (index < 0) {
        return tree_unknown(
            error, base, PATH,
            "unknown environment '%.60s' (any other is a mapping of step_time, observation and "
            "actions); %s",
            wanted, names_suggest(arena, wanted, names.items, names.count));
    }
    return environment_load(arena, names.items[index], environment, error);
}

static bool check_shape(const RlEnvironment *environment, Error *error) {
    const Origin *origin = &environment->origin;
    const char *missing = environment->step_s == 0              ? "step_time"
                          : environment->observation.count == 0 ? "observation"
                          : environment->actions == 0           ? "actions"
                                                                : NULL;
    if (missing) {
        return key_error(error, origin, missing,
                         "missing; an environment needs step_time, observation and actions, or a base such "
                         "as 'base: atari'");
    }
    if (environment->observation.count > 3 ||
        image_elements(environment_shape(environment)) > MOST_OBSERVED_VALUES) {
        return key_error(error, origin, "observation",
                         "expected [values] or [channels, height, width], with at most %.0g values in all; "
                         "count stacked frames as channels",
                         MOST_OBSERVED_VALUES);
    }
    return true;
}

static bool check_device(const RlEnvironment *environment, Error *error) {
    const Origin *origin = &environment->origin;
    bool on_gpu = environment->device == ENVIRONMENT_ON_GPU;
    const char *of_cores = GIVEN(environment, reset_s)         ? "reset_time"
                           : GIVEN(environment, episode_steps) ? "episode_steps"
                           : GIVEN(environment, dispatch_s)    ? "dispatch_time"
                                                               : NULL;
    if (on_gpu && of_cores) {
        return key_error(error, origin, of_cores,
                         "a GPU steps and resets its whole batch at once; count this in step_time");
    }
    if (!on_gpu && (GIVEN(environment, batch) || GIVEN(environment, memory_bytes))) {
        return key_error(error, origin, GIVEN(environment, batch) ? "batch" : "memory",
                         "is for environments on a GPU; remove it, or add 'device: gpu'");
    }
    if (environment->reset_s > 0 && environment->episode_steps == 0) {
        return key_error(error, origin, "episode_steps",
                         "missing; reset_time needs the mean number of steps between resets, such as 1000");
    }
    return true;
}

static void assume_times(Arena *arena, const RlEnvironment *environment, Notes *assumptions) {
    const char *step = units_format(arena, environment->step_s, UNIT_SECONDS);
    if (environment->device == ENVIRONMENT_ON_GPU && !GIVEN(environment, step_s)) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "rl.env.step_time",
                  "Any GPU steps up to %d %s environments in %s, as an RTX 4090 does; give yours as "
                  "rl.env.step_time.",
                  environment->batch, environment->name, step);
    } else if (environment->device == ENVIRONMENT_ON_GPU && environment->batch == 0) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "rl.env.batch",
                  "A GPU steps its environments in %s, however many it holds (rl.env.batch).", step);
    } else if (environment->device == ENVIRONMENT_ON_CPU &&
               (!GIVEN(environment, step_s) || !GIVEN(environment, variation))) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "rl.env",
                  "An environment's step takes a core %s and varies by %.0f%% (rl.env).", step,
                  100 * environment->variation);
    }
}

bool environment_read(Arena *arena, const Node *node, double core_speed, RlEnvironment *environment,
                      Notes *assumptions, Error *error) {
    bool is_name = node->kind == NODE_SCALAR;
    const Node *own = is_name ? NULL : node;
    const Node *base = is_name ? node : tree_stated(node, "base");
    RlEnvironment stated = {0};
    *environment = stated;
    if (!keys_read(arena, &environment_keys, own, PATH, &stated, error) ||
        (base ? !load_base(arena, base, environment, error)
              : stated.device == ENVIRONMENT_ON_CPU && !load(arena, "on_cores", environment, error))) {
        return false;
    }
    if (base && GIVEN(&stated, device) && stated.device != environment->device) {
        return key_error(error, &stated.origin, "device",
                         "%s runs on the %s, and its times hold only there; describe the environment without "
                         "a base",
                         environment->name, environment_device_names[environment->device]);
    }
    if (environment->device == ENVIRONMENT_ON_CPU) {
        environment->step_s /= core_speed;
        environment->reset_s /= core_speed;
        environment->dispatch_s /= core_speed;
    }
    environment->batch = GIVEN(&stated, step_s) ? 0 : environment->batch;
    if (!keys_read(arena, &environment_keys, tree_set(arena, own, "base", NULL), PATH, environment, error)) {
        return false;
    }
    environment->origin = stated.origin;
    environment->origin.node = node;
    if (!base && !GIVEN(environment, observation_type)) {
        environment->observation_type =
            environment->observation.count > 1 ? OBSERVATION_UINT8 : OBSERVATION_FP32;
    }
    if (!check_shape(environment, error) || !check_device(environment, error)) {
        return false;
    }
    assume_times(arena, environment, assumptions);
    return true;
}

const Node *environment_write(Arena *arena, const RlEnvironment *environment) {
    const Node *map = keys_write(arena, &environment_keys, environment);
    if (environment->device == ENVIRONMENT_ON_CPU) {
        return tree_set(arena, map, "memory", NULL);
    }
    return tree_set(arena, tree_set(arena, map, "reset_time", NULL), "dispatch_time", NULL);
}

ImageShape environment_shape(const RlEnvironment *environment) {
    const int *sizes = environment->observation.items;
    if (environment->observation.count < 3) {
        return environment->observation.count == 1 ? (ImageShape){sizes[0], 1, 1}
                                                   : (ImageShape){1, sizes[0], sizes[1]};
    }
    /* Gymnasium writes an image as [height, width, channels]. */
    bool channels_last = sizes[2] <= MOST_TRAILING_CHANNELS && sizes[2] < sizes[0] && sizes[2] < sizes[1];
    return channels_last ? (ImageShape){sizes[2], sizes[0], sizes[1]}
                         : (ImageShape){sizes[0], sizes[1], sizes[2]};
}

double environment_observation_bytes(const RlEnvironment *environment) {
    static const double value_bytes[] = {
        [OBSERVATION_UINT8] = 1, [OBSERVATION_FP16] = 2, [OBSERVATION_FP32] = 4, [OBSERVATION_FP64] = 8};
    return image_elements(environment_shape(environment)) * value_bytes[environment->observation_type];
}

double environment_core_s(const RlEnvironment *environment) {
    return environment->step_s +
           (environment->reset_s > 0 ? environment->reset_s / environment->episode_steps : 0);
}
