// Each number counts those before it in order and moves to that place.
#version 450
layout(local_size_x = 256) in;
readonly buffer Lists { float lists[]; };
writeonly buffer Sorted { float sorted[]; };

void main() {
    uint me = gl_GlobalInvocationID.x;
    uint head = me - me % 32;
    float value = lists[me];
    uint rank = 0;
    for (uint other = head; other < head + 32; other++)
        if (lists[other] < value || (lists[other] == value && other < me))
            rank++;
    sorted[head + rank] = value;
}
