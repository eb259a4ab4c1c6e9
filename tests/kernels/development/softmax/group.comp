// Softmax of one row per group, with two trees in shared memory.
#version 450
layout(local_size_x = 256) in;
readonly buffer Logits { float logits[]; };
writeonly buffer Probs { float probs[]; };
uniform int cols;
shared float scratch[256];

float combine(float v, bool useMax) {
    uint t = gl_LocalInvocationID.x;
    scratch[t] = v;
    barrier();
    for (uint s = 128; s > 0; s /= 2) {
        if (t < s)
            scratch[t] = useMax ? max(scratch[t], scratch[t + s]) : scratch[t] + scratch[t + s];
        barrier();
    }
    v = scratch[0];
    barrier();
    return v;
}

void main() {
    uint begin = gl_WorkGroupID.x * cols + gl_LocalInvocationID.x;
    uint end = (gl_WorkGroupID.x + 1) * cols;
    float m = -1e30, z = 0.0;
    for (uint i = begin; i < end; i += 256) m = max(m, logits[i]);
    m = combine(m, true);
    for (uint i = begin; i < end; i += 256) z += exp(logits[i] - m);
    z = combine(z, false);
    for (uint i = begin; i < end; i += 256) probs[i] = exp(logits[i] - m) / z;
}
