// The output half of node_interface.md. engine/graph/kernels.cpp defines the GPULAB_NODE_ facts.

struct gpulab_Records {
    uint first;
    uint count;
    uint words;
    uint site; // That of the allocation, plus 1; 0 in the null handle.
};
const gpulab_Records gpulab_no_records = gpulab_Records(0u, 0u, 0u, 0u);

int gpulab_sched_open = 0;                   // Allocations that are not complete,
uvec4 gpulab_sched_open_sites = uvec4(0u);   // a bit for each of their sites,
uint gpulab_sched_latest_site = 0u;          // and the site to blame if the bits do not tell.

uvec4 gpulab_sched_site_bit(uint site) {
    return uvec4(equal(uvec4(site / 32u), uvec4(0u, 1u, 2u, 3u))) << site % 32u;
}

uint gpulab_output_at(gpulab_Records records, uint i, uint site) {
    uint kind = records.site == 0u ? GPULAB_FAULT_NULL_RECORDS : GPULAB_FAULT_OUTPUT_RANGE;
    gpulab_sched_check(i < records.count, kind, site, i, records.count);
    return records.first + (i < records.count ? i : 0u) * records.words;
}

// Consumers start only after the level has ended, so there is nothing to publish.
void gpulab_complete(inout gpulab_Records records, uint site) {
    if (records.site != 0u) {
        gpulab_sched_check(gpulab_sched_open > 0, GPULAB_FAULT_COMPLETE_TWICE, site, 0u, 0u);
        gpulab_sched_open--;
        gpulab_sched_open_sites &= ~gpulab_sched_site_bit(records.site - 1u);
    }
    records = gpulab_no_records;
}

void gpulab_sched_check_completion() {
    ivec4 bits = findLSB(gpulab_sched_open_sites);
    int site = bits.x >= 0 ? bits.x : bits.y >= 0 ? 32 + bits.y : bits.z >= 0 ? 64 + bits.z
             : bits.w >= 0 ? 96 + bits.w : int(gpulab_sched_latest_site);
    gpulab_sched_check(gpulab_sched_open <= 0, GPULAB_FAULT_NOT_COMPLETE, uint(site), 0u, 0u);
}

#if GPULAB_NODE_OUTPUTS

struct gpulab_sched_Output {
    uint words;  // 0 for empty records.
    uint most;   // MaxRecords.
    uint budget; // The output whose MaxRecords it draws on.
    uint size;   // Of an array; 0 otherwise.
    bool searched;
};
// Nearly every index into this is a constant once calls are inlined.
const gpulab_sched_Output gpulab_sched_outputs[] = gpulab_sched_Output[](GPULAB_NODE_OUTPUT_LIST);

struct gpulab_sched_Queue {
    uint counter; // 0 if there is no such target; `base` then tells whether recursion has run out.
    uint base;
    uint capacity;
};

uint gpulab_sched_calls = 0u;

#if GPULAB_NODE_ALONE
uint gpulab_sched_spent[GPULAB_NODE_OUTPUTS];
#else
shared uint gpulab_sched_spent[GPULAB_NODE_OUTPUTS];
shared uint gpulab_sched_group_slot;
#endif
#if GPULAB_NODE_TALLIES
shared uint gpulab_sched_tally[GPULAB_NODE_TALLIES], gpulab_sched_tally_slot[GPULAB_NODE_TALLIES];
#endif

void gpulab_sched_open_outputs() {
#if GPULAB_NODE_ALONE
    GPULAB_NODE_CLEAR
#else
    if (gl_LocalInvocationIndex == 0u) {
        GPULAB_NODE_CLEAR
    }
    barrier();
#endif
}

