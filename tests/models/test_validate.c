/* Sound and broken workforces of three participants, each with a role of its own. */
#include "models/workforce/emit.h"
#include "models/workforce/validate.h"
#include "tests/support/check.h"

typedef struct {
    Arena *arena;
    Workforce workforce;
    Block steps[3];
} Trio;

static Trio *trio_new(Arena *arena) {
    Trio *trio = ARENA_NEW(arena, Trio, 1);
    trio->arena = arena;
    for (int i = 0; i < COUNT_OF(trio->steps); i++) {
        Role role = {.name = "worker"};
        ARRAY_PUSH(arena, &role.threads, (RoleThread){.step = &trio->steps[i]});
        ARRAY_PUSH(arena, &trio->workforce.roles, role);
        ARRAY_PUSH(arena, &trio->workforce.participants, (Participant){.role = i, .gpu = i});
    }
    return trio;
}

/* Sends from the first participant to the second: one for each digit, of that many bytes. */
static void add_sends(Trio *trio, Block *block, Side side, const char *digits, int times) {
    Block *body = ARENA_NEW(trio->arena, Block, 1);
    for (; *digits; digits++) {
        emit_exchange(trio->arena, &trio->workforce, body,
                      (Exchange){.groups = groups_paired(0, 3, 0, 1, 1, true),
                                 .transfer = {TRANSFER_SEND, *digits - '0', 0},
                                 .side = side});
    }
    block_call(trio->arena, block, body, (Loop){times, NO_LABEL, 0, NO_LABEL, 0});
}

static Trio *sending(Arena *arena, const char *sent, int times, const char *received) {
    Trio *trio = trio_new(arena);
    add_sends(trio, &trio->steps[0], SIDE_MEMBER, sent, times);
    add_sends(trio, &trio->steps[1], SIDE_RECEIVER, received, 1);
    return trio;
}

static bool is_valid(const Trio *trio) {
    Error error = {0};
    bool valid = workforce_validate(trio->arena, &trio->workforce, &error);
    assert_int_equal(error.kind, valid ? ERROR_NONE : ERROR_SYSTEM);
    return valid;
}

static void test_members_must_issue_the_same_transfers_in_order(void **state) {
    assert_true(is_valid(sending(*state, "12", 3, "121212")));
    assert_false(is_valid(sending(*state, "12", 3, "1212")));
    assert_false(is_valid(sending(*state, "12", 3, "121221")));
    assert_false(is_valid(sending(*state, "1", 2, "1")));
    assert_false(is_valid(sending(*state, "1", 1, "2")));
    assert_false(is_valid(sending(*state, "1", 1, "")));
}

static void test_a_background_thread_keeps_its_own_pace(void **state) {
    const char *received[] = {"12", "21", ""};
    for (int i = 0; i < COUNT_OF(received); i++) {
        Trio *trio = sending(*state, "12", 3, received[i]);
        trio->workforce.roles.items[1].threads.items[0].background = true;
        assert_int_equal(is_valid(trio), i == 0);
    }
}

static void test_only_members_may_issue_and_each_on_its_side(void **state) {
    for (int i = 0; i < 3; i += 2) {
        Trio *trio = sending(*state, "1", 1, "1");
        add_sends(trio, &trio->steps[i], SIDE_RECEIVER, "1", 1);
        assert_false(is_valid(trio));
    }
}

static void test_two_threads_may_not_share_a_lane(void **state) {
    Trio *trio = sending(*state, "1", 1, "1");
    ARRAY_PUSH(trio->arena, &trio->workforce.roles.items[0].threads, (RoleThread){.step = &trio->steps[0]});
    assert_false(is_valid(trio));
}

static void test_a_step_must_free_each_pool(void **state) {
    Trio *trio = trio_new(*state);
    block_allocate(&trio->steps[2], POOL_BUFFERS, 100);
    assert_false(is_valid(trio));
    block_allocate(&trio->steps[2], POOL_LOGITS, -100);
    assert_false(is_valid(trio));
    block_allocate(&trio->steps[2], POOL_LOGITS, 100);
    block_allocate(&trio->steps[2], POOL_BUFFERS, -100);
    assert_true(is_valid(trio));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(test_members_must_issue_the_same_transfers_in_order),
        arena_test(test_a_background_thread_keeps_its_own_pace),
        arena_test(test_only_members_may_issue_and_each_on_its_side),
        arena_test(test_two_threads_may_not_share_a_lane),
        arena_test(test_a_step_must_free_each_pool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
