#version 450
// Column p of A and row p of B each hold one
// bump. Their product is a dot, at point p of a
// curve.
layout(local_size_x = 16, local_size_y = 16) in;

writeonly buffer A { float a[]; };
writeonly buffer B { float b[]; };
uniform uint m, n, k, a_rows;
uniform uint inputs;
const uint CURVE = 0;

float bump(uint i, uint size, float where) {
    float centre = size * (0.5 + 0.42 * where);
    float d = (i + 0.5 - centre) * 36 / min(m, n);
    return exp(-d * d);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint p = gl_GlobalInvocationID.y;
    float t = radians(360) * p / k;
    float nan = uintBitsToFloat(0x7fc00000u);
    if (p < k && i >= m && i < a_rows)
        a[i * k + p] = nan;
    if (p >= k) {
        if (i < n)
            b[p * n + i] = nan;
    } else if (inputs == CURVE) {
        if (i < m)
            a[i * k + p] = bump(i, m, sin(3 * t));
        if (i < n)
            b[p * n + i] = bump(i, n, sin(2 * t));
    }
}
