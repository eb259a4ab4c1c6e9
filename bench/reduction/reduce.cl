// The twin of reduce.comp.
kernel void reduce(global const uint* values, global uint* sums) {
    local uint partial[256];
    uint me = get_local_id(0);
    partial[me] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint stride = 128; stride > 0; stride /= 2) {
        if (me < stride)
            partial[me] += partial[me + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        sums[get_group_id(0)] = partial[0];
}