gpulab_sched_Queue gpulab_sched_queue(uvec2 to) {
    uint at = GPULAB_FACT(GPULAB_STEP_OUTPUTS) + to.x * GPULAB_QUEUE_WORDS;
    bool exists = true;
    if (gpulab_sched_outputs[to.x].size != 0u) {
        uint count = GPULAB_WORD(at + GPULAB_ARRAY_COUNT);
        at = GPULAB_WORD(at + GPULAB_ARRAY_QUEUES);
#if GPULAB_NODE_SEARCHES
        if (gpulab_sched_outputs[to.x].searched) {
            while (count > 1u) {
                uint part = count / 2u;
                bool later = GPULAB_WORD(at + part * GPULAB_QUEUE_WORDS + GPULAB_QUEUE_ELEMENT) <= to.y;
                at += later ? part * GPULAB_QUEUE_WORDS : 0u;
                count = later ? count - part : part;
            }
            exists = count != 0u && GPULAB_WORD(at + GPULAB_QUEUE_ELEMENT) == to.y;
        } else
#endif
        {
            exists = to.y < gpulab_sched_outputs[to.x].size;
            at += exists ? to.y * GPULAB_QUEUE_WORDS : 0u;
        }
    }
    if (!exists)
        return gpulab_sched_Queue(0u, 0u, 0u);
    return gpulab_sched_Queue(GPULAB_WORD(at + GPULAB_QUEUE_COUNTER), GPULAB_WORD(at + GPULAB_QUEUE_BASE),
                              GPULAB_WORD(at + GPULAB_QUEUE_CAPACITY));
}

bool gpulab_is_valid(uvec2 to) {
    return gpulab_sched_queue(to).counter != 0u;
}

// Gives how many of `n` records can be sent: none after a mistake.
uint gpulab_sched_admit(uvec2 to, gpulab_sched_Queue queue, uint n, uint site) {
    bool reaches = n == 0u || queue.counter != 0u;
    bool fits = n <= gpulab_sched_outputs[to.x].most;
    uint missing = queue.base == 0u ? GPULAB_FAULT_NO_TARGET : GPULAB_FAULT_TOO_DEEP;
    gpulab_sched_check(reaches, missing, site, to.x, to.y);
    gpulab_sched_check(fits, GPULAB_FAULT_OVER_BUDGET, site, to.x, n);
    return reaches && fits ? n : 0u;
}

void gpulab_sched_spend(uvec2 to, uint n, uint site) {
    uint budget = gpulab_sched_outputs[to.x].budget;
#if GPULAB_NODE_ALONE
    uint spent = gpulab_sched_spent[budget] += n;
#else
    uint spent = atomicAdd(gpulab_sched_spent[budget], n) + n;
#endif
    bool fits = spent <= gpulab_sched_outputs[to.x].most && spent >= n;
    gpulab_sched_check(fits, GPULAB_FAULT_OVER_BUDGET, site, to.x, spent);
}

// Counters run on past a queue's capacity, which tells the host how much room is needed.
uint gpulab_sched_count(uint counter, uint n, uint site) {
    uint slot = atomicAdd(gpulab_outputs[counter], n);
    gpulab_sched_check(slot + n >= slot, GPULAB_FAULT_COUNT_WRAPS, site, 0u, 0u);
    return slot;
}

// The first of `n` slots for this thread. The threads of a subgroup that use one counter share one atomic.
uint gpulab_sched_count_together(uvec2 to, uint counter, uint n, uint site) {
#if GPULAB_NODE_SUBGROUPS
    uint leader = 0u, before = 0u, total = 0u;
    bool single = subgroupBallot(n > 1u) == uvec4(0u);
    for (uvec4 left = subgroupBallot(n != 0u); left != uvec4(0u);) {
        uint lane = subgroupBallotFindLSB(left);
        bool same = subgroupShuffle(counter, lane) == counter;
        bool joins = same && n != 0u;
        uvec4 members = subgroupBallot(joins);
        uvec2 sums = uvec2(subgroupBallotExclusiveBitCount(members), subgroupBallotBitCount(members));
        if (!single)
            sums = uvec2(subgroupExclusiveAdd(joins ? n : 0u), subgroupAdd(joins ? n : 0u));
        leader = joins ? lane : leader;
        before = joins ? sums.x : before;
        total = joins ? sums.y : total;
        left &= ~members;
    }
    uint slot = 0u;
    if (n != 0u && before == 0u) {
#if !GPULAB_NODE_ALONE
        gpulab_sched_spend(to, total, site);
#endif
        slot = gpulab_sched_count(counter, total, site);
    }
#if GPULAB_NODE_ALONE
    gpulab_sched_spend(to, n, site);
#endif
    return subgroupShuffle(slot, n != 0u ? leader : gl_SubgroupInvocationID) + before;
#else
    if (n == 0u)
        return 0u;
    gpulab_sched_spend(to, n, site);
    return gpulab_sched_count(counter, n, site);
#endif
}

