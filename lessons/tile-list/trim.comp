#version 450
// Only for the viewer: wipes what longer lists left
// past this one's end.
layout(local_size_x = 256) in;
writeonly buffer List { uint list[]; };
readonly buffer Listed { uint listed; };
uniform uint count;

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot >= listed && slot < count)
        list[slot] = 0u;
}
