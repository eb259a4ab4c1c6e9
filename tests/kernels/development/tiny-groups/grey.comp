// Turns packed RGBA pixels into linear brightness.
#version 450
layout(local_size_x = GROUP) in;
readonly buffer Pixels { uint pixels[]; };
writeonly buffer Grey { float grey[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    vec3 rgb = pow(unpackUnorm4x8(pixels[i]).rgb, vec3(2.2));
    grey[i] = dot(rgb, vec3(0.2126, 0.7152, 0.0722));
}