// The same with one atomic for the whole group, in a node whose threads provably all make each call.
uint gpulab_sched_count_for_thread(uvec2 to, uint counter, uint n, uint site) {
#if GPULAB_NODE_TALLIES
    uint target = n != 0u ? to.y : 0u;
    uint before = 1u;
    if (n != 0u)
        before = atomicAdd(gpulab_sched_tally[target], n);
    barrier();
    if (before == 0u) {
        uint total = gpulab_sched_tally[target];
        gpulab_sched_tally[target] = 0u;
        gpulab_sched_tally_slot[target] = gpulab_sched_count(counter, total, site);
        gpulab_sched_spend(to, total, site);
    }
    barrier();
    return gpulab_sched_tally_slot[target] + before;
#else
    return gpulab_sched_count_together(to, counter, n, site);
#endif
}

// Only a queue's first slots have keys, by which the planner restores the order of emission.
void gpulab_sched_write_keys(gpulab_sched_Queue queue, uint slot, uint n) {
    uint keyed = min(queue.capacity, GPULAB_BLOCK);
    if (slot >= keyed)
        return;
#if GPULAB_NODE_ALONE
    const uint thread = 0u;
#else
    uint thread = gl_LocalInvocationIndex;
#endif
    uint high = GPULAB_FACT(GPULAB_STEP_NUMBER) << 16 | gpulab_sched_rank >> 16;
    uint low = gpulab_sched_rank << 16 | thread << 6 | min(gpulab_sched_calls, 63u);
    for (uint i = slot; i < min(slot + n, keyed); i++) {
        gpulab_outputs[queue.base - 2u * i - 2u] = high;
        gpulab_outputs[queue.base - 2u * i - 1u] = low;
    }
}

// A queue has room for one more allocation past its end, where all that do not fit go.
gpulab_Records gpulab_sched_handle(uvec2 to, gpulab_sched_Queue queue, uint slot, uint n, uint site) {
    gpulab_sched_calls++;
    gpulab_sched_open++;
    gpulab_sched_open_sites |= gpulab_sched_site_bit(site);
    gpulab_sched_latest_site = site;
    uint words = gpulab_sched_outputs[to.x].words;
    uint first = n == 0u ? 0u : queue.base + min(slot, queue.capacity) * words;
    return gpulab_Records(words % 4u == 0u ? first & ~3u : first, n, words, site + 1u);
}

gpulab_Records gpulab_thread_records(uvec2 to, uint n, uint site) {
    gpulab_sched_Queue queue = gpulab_sched_queue(to);
    n = gpulab_sched_admit(to, queue, n, site);
    uint slot = gpulab_sched_count_for_thread(to, queue.counter, n, site);
    gpulab_sched_write_keys(queue, slot, n);
    return gpulab_sched_handle(to, queue, slot, n, site);
}

void gpulab_thread_increment(uvec2 to, uint n, uint site) {
    gpulab_sched_Queue queue = gpulab_sched_queue(to);
    gpulab_sched_count_for_thread(to, queue.counter, gpulab_sched_admit(to, queue, n, site), site);
}

#if GPULAB_NODE_ALONE
#define gpulab_group_records gpulab_thread_records
#define gpulab_group_increment gpulab_thread_increment
#else

gpulab_Records gpulab_group_records(uvec2 to, uint n, uint site) {
    gpulab_sched_Queue queue = gpulab_sched_queue(to);
    n = gpulab_sched_admit(to, queue, n, site);
    barrier();
    if (gl_LocalInvocationIndex == 0u && n != 0u) {
        uint slot = gpulab_sched_count(queue.counter, n, site);
        gpulab_sched_spend(to, n, site);
        gpulab_sched_write_keys(queue, slot, n);
        gpulab_sched_group_slot = slot;
    }
    barrier();
    return gpulab_sched_handle(to, queue, gpulab_sched_group_slot, n, site);
}

void gpulab_group_increment(uvec2 to, uint n, uint site) {
    gpulab_sched_Queue queue = gpulab_sched_queue(to);
    n = gpulab_sched_admit(to, queue, n, site);
    if (gl_LocalInvocationIndex == 0u && n != 0u) {
        gpulab_sched_spend(to, n, site);
        gpulab_sched_count(queue.counter, n, site);
    }
}

#endif
#endif
