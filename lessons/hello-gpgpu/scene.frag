#version 450
// A warm key light, a cool fill from the other side,
// and a highlight.
in vec3 position;
in vec3 normal;
flat in vec3 paint;
out vec4 colour;

const vec3 key = normalize(vec3(-0.55, 0.7, 0.55));
const vec3 fill = normalize(vec3(0.8, -0.2, 0.2));

void main() {
    vec3 n = normalize(normal);
    vec3 halfway = normalize(key - normalize(position));

    vec3 light = vec3(0.05, 0.05, 0.07);
    light += vec3(1.00, 0.93, 0.82) * max(dot(n, key), 0.0);
    light += vec3(0.08, 0.13, 0.24) * max(dot(n, fill), 0.0);
    float shine = 0.6 * pow(max(dot(n, halfway), 0.0), 90.0);

    colour = vec4(pow(paint * light + shine, vec3(1.0 / 2.2)), 1.0);
}
