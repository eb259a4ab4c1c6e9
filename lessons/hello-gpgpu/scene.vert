#version 450
// Makes each vertex from its number alone, and places
// it in the scene.
#include <transform.glsl>
#include "shapes.glsl"

uniform float angle;
uniform vec2 resolution;
out vec3 position; // as the camera sees them
out vec3 normal;
flat out vec3 paint;

const ivec2 corners[6] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(1, 1),
                                 ivec2(0, 0), ivec2(1, 1), ivec2(0, 1));
const vec3 paints[4] = vec3[](
    vec3(0.80, 0.74, 0.62), vec3(0.85, 0.12, 0.08),
    vec3(0.10, 0.60, 0.22), vec3(0.10, 0.32, 0.90));

void main() {
    int quad = gl_VertexID / 6;
    ivec2 cell = ivec2(quad % AROUND, quad / AROUND);
    cell += corners[gl_VertexID % 6];
    float around = radians(360.0) * float(cell.x % AROUND) / AROUND;
    float along = float(cell.y) / ALONG;

    Point point;
    mat4 model;
    int ring = gl_InstanceID - FIRST_TORUS;
    if (ring < 0) {
        point = teapot(gl_InstanceID, along, around);
        model = rotation(vec3(0, 1, 0), angle - 0.3);
    } else {
        // The tori circle the teapot, clear of its
        // spout, and tumble.
        float place = radians(120.0) * ring + 0.5 * angle - 0.5;
        float tumble = 1.5 * angle + 0.9 + ring * 0.5;
        point = torus(along, around);
        model = rotation(vec3(1, 0, 0), -0.4)
              * translation(2.3 * vec3(sin(place), cos(place), 0.0))
              * rotation(vec3(1, 0.4, 0), tumble);
    }

    mat4 seen = lookAt(vec3(0.0, 3.5, 8.3), vec3(0.0)) * model;
    position = (seen * vec4(point.position, 1.0)).xyz;
    normal = mat3(seen) * point.normal;
    paint = paints[max(ring + 1, 0)];
    float aspect = resolution.x / resolution.y;
    gl_Position = perspective(radians(35.0), aspect, 1.0, 20.0)
                * vec4(position, 1.0);
}
