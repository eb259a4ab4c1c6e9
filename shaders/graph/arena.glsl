// What the planner and the nodes know of the scheduler's one buffer. engine/graph/arena.h describes it, and
// is the source of the GPULAB_ constants. The includer defines GPULAB_WORD(address) and GPULAB_FACT(name),
// which reads a fact of the current step.

uint gpulab_sched_hash(uint x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// How many records of the queue that `queue` describes were stored.
uint gpulab_sched_stored(uint queue) {
    uint counter = GPULAB_WORD(queue + GPULAB_QUEUE_COUNTER);
    return min(GPULAB_WORD(counter), GPULAB_WORD(queue + GPULAB_QUEUE_CAPACITY));
}

// Counting through the step's queues one after another: the base of record `index`'s queue, and its slot.
uvec2 gpulab_sched_find(uint index) {
    if (GPULAB_FACT(GPULAB_STEP_QUEUE_COUNT) == 1u)
        return uvec2(GPULAB_FACT(GPULAB_STEP_FIRST_BASE), index);
    uint queue = GPULAB_FACT(GPULAB_STEP_QUEUES);
    for (uint left = GPULAB_FACT(GPULAB_STEP_QUEUE_COUNT); left > 1u; left--) {
        uint stored = gpulab_sched_stored(queue);
        if (index < stored)
            break;
        index -= stored;
        queue += GPULAB_QUEUE_WORDS;
    }
    return uvec2(GPULAB_WORD(queue + GPULAB_QUEUE_BASE), index);
}

// The address of the record at `position` of an input too large to sort. The shuffle is a rotation, and then
// a permutation inside each whole block.
uint gpulab_sched_unsorted(uint position, uint count, uint words, uint shuffle) {
    if (shuffle != 0u) {
        position = (position + shuffle % count) % count;
        const uint low = GPULAB_BLOCK - 1u;
        if ((position | low) < count)
            position = (position & ~low) | ((position * (shuffle >> 8 | 1u) ^ shuffle >> 20) & low);
    }
    uvec2 found = gpulab_sched_find(position);
    return (found.x & ~3u) + found.y * words;
}

// `field` is the byte offset of SV_DispatchGrid, its components, and the bytes of each.
uint gpulab_sched_grid_axis(uint record, uvec3 field, uint axis) {
    if (axis >= field.y)
        return 1u;
    uint offset = field.x + axis * field.z;
    uint word = GPULAB_WORD(record + offset / 4u);
    return field.z == 4u ? word : word >> offset % 4u * 8u & 0xffffu;
}

uvec3 gpulab_sched_grid(uint record, uvec3 field) {
    return uvec3(gpulab_sched_grid_axis(record, field, 0u), gpulab_sched_grid_axis(record, field, 1u),
                 gpulab_sched_grid_axis(record, field, 2u));
}

// Shuffled batches come in threes that hold two full ones' worth: a short one, a full one, and the rest.
uint gpulab_sched_short_batch(uint most, uint shuffle) {
    return 1u + shuffle % max(most - 1u, 1u);
}
