#version 450
// Step 3: each star writes its own vertices.
layout(local_size_x = 256) in;

struct Vertex {
    vec4 position;
    vec2 corner;
    float brightness;
};

readonly buffer Stars { vec4 stars[]; };
readonly buffer Sizes { uint sizes[]; };
readonly buffer Starts { uint starts[]; };
writeonly buffer Computed { Vertex computed[]; };
uniform uint n;

const vec2 STREAK = vec2(4.0, 0.25);
const vec2 CORNERS[4] = vec2[](
    vec2(-1, -1), vec2(+1, -1),
    vec2(-1, +1), vec2(+1, +1));
// The corners of a quad's two triangles.
const int ORDER[6] = int[](0, 1, 2, 2, 1, 3);

void writeQuad(uint at, vec4 star, vec2 size) {
    for (uint k = 0u; k < 6u; k++) {
        vec2 which = CORNERS[ORDER[k]];
        vec2 place = star.xy + which * size;
        computed[at + k] =
            Vertex(vec4(place, 0, 1), which, star.w);
    }
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;

    uint at = starts[i];
    vec4 star = stars[i];
    if (sizes[i] >= 6u)
        writeQuad(at, star, vec2(star.z));
    if (sizes[i] >= 12u)
        writeQuad(at + 6u, star, star.z * STREAK);
}
