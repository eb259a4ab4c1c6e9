// Turns the queue's length into group counts.
#version 450
layout(local_size_x = 1) in;
readonly buffer Queued { uint queued; };
writeonly buffer Launch { uint launch[3]; };

void main() {
    launch[0] = (queued + 127u) / 128u;
    launch[1] = 1u;
    launch[2] = 1u;
}
