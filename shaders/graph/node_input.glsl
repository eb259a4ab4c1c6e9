// The input half of node_interface.md. engine/graph/kernels.cpp defines the GPULAB_NODE_ facts.

// The scheduler's buffer, under one name for each way of using it.
layout(std430) restrict readonly buffer gpulab_Settled { uint gpulab_sched_settled[]; };
layout(std430) GPULAB_NODE_OUTPUT_ACCESS buffer gpulab_Outputs { uint gpulab_outputs[]; };
#if GPULAB_NODE_SIGNED_OUTPUTS
layout(std430) GPULAB_NODE_OUTPUT_ACCESS buffer gpulab_SignedOutputs { int gpulab_outputs_signed[]; };
#endif
#if GPULAB_NODE_WRITES_INPUT
layout(std430) coherent buffer gpulab_Inputs { uint gpulab_inputs[]; };
#else
#define gpulab_inputs gpulab_sched_settled
#endif
#if GPULAB_NODE_SIGNED_INPUTS
layout(std430) coherent buffer gpulab_SignedInputs { int gpulab_inputs_signed[]; };
#endif
uniform uint gpulab_step[GPULAB_STEP_WORDS];

#define GPULAB_WORD(address) gpulab_sched_settled[address]
#define GPULAB_FACT(name) gpulab_step[name]
#define GPULAB_PLANNED(name) gpulab_sched_settled[gpulab_step[GPULAB_STEP_PLAN] + name]
#include "arena.glsl"

uvec3 gpulab_group_id = uvec3(0u);
uint gpulab_sched_rank = 0u;     // Of this group in its step, or of this thread in a thread launch.
uint gpulab_sched_position = 0u; // Of its first record in the step's input.
uint gpulab_sched_batch = 1u;
uint gpulab_sched_record = 0u;
uint gpulab_sched_grid_groups = 1u;
bool gpulab_sched_shared_once = false;

// A thread keeps its first mistake until it ends, so that a check costs no more than a few selections.
uvec4 gpulab_sched_fault = uvec4(0u);

void gpulab_sched_check(bool fine, uint kind, uint site, uint a, uint b) {
    gpulab_sched_fault = fine || gpulab_sched_fault.x != 0u ? gpulab_sched_fault : uvec4(kind, site, a, b);
}

void gpulab_sched_report() {
    if (gpulab_sched_fault.x == 0u)
        return;
    if (atomicCompSwap(gpulab_outputs[GPULAB_FAULT], 0u, gpulab_sched_fault.x) != 0u)
        return;
    gpulab_outputs[GPULAB_FAULT + 1u] = GPULAB_FACT(GPULAB_STEP_NUMBER) + 1u;
    gpulab_outputs[GPULAB_FAULT + 2u] = gpulab_sched_fault.y;
    gpulab_outputs[GPULAB_FAULT + 3u] = gpulab_sched_fault.z;
    gpulab_outputs[GPULAB_FAULT + 4u] = gpulab_sched_fault.w;
}

uint gpulab_sched_address(uint position) {
#if GPULAB_NODE_HAS_INPUT
    uint count = GPULAB_PLANNED(GPULAB_PLAN_RECORDS);
    uint address = count <= GPULAB_BLOCK ? GPULAB_WORD(GPULAB_FACT(GPULAB_STEP_ORDER) + position)
                                         : gpulab_sched_unsorted(position, count, GPULAB_NODE_INPUT_WORDS,
                                                                 GPULAB_PLANNED(GPULAB_PLAN_SHUFFLE));
    // Stating the alignment lets a compiler join the loads of a record's words.
    return GPULAB_NODE_INPUT_WORDS % 4u == 0u ? address & ~3u : address;
#else
    return 0u;
#endif
}

#if GPULAB_NODE_GRID_FROM_RECORD
// The last of `count` rising starts that is at most `wanted`, which becomes relative to it.
uint gpulab_sched_search(uint starts, uint count, inout uint wanted) {
    uint found = 0u, start = 0u;
    while (count > 1u) {
        uint part = count / 2u;
        uint middle = GPULAB_WORD(starts + found + part);
        bool later = middle <= wanted;
        found += later ? part : 0u;
        start = later ? middle : start;
        count = later ? count - part : part;
    }
    wanted -= start;
    return found;
}
#endif

