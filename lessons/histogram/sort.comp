#version 450
// A thread for each value moves it to its place.
layout(local_size_x = 256) in;

readonly buffer Values { uint values[]; };
// For each of 0 to 255, its next free place.
buffer Next { uint next[]; };
writeonly buffer Sorted { uint sorted[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;

    uint value = values[i];
    // TODO 4: equal values all take one place.
    uint place = next[value];
    if (place < n)
        sorted[place] = value;
}
