// The twin of reduce.cl.
layout(local_size_x = 256) in;
readonly buffer Values { uint values[]; };
buffer Sums { uint sums[]; };
shared uint partial[256];

void main() {
    uint me = gl_LocalInvocationIndex;
    partial[me] = values[gl_GlobalInvocationID.x];
    barrier();
    for (uint stride = 128; stride > 0; stride /= 2) {
        if (me < stride)
            partial[me] += partial[me + stride];
        barrier();
    }
    if (me == 0)
        sums[gl_WorkGroupID.x] = partial[0];
}
