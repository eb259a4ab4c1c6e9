// Each argument takes what lesson.json calls
// by its name.
kernel void scale(global const float* values,
                  global float* result,
                  uint n, float factor) {
    uint i = get_global_id(0);
    if (i >= n)
        return;
    // Task 1: multiply by the factor.
    // TODO
    result[i] = values[i];
}
