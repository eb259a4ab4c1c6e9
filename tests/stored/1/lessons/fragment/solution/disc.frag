#version 450
uniform vec2 resolution; // The target's size.
uniform float radius;    // Params from lesson.json.
uniform vec3 ink;

out vec4 colour;

void main() {
    vec2 offset = gl_FragCoord.xy - resolution / 2.0;
    // Task 1: measure the straight distance.
    float away = length(offset);
    float cover = clamp(radius - away, 0.0, 1.0);
    vec3 paper = vec3(0.05, 0.1, 0.25);
    colour = vec4(mix(paper, ink, cover), 1.0);
}
