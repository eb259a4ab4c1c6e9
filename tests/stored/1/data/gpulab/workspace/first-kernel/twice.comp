#version 450
// Threads start in groups of four.
layout(local_size_x = 4) in;

// Arrays that all threads can reach.
buffer Values { int values[]; };
buffer Doubled { int doubled[]; };
buffer Seats { ivec2 seats[]; };

uniform uint n; // set by the slider

// Every thread runs this, once.
void main() {
    uint i = gl_GlobalInvocationID.x;

    if (i >= n)
        return;

    doubled[i] = 2 * values[i];

    uint group = gl_WorkGroupID.x;
    uint seat = gl_LocalInvocationID.x;
    seats[i] = ivec2(group, seat);
}
// Größe: my own note
