#version 450
// Counts generations, from 0 for a new pattern.
// It is a pass of its own, so that the count
// never changes while other threads read it.
layout(local_size_x = 1) in;

buffer Generation { int generation; };
buffer Sown { int sown; };
uniform int pattern;
uniform int ticks;

void main() {
    if (sown != pattern)
        generation = 0;
    sown = pattern;
    generation += ticks;
}
