// The length of the central-difference gradient at every voxel.
#version 450
layout(local_size_x = SX, local_size_y = SY, local_size_z = SZ) in;
readonly buffer Density { float density[]; };
writeonly buffer Slope { float slope[]; };
uniform uint n;

int indexOf(ivec3 p) {
    int side = int(n);
    p = clamp(p, 0, side - 1);
    return (p.z * side + p.y) * side + p.x;
}

float across(ivec3 p, ivec3 axis) {
    return density[indexOf(p + axis)] - density[indexOf(p - axis)];
}

void main() {
    if (any(greaterThanEqual(gl_GlobalInvocationID, uvec3(n)))) return;
    ivec3 p = ivec3(gl_GlobalInvocationID);
    vec3 gradient = vec3(across(p, ivec3(1, 0, 0)), across(p, ivec3(0, 1, 0)), across(p, ivec3(0, 0, 1)));
    slope[indexOf(p)] = 0.5 * length(gradient);
}
