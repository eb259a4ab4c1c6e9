// Fades from one track into another; each of the three starts at its own offset.
#version 450
layout(local_size_x = 512) in;
restrict readonly buffer First { float first[]; };
restrict readonly buffer Second { float second[]; };
restrict writeonly buffer Mixed { float mixed[]; };
uniform uint n;
uniform uvec3 offsets;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n) {
        uvec3 at = offsets + i;
        mixed[at.z] = mix(first[at.x], second[at.y], float(i) / float(n));
    }
}
