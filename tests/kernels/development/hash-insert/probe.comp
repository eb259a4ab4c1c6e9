// Inserts keys by linear probing; zero marks an empty slot.
#version 450
layout(local_size_x = 256) in;
readonly buffer Keys { uint keys[]; };
buffer Slots { uint slots[]; };
uniform uint capacity;

uint scramble(uint h) {
    h = (h ^ (h >> 16)) * 0x85ebca6bu;
    h = (h ^ (h >> 13)) * 0xc2b2ae35u;
    return h ^ (h >> 16);
}

void main() {
    uint key = keys[gl_GlobalInvocationID.x];
    uint home = scramble(key);
    for (uint tries = 0; tries < 64; tries++) {
        uint old = atomicCompSwap(slots[(home + tries) & (capacity - 1)], 0u, key);
        if (old == 0u || old == key)
            break;
    }
}
