// Evaluates a polynomial by Horner's rule, with the table in shared memory.
#version 450
layout(local_size_x = 256) in;
readonly buffer X { float x[]; };
writeonly buffer Y { float y[]; };
readonly buffer Coeff { float coeff[]; };
uniform uint n;

const int TERMS = 48;
shared float c[TERMS];

void main() {
    uint i = gl_GlobalInvocationID.x, t = gl_LocalInvocationIndex;
    if (t < TERMS) c[t] = coeff[t];
    barrier();
    if (i >= n) return;

    float v = x[i], p = c[TERMS - 1];
    for (int k = TERMS - 2; k >= 0; --k)
        p = p * v + c[k];
    y[i] = p;
}
