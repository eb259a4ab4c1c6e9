// Each takes what lesson.json calls by its name.
StructuredBuffer<float> values;
RWStructuredBuffer<float> result;
uniform uint n;
uniform float factor;

[numthreads(64, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    if (i >= n)
        return;
    // Task 1: multiply by the factor.
    result[i] = values[i] * factor;
}
