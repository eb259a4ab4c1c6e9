// The models. Each is a surface: a point for every
// `along` from 0 to 1 and every angle `around`. There
// is no mesh anywhere.
#pragma once

const int BODY = 0, LID = 1, SPOUT = 2, HANDLE = 3;
const int FIRST_TORUS = 4;

// Each outline is two cubic curves, which share their
// middle point. Body and lid: (radius, y). Spout and
// handle: (x, y, radius).
const vec3 outlines[4 * 7] = vec3[](
    vec3(0.00, -0.72, 0), vec3(0.85, -0.74, 0),
    vec3(1.06, -0.66, 0), vec3(1.06, -0.22, 0),
    vec3(1.06, 0.16, 0), vec3(0.86, 0.42, 0),
    vec3(0.64, 0.54, 0),

    vec3(0.64, 0.52, 0), vec3(0.76, 0.68, 0),
    vec3(0.06, 0.66, 0), vec3(0.07, 0.80, 0),
    vec3(0.08, 0.86, 0), vec3(0.34, 1.00, 0),
    vec3(0.00, 1.01, 0),

    vec3(0.80, -0.34, 0.29), vec3(1.25, -0.34, 0.25),
    vec3(1.36, -0.14, 0.18), vec3(1.42, 0.08, 0.14),
    vec3(1.48, 0.30, 0.10), vec3(1.54, 0.46, 0.09),
    vec3(1.74, 0.54, 0.08),

    vec3(-0.76, 0.28, 0.09), vec3(-1.20, 0.50, 0.08),
    vec3(-1.64, 0.46, 0.08), vec3(-1.62, 0.10, 0.08),
    vec3(-1.60, -0.22, 0.08), vec3(-1.25, -0.40, 0.07),
    vec3(-0.92, -0.48, 0.09));

// Gives a point of an outline, and the direction in
// which it runs.
vec3 outline(int part, float along, out vec2 tangent) {
    int curve = along < 0.5 ? 0 : 1;
    int first = part * 7 + curve * 3;
    float t = along * 2.0 - float(curve);
    vec3 a = mix(outlines[first], outlines[first + 1], t);
    vec3 b =
        mix(outlines[first + 1], outlines[first + 2], t);
    vec3 c =
        mix(outlines[first + 2], outlines[first + 3], t);
    vec3 from = mix(a, b, t), to = mix(b, c, t);
    tangent = normalize(to.xy - from.xy);
    return mix(from, to, t);
}

struct Point {
    vec3 position;
    vec3 normal;
};

// Turns a point of an outline about the upright axis,
// as a lathe does.
Point turned(vec2 point, vec2 normal, float around) {
    vec3 outward = vec3(cos(around), 0.0, sin(around));
    vec3 up = vec3(0.0, 1.0, 0.0);
    return Point(outward * point.x + up * point.y,
                 outward * normal.x + up * normal.y);
}

Point teapot(int part, float along, float around) {
    vec2 tangent;
    vec3 point = outline(part, along, tangent);
    vec2 side = vec2(tangent.y, -tangent.x);
    if (part == BODY || part == LID)
        return turned(point.xy, side, around);

    // The spout and the handle are tubes about their
    // outlines.
    vec3 normal = vec3(side * cos(around), sin(around));
    return Point(vec3(point.xy, 0.0) + point.z * normal,
                 normal);
}

Point torus(float along, float around) {
    vec2 normal = vec2(cos(around), sin(around));
    vec2 point = vec2(0.32, 0.0) + 0.13 * normal;
    return turned(point, normal, along * radians(360.0));
}
