// Counts primes with the Miller-Rabin test to bases 2, 3 and 5, multiplying in doubles.
#version 450
layout(local_size_x = 128) in;
buffer Found { uint found; };
uniform int limit;

uint mulMod(uint a, uint b, uint m) {
    double product = double(a) * double(b);
    return uint(product - floor((product + 0.5) / double(m)) * double(m));
}

bool survives(uint n, uint base) {
    int twos = findLSB(n - 1u);
    uint x = 1u;
    for (uint e = (n - 1u) >> twos; e != 0u; e >>= 1) {
        if ((e & 1u) != 0u) x = mulMod(x, base, n);
        base = mulMod(base, base, n);
    }
    if (x == 1u) return true;
    for (int i = 0; i < twos; i++) {
        if (x == n - 1u) return true;
        x = mulMod(x, x, n);
    }
    return false;
}

void main() {
    uint n = max(2u * gl_GlobalInvocationID.x + 1u, 2u);
    if (n >= uint(limit)) return;
    if (n <= 7u || (survives(n, 2u) && survives(n, 3u) && survives(n, 5u))) atomicAdd(found, 1u);
}
