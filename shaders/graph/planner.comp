// Runs before each level. For each of the level's steps (group y) it counts the waiting records, puts a small
// input in order, sums the grids that records ask for, and writes the dispatch. Further groups along x and z
// take further blocks of records, and the last of them to finish writes the dispatch.
const uint threads = 256u;
const uint perThread = GPULAB_BLOCK / threads;
layout(local_size_x = 256) in;

layout(std430) coherent buffer gpulab_Arena { uint arena[]; };
uniform uint gpulab_first_step; // The address of its facts.
uniform uint gpulab_seed;

shared uint facts[GPULAB_STEP_WORDS];
shared uint sharedCount;
shared bool isLast;
shared uint keyHigh[GPULAB_BLOCK], keyLow[GPULAB_BLOCK], addresses[GPULAB_BLOCK];
shared uint sums[threads], rowSums[16];

#define GPULAB_WORD(address) arena[address]
#define GPULAB_FACT(name) facts[name]
#include "arena.glsl"

#define thread gl_LocalInvocationIndex

uint addSaturating(uint a, uint b) {
    return a + min(b, ~a);
}

void report(uint kind, uvec4 numbers) {
    if (atomicCompSwap(arena[GPULAB_FAULT], 0u, kind) != 0u)
        return;
    arena[GPULAB_FAULT + 1u] = facts[GPULAB_STEP_NUMBER] + 1u;
    arena[GPULAB_FAULT + 2u] = numbers.x;
    arena[GPULAB_FAULT + 3u] = numbers.y;
    arena[GPULAB_FAULT + 4u] = numbers.z;
    arena[GPULAB_FAULT + 5u] = numbers.w;
}

// After a mistake, records may hold anything, so nothing more runs.
uint countRecords() {
    uint count = 0u;
    for (uint i = 0u; i < facts[GPULAB_STEP_QUEUE_COUNT]; i++)
        count = addSaturating(count, gpulab_sched_stored(facts[GPULAB_STEP_QUEUES] + i * GPULAB_QUEUE_WORDS));
    return arena[GPULAB_FAULT] == 0u ? count : 0u;
}

void setEntry(uint i, uvec3 entry) {
    keyHigh[i] = entry.x;
    keyLow[i] = entry.y;
    addresses[i] = entry.z;
}

// A bitonic sort by key. Records of one call have equal keys, and rising addresses.
void sortShared(uint size) {
    for (uint run = 2u; run <= size; run *= 2u)
        for (uint gap = run / 2u; gap > 0u; gap /= 2u) {
            for (uint pair = thread; pair < size / 2u; pair += threads) {
                uint a = 2u * pair - (pair & (gap - 1u));
                uint b = a + gap;
                uvec3 x = uvec3(keyHigh[a], keyLow[a], addresses[a]);
                uvec3 y = uvec3(keyHigh[b], keyLow[b], addresses[b]);
                bool greater = x.x != y.x ? x.x > y.x : x.y != y.y ? x.y > y.y : x.z > y.z;
                if (greater == ((a & run) == 0u)) {
                    setEntry(a, y);
                    setEntry(b, x);
                }
            }
            barrier();
        }
}

void putInOrder(uint count, uint shuffle) {
    uint size = count <= 1u ? count : 2u << findMSB(count - 1u);
    for (uint i = thread; i < size; i += threads) {
        uvec3 entry = uvec3(~0u);
        if (i < count) {
            uvec2 found = gpulab_sched_find(i);
            uint key = found.x - 2u * (found.y + 1u);
            entry = uvec3(arena[key], arena[key + 1u], found.x + found.y * facts[GPULAB_STEP_RECORD_WORDS]);
        }
        setEntry(i, entry);
    }
    barrier();
    // Shuffling the sorted records gives the same order for the same seed.
    for (uint round = 0u; round < (shuffle == 0u ? 1u : 2u); round++) {
        for (uint i = thread; round == 1u && i < count; i += threads)
            setEntry(i, uvec3(0u, gpulab_sched_hash(i + shuffle), addresses[i]));
        barrier();
        sortShared(size);
    }
    for (uint i = thread; i < count; i += threads)
        arena[facts[GPULAB_STEP_ORDER] + i] = addresses[i];
}

// The sum of the earlier threads' values.
uint scan(uint value, out uint total) {
    barrier();
    sums[thread] = value;
    barrier();
    if (thread < 16u) {
        uint sum = 0u;
        for (uint i = thread * 16u; i < thread * 16u + 16u; i++) {
            uint own = sums[i];
            sums[i] = sum;
            sum = addSaturating(sum, own);
        }
        rowSums[thread] = sum;
    }
    barrier();
    uint before = sums[thread];
    total = 0u;
    for (uint row = 0u; row < 16u; row++) {
        before = addSaturating(before, row < thread / 16u ? rowSums[row] : 0u);
        total = addSaturating(total, rowSums[row]);
    }
    return before;
}

uvec3 declaredGrid() {
    return uvec3(facts[GPULAB_STEP_GRID], facts[GPULAB_STEP_GRID + 1u], facts[GPULAB_STEP_GRID + 2u]);
}

uvec3 gridOf(uint record) {
    const uint field = GPULAB_STEP_GRID_FIELD;
    uvec3 grid = gpulab_sched_grid(record, uvec3(facts[field], facts[field + 1u], facts[field + 2u]));
    if (all(lessThanEqual(grid, declaredGrid())))
        return grid;
    report(GPULAB_FAULT_GRID_TOO_LARGE, uvec4(record, grid));
    return uvec3(0u);
}

