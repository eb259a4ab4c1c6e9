#version 310 es
// Makes a gem's vertices from their numbers. It has
// eight slices of four facets, and each facet runs
// anticlockwise as seen from outside.

// Each corner's radius, height and place in its slice.
const vec3 CORNERS[12] = vec3[](
    // The flat top.
    vec3(0.0, 0.5, 0.0), vec3(0.55, 0.5, 0.5),
    vec3(0.55, 0.5, 1.5),
    // Two facets of the shoulder.
    vec3(0.55, 0.5, 0.5), vec3(0.9, 0.15, 1.0),
    vec3(0.55, 0.5, 1.5),
    vec3(0.55, 0.5, 0.5), vec3(0.9, 0.15, 0.0),
    vec3(0.9, 0.15, 1.0),
    // Down to the tip.
    vec3(0.9, 0.15, 0.0), vec3(0.0, -0.85, 0.0),
    vec3(0.9, 0.15, 1.0));

void main() {
    vec3 corner = CORNERS[gl_VertexID % 12];
    float slice = float(gl_VertexID / 12) + corner.z;
    float angle = radians(45.0) * mod(slice, 8.0);
    gl_Position = vec4(corner.x * sin(angle), corner.y,
                       corner.x * cos(angle), 1.0);
}
