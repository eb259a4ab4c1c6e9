// Tests whether 3^(m - 1) is 1 modulo m, with 64-bit products and remainders.
#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 256) in;
readonly buffer Candidates { uint candidates[]; };
writeonly buffer Verdicts { uint verdicts[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    uint m = candidates[i] | 1u;
    uint64_t modulus = uint64_t(m), power = 3ul, result = 1ul;
    for (uint e = m - 1u; e != 0u; e >>= 1) {
        if ((e & 1u) != 0u) result = result * power % modulus;
        power = power * power % modulus;
    }
    verdicts[i] = uint(result == 1ul);
}
