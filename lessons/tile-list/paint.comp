#version 450
// Plants seeds along the mouse's path, and stamps the
// tiles around them.
#include "neighbours.glsl"
#include "seeds.glsl"

// The mouse, a frame ago.
readonly buffer Pen { vec4 pen; };
uniform vec3 mouse;
uniform float radius;
uniform int label;

void main() {
    ivec2 me = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(seeds);
    if (me.x >= size.x || me.y >= size.y)
        return;
    vec2 from = pen.z > 0.0 ? pen.xy : mouse.xy;
    if (distanceToLine(me, from, mouse.xy) <= radius) {
        plant(me, uint(label) + 1u);
        stampAround(me, size);
    }
}
