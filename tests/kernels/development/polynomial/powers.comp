// Evaluates a polynomial term by term with pow().
#version 450
layout(local_size_x = 100) in;
readonly buffer X { float x[]; };
writeonly buffer Y { float y[]; };
readonly buffer Coeff { float coeff[]; };
uniform uint n;
uniform int terms;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= n) { return; }
    float answer = 0.0;
    for (int k = 0; k < terms; k++) {
        answer = answer + coeff[k] * pow(x[index], float(k));
    }
    y[index] = answer;
}
