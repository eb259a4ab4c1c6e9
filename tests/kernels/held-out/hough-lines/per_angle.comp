// A group counts one angle's votes from a band of 32 rows in shared memory.
#version 450
layout(local_size_x = 256) in;
uniform sampler2D edges;
buffer Votes { uint votes[]; };
uniform int side;
uniform float threshold;
shared uint bins[1024];

void main() {
    uint tid = gl_LocalInvocationIndex;
    for (uint b = tid; b < 1024u; b += 256u) bins[b] = 0u;
    barrier();
    float theta = radians(float(gl_WorkGroupID.x));
    vec2 normal = 720.0 * vec2(cos(theta), sin(theta));
    int top = int(gl_WorkGroupID.y) * 32;
    for (int y = top; y < top + 32; y++) {
        for (int x = int(tid); x < side; x += 256) {
            if (texelFetch(edges, ivec2(x, y), 0).x >= threshold)
                atomicAdd(bins[int(dot(vec2(x, y) / float(side) - 0.5, normal) + 512.0)], 1u);
        }
    }
    barrier();
    for (uint b = tid; b < 1024u; b += 256u) {
        if (bins[b] != 0u) atomicAdd(votes[gl_WorkGroupID.x * 1024u + b], bins[b]);
    }
}
