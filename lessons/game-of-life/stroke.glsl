// A fast mouse jumps many cells between two
// frames, so the brush follows the line between.

// x and y are in cells. z is 1 while the left
// button is down, and otherwise 0.
uniform vec3 mouse;
// The same, a frame ago.
readonly buffer Pen { vec4 pen; };

// Where the pointer came nearest to cell p.
ivec2 pointerNear(ivec2 p) {
    vec2 to = floor(mouse.xy);
    vec2 from = pen.z > 0.0 ? floor(pen.xy) : to;
    vec2 way = to - from;
    float share = dot(vec2(p) - from, way) /
                  max(dot(way, way), 1.0);
    return ivec2(round(
        from + clamp(share, 0.0, 1.0) * way));
}
