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
    // TODO 1: use this thread's own number.
    uint i = 0;

    // TODO 3: send the spare threads home.

    doubled[i] = 2 * values[i];

    // TODO 2: which group, and which seat?
    uint group = 0;
    uint seat = 0;
    seats[i] = ivec2(group, seat);
}
