#version 450
// The end of step 2. A block is 256 stars, and a
// region is 256 blocks. Before a star come earlier
// regions, blocks and stars.
layout(local_size_x = 256) in;

readonly buffer Regions { uint region_starts[]; };
readonly buffer Blocks { uint block_starts[]; };
buffer Starts { uint starts[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n)
        starts[i] += region_starts[i / 65536u]
                   + block_starts[i / 256u];
}
