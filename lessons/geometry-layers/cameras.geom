#version 310 es
#extension GL_OES_geometry_shader : require
// Shows one facet of the gem to each camera.
// CAMERAS is the number set by the slider.
#include <transform.glsl>

// TODO 1: run once for each camera.
layout(triangles, invocations = 1) in;
layout(triangle_strip, max_vertices = 3) out;

flat out float light;
uniform float angle;
uniform float gap;
uniform bool cull;

// The first camera looks from above, and the last
// from below. After this turn, +z points at it.
mat3 turnFor(int camera) {
    float last = float(max(CAMERAS - 1, 1));
    float tilt = 80.0 - 150.0 * float(camera) / last;
    return mat3(rotation(vec3(1, 0, 0), radians(tilt))
              * rotation(vec3(0, 1, 0), angle));
}

void main() {
    // TODO 1: each run has its own camera and layer.
    int camera = 0;

    mat3 turn = turnFor(camera);
    vec3 p[3];
    for (int k = 0; k < 3; k++)
        p[k] = turn * gl_in[k].gl_Position.xyz;
    vec3 normal =
        normalize(cross(p[1] - p[0], p[2] - p[0]));

    // TODO 4: drop a facet that faces away.

    for (int k = 0; k < 3; k++) {
        // TODO 3: move towards the facet's centre.
        vec3 place = p[k];

        // In clip space, nearer is a smaller z.
        gl_Position = vec4(place.xy, -place.z, 1.0);
        light = 0.6 + 0.4 * normal.z;
        gl_Layer = 0;
        // TODO 2: hand on the number to facet.frag.
        EmitVertex();
    }
}
