#version 450
// Runs once for each star, and emits its quads.
layout(points) in;
layout(triangle_strip, max_vertices = 3) out;

// An array, with an item for each vertex of the
// input. A point has just one.
in Star {
    float radius;
    float brightness;
} star[];

out vec2 corner;
out float brightness;
uniform float cutoff;
uniform float flare;

// A streak's size, in radii.
const vec2 STREAK = vec2(4.0, 0.25);

// EmitVertex() uses up the outputs, so all of
// them are set again for each vertex.
void emitCorner(vec2 which, vec2 size) {
    vec2 centre = gl_in[0].gl_Position.xy;
    gl_Position = vec4(centre + which * size, 0, 1);
    corner = which;
    brightness = star[0].brightness;
    EmitVertex();
}

void emitQuad(vec2 size) {
    emitCorner(vec2(-1, -1), size);
    emitCorner(vec2(+1, -1), size);
    emitCorner(vec2(-1, +1), size);
    // TODO 1: a quad has four corners.
}

void main() {
    // TODO 2: drop stars fainter than `cutoff`.

    emitQuad(vec2(star[0].radius));
    // TODO 3: from `flare` up, add a streak.
}