// Notes where each record's groups start within its block, and gives the block's groups.
uint measureBlock(uint block, uint count, uint shuffle) {
    uint first = block * GPULAB_BLOCK + thread * perThread;
    uint end = min(first + perThread, count);
    uint starts = facts[GPULAB_STEP_STARTS];
    uint sum = 0u;
    for (uint i = first; i < end; i++) {
        uvec3 grid = gridOf(count <= GPULAB_BLOCK
                                ? addresses[i]
                                : gpulab_sched_unsorted(i, count, facts[GPULAB_STEP_RECORD_WORDS], shuffle));
        arena[starts + i] = sum;
        sum += grid.x * grid.y * grid.z;
    }
    uint total;
    uint before = scan(sum, total);
    for (uint i = first; i < end; i++)
        arena[starts + i] += before;
    return total;
}

// Turns the blocks' groups into their starts, and gives the sum.
uint sumBlocks(uint blocks) {
    uint share = (blocks + threads - 1u) / threads;
    uint first = facts[GPULAB_STEP_BLOCK_STARTS] + thread * share;
    uint end = min(first + share, facts[GPULAB_STEP_BLOCK_STARTS] + blocks);
    uint sum = 0u;
    for (uint i = first; i < end; i++)
        sum = addSaturating(sum, arena[i]);
    uint total;
    uint before = scan(sum, total);
    for (uint i = first; i < end; i++) {
        uint own = arena[i];
        arena[i] = before;
        before += own;
    }
    return total;
}

uint divideUp(uint a, uint b) {
    return a / b + uint(a % b != 0u);
}

uint groupsFor(uint count, uint shuffle) {
    uint batch = facts[GPULAB_STEP_BATCH];
    if (facts[GPULAB_STEP_LAUNCH] == GPULAB_LAUNCH_THREAD)
        return count <= GPULAB_BLOCK ? count : divideUp(count, batch);
    if (facts[GPULAB_STEP_LAUNCH] == GPULAB_LAUNCH_COALESCING) {
        if (shuffle == 0u || batch == 1u)
            return divideUp(count, batch);
        uint rest = count % (2u * batch);
        uint first = gpulab_sched_short_batch(batch, shuffle);
        return count / (2u * batch) * 3u + uint(rest > 0u) + uint(rest > first) + uint(rest > first + batch);
    }
    uvec3 grid = declaredGrid();
    uint high, low;
    umulExtended(count, grid.x * grid.y * grid.z, high, low);
    return high == 0u ? low : ~0u;
}

void writePlan(uint count, uint groups) {
    if (max(groups, count) > GPULAB_MOST_GROUPS) {
        report(GPULAB_FAULT_TOO_MUCH_WORK, uvec4(0u));
        return;
    }
    uint rows = max(divideUp(groups, 65535u), 1u);
    uvec3 dispatch = uvec3(divideUp(groups, rows), rows, 1u);
    // A lone record's grid is dispatched as it is, which spares its groups the divisions.
    if (count == 1u && groups > 0u && facts[GPULAB_STEP_LAUNCH] == GPULAB_LAUNCH_BROADCASTING)
        dispatch = facts[GPULAB_STEP_STARTS] != 0u ? gridOf(addresses[0]) : declaredGrid();
    uint plan = facts[GPULAB_STEP_PLAN];
    arena[plan] = dispatch.x;
    arena[plan + 1u] = dispatch.y;
    arena[plan + 2u] = dispatch.z;
    arena[plan + GPULAB_PLAN_RECORDS] = count;
    arena[plan + GPULAB_PLAN_GROUPS] = groups;
}

void main() {
    if (thread < GPULAB_STEP_WORDS)
        facts[thread] = arena[gpulab_first_step + gl_WorkGroupID.y * GPULAB_STEP_WORDS + thread];
    barrier();
    if (thread == 0u)
        sharedCount = countRecords();
    barrier();
    uint count = sharedCount;
    uint hash = gpulab_sched_hash(gpulab_seed + facts[GPULAB_STEP_NUMBER]);
    uint shuffle = gpulab_seed == 0u ? 0u : hash | 1u << 31;
    bool measures = facts[GPULAB_STEP_STARTS] != 0u;
    bool tracks = facts[GPULAB_STEP_FINISHED] != 0u;
    uint block = gl_WorkGroupID.z * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint blocks = measures || tracks ? divideUp(count, GPULAB_BLOCK) : min(count, 1u);
    if (block >= blocks)
        return;
    if (block == 0u && thread == 0u)
        arena[facts[GPULAB_STEP_PLAN] + GPULAB_PLAN_SHUFFLE] = shuffle;

    if (count <= GPULAB_BLOCK && facts[GPULAB_STEP_RECORD_WORDS] != 0u)
        putInOrder(count, shuffle);
    uint end = min((block + 1u) * GPULAB_BLOCK, count);
    for (uint i = block * GPULAB_BLOCK + thread; tracks && i < end; i += threads)
        arena[facts[GPULAB_STEP_FINISHED] + i] = 0u;
    if (!measures) {
        if (block == 0u && thread == 0u)
            writePlan(count, groupsFor(count, shuffle));
        return;
    }

    uint groups = measureBlock(block, count, shuffle);
    if (blocks > 1u) {
        if (thread == 0u) {
            arena[facts[GPULAB_STEP_BLOCK_STARTS] + block] = groups;
            memoryBarrierBuffer();
            isLast = atomicAdd(arena[facts[GPULAB_STEP_PLAN] + GPULAB_PLAN_BLOCKS_DONE], 1u) == blocks - 1u;
            memoryBarrierBuffer();
        }
        barrier();
        if (!isLast)
            return;
        groups = sumBlocks(blocks);
    }
    if (thread == 0u)
        writePlan(count, groups);
}
