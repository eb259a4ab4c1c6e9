// Follows one ray through the volume, from the front.
#include "light.glsl"

uniform samplerCube sky;
uniform vec2 resolution;
uniform float thickness, angle;
out vec4 colour;

const int steps = 40;

void main() {
    vec2 pixel = (gl_FragCoord.xy - 0.5 * resolution)
        / resolution.y;
    float c = cos(radians(angle)), s = sin(radians(angle));
    mat3 turn = mat3(c, 0, -s, 0, 1, 0, s, 0, c);
    vec3 ray = turn * normalize(vec3(pixel, 1.6));
    vec3 eye = 0.5 + turn * vec3(0, 0, -1.7);

    vec3 light = vec3(0);
    // The share of what lies behind that still shows.
    float clear = 1.0;
    for (int i = 0; i < steps; i++) {
        vec3 here = eye
            + ray * (1.25 + (float(i) + 0.5) / steps);
        float density = textureLod(smoke, here, 0.0).r;
        if (density < 0.002)
            continue;
        float sunlit =
            exp(-0.6 * thickness * smokeTowardsSun(here));
        float stopped =
            1.0 - exp(-thickness * density / steps);
        light += clear * stopped
            * mix(vec3(0.13, 0.15, 0.25),
                vec3(1.2, 1.0, 0.8), sunlit);
        clear *= 1.0 - stopped;
    }
    // TODO 3: there is no sky yet.
    vec3 behind = vec3(0.1, 0.12, 0.2);
    colour = vec4(light + clear * behind, 1);
}
