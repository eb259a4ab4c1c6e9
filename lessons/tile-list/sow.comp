#version 450
// Plants the seeds that the lesson opens with.
#include "seeds.glsl"

readonly buffer Strokes { float strokes[]; };

void main() {
    ivec2 me = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(seeds);
    if (me.x >= size.x || me.y >= size.y)
        return;
    float radius = max(float(size.y) / 200.0, 1.0);
    for (int i = 0; i + 5 <= strokes.length(); i += 5) {
        vec2 from =
            vec2(strokes[i], strokes[i + 1]) * vec2(size);
        vec2 to = vec2(strokes[i + 2], strokes[i + 3]) *
                  vec2(size);
        if (distanceToLine(me, from, to) <= radius)
            plant(me, uint(strokes[i + 4]));
    }
}