// Finds this thread's work. False if there is none, which holds for a whole group but in a thread launch.
bool gpulab_sched_take_input() {
    uint count = GPULAB_PLANNED(GPULAB_PLAN_RECORDS);
    uint row = gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y;
    uint group = row * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    gpulab_sched_rank = group;
    if (group >= GPULAB_PLANNED(GPULAB_PLAN_GROUPS))
        return false;
    // With a fixed plan, the record may not have come, or an earlier step may have made a mistake.
    uint lone = GPULAB_FACT(GPULAB_STEP_LONE_COUNTER);
    if (lone != 0u && (GPULAB_WORD(lone) == 0u ||
                       GPULAB_WORD(GPULAB_FAULT + 1u) - 1u < GPULAB_FACT(GPULAB_STEP_NUMBER)))
        return false;

#if GPULAB_NODE_LAUNCH == GPULAB_LAUNCH_THREAD
    // A few records get a group each: their loops then neither wait for each other nor share llvmpipe's cap.
    uint batch = count <= GPULAB_BLOCK ? 1u : gl_WorkGroupSize.x;
    gpulab_sched_rank = gpulab_sched_position = group * batch + gl_LocalInvocationIndex;
    if (gl_LocalInvocationIndex >= batch || gpulab_sched_position >= count)
        return false;
    gpulab_sched_record = gpulab_sched_address(gpulab_sched_position);

#elif GPULAB_NODE_LAUNCH == GPULAB_LAUNCH_COALESCING
    const uint most = GPULAB_NODE_BATCH;
    uint shuffle = GPULAB_PLANNED(GPULAB_PLAN_SHUFFLE);
    uvec2 batch = uvec2(group * most, most);
    if (shuffle != 0u && most > 1u) {
        uint first = gpulab_sched_short_batch(most, shuffle);
        batch = group % 3u == 0u ? uvec2(0u, first) : group % 3u == 1u ? uvec2(first, most)
                                                                       : uvec2(first + most, most - first);
        batch.x += group / 3u * 2u * most;
    }
    gpulab_sched_position = batch.x;
    gpulab_sched_batch = min(batch.y, count - batch.x);

#else
#if GPULAB_NODE_GRID_FROM_RECORD
    uint blocks = (count + GPULAB_BLOCK - 1u) / GPULAB_BLOCK;
    uint first = gpulab_sched_search(GPULAB_FACT(GPULAB_STEP_BLOCK_STARTS), blocks, group) * GPULAB_BLOCK;
    uint starts = GPULAB_FACT(GPULAB_STEP_STARTS) + first;
    gpulab_sched_position = first + gpulab_sched_search(starts, min(count - first, GPULAB_BLOCK), group);
    gpulab_sched_record = gpulab_sched_address(gpulab_sched_position);
    uvec3 grid = gpulab_sched_grid(gpulab_sched_record, GPULAB_NODE_GRID_FIELD);
#else
    const uvec3 grid = GPULAB_NODE_GRID;
    gpulab_sched_position = group / (grid.x * grid.y * grid.z);
    group %= grid.x * grid.y * grid.z;
    gpulab_sched_record = gpulab_sched_address(gpulab_sched_position);
#endif
    gpulab_sched_grid_groups = grid.x * grid.y * grid.z;
    if (count == 1u)
        gpulab_group_id = gl_WorkGroupID;
    else
        gpulab_group_id = uvec3(group % grid.x, group / grid.x % grid.y, group / grid.x / grid.y);
#endif
    return true;
}

uint gpulab_input_count() {
    return gpulab_sched_batch;
}

uint gpulab_input_at(uint i, uint site) {
    gpulab_sched_check(i < gpulab_sched_batch, GPULAB_FAULT_INPUT_RANGE, site, i, gpulab_sched_batch);
#if GPULAB_NODE_LAUNCH == GPULAB_LAUNCH_COALESCING
    return gpulab_sched_address(gpulab_sched_position + (i < gpulab_sched_batch ? i : 0u));
#else
    return gpulab_sched_record;
#endif
}

uint gpulab_remaining_recursion() {
    return GPULAB_FACT(GPULAB_STEP_RECURSION_LEFT);
}

#if GPULAB_NODE_TRACKS_SHARING
shared bool gpulab_sched_is_last;

bool gpulab_finished_sharing(uint site) {
    gpulab_sched_check(!gpulab_sched_shared_once, GPULAB_FAULT_SHARING_TWICE, site, 0u, 0u);
    gpulab_sched_shared_once = true;
    // The last group must see what every other wrote before it got here.
    memoryBarrier();
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        uint done = atomicAdd(gpulab_outputs[GPULAB_FACT(GPULAB_STEP_FINISHED) + gpulab_sched_position], 1u);
        gpulab_sched_is_last = done + 1u == gpulab_sched_grid_groups;
        memoryBarrier();
    }
    barrier();
    return gpulab_sched_is_last;
}
#endif
