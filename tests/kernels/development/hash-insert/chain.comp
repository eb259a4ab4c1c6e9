// Pushes each key on the front of its bucket's linked list.
#version 450
layout(local_size_x = 128) in;
readonly buffer Keys { uint keys[]; };
buffer Slots { uint slots[]; };
writeonly buffer Links { uint links[]; };
uniform uint buckets;

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint bucket = (keys[i] * 2654435761u) % buckets;
    links[i] = atomicExchange(slots[bucket], i + 1u);
}
