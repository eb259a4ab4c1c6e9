// Each group sieves 8192 numbers in a shared bit set, a divisor per thread.
#version 450
layout(local_size_x = 256) in;
buffer Found { uint found; };
shared uint crossed[256];

void main() {
    uint t = gl_LocalInvocationID.x;
    uint low = gl_WorkGroupID.x * 8192u, high = low + 8192u;
    crossed[t] = (low == 0u && t == 0u) ? 0x55555553u : 0x55555555u;
    barrier();
    for (uint d = 3u + 2u * t; d * d < high; d += 512u) {
        uint first = max(d * d, (low + d - 1u) / d * d);
        for (uint m = first - low; m < 8192u; m += d)
            atomicOr(crossed[m >> 5], 1u << (m & 31u));
    }
    barrier();
    atomicAdd(found, uint(bitCount(~crossed[t])));
}
