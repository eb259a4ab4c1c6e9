#version 450
// The source of still-life.jpg, ray marched:
//   gpulab run assets/still-life.frag --size 640x480
//       --save RenderTarget=assets/still-life.jpg
#include <transform.glsl>

const int CLOTH = 0, WALL = 1, VASE = 2, BOWL = 3, ORANGE = 4,
          APPLE = 5, STALK = 6, BOOK = 7, BALL = 8, DIE = 9;
const vec3 sun = normalize(vec3(-0.7, 0.75, 0.6));
const vec3 vaseAt = vec3(-1.05, 0.0, -0.5);
const vec3 bookAt = vec3(1.55, 0.13, 1.0);
const vec3 dieAt = vec3(-0.2, 0.2, 1.75);

struct Hit {
    float gap;
    int thing;
};

void consider(inout Hit nearest, float gap, int thing) {
    if (gap < nearest.gap)
        nearest = Hit(gap, thing);
}

vec3 turned(vec3 p, float angle) {
    return mat3(rotation(vec3(0, 1, 0), angle)) * p;
}

float box(vec3 p, vec3 reach, float rounding) {
    vec3 q = abs(p) - reach + rounding;
    float inside = min(max(q.x, max(q.y, q.z)), 0.0);
    return length(max(q, 0.0)) + inside - rounding;
}

float vase(vec3 p) {
    float radius = 0.44 + 0.25 * sin(p.y * 2.75 - 0.35);
    float wall = abs(length(p.xz) - radius) * 0.75 - 0.02;
    return length(vec2(max(wall, 0.0), max(p.y - 2.15, 0.0))) - 0.01;
}

float bowl(vec3 p) {
    float shell = abs(length(p - vec3(0, 1.15, 0)) - 1.13) - 0.025;
    return max(shell, p.y - 0.62);
}

Hit scene(vec3 p) {
    Hit hit = Hit(p.y, CLOTH);
    consider(hit, max(p.z + 1.8, p.y - 4.0), WALL);
    consider(hit, vase(p - vaseAt), VASE);
    consider(hit, bowl(p - vec3(0.85, 0.0, -0.45)), BOWL);
    consider(hit, distance(p, vec3(0.45, 0.66, -0.25)) - 0.38, ORANGE);
    consider(hit, distance(p, vec3(0.90, 0.92, -0.85)) - 0.38, ORANGE);
    consider(hit, distance(p, vec3(1.22, 0.66, -0.20)) - 0.36, APPLE);
    consider(hit, distance(p, vec3(-1.35, 0.36, 1.05)) - 0.37, APPLE);
    vec3 stalk = p - vec3(-1.35 + 0.3 * (p.y - 0.7), 0.76, 1.05);
    consider(hit, box(stalk, vec3(0.018, 0.1, 0.018), 0.015), STALK);
    vec3 book = turned(p - bookAt, 0.4);
    consider(hit, box(book, vec3(0.72, 0.13, 0.5), 0.02), BOOK);
    consider(hit, distance(p, bookAt + vec3(0, 0.41, 0)) - 0.28, BALL);
    consider(hit, box(turned(p - dieAt, 0.7), vec3(0.2), 0.04), DIE);
    return hit;
}

// One pip on top, four on one side and five on the other.
bool isPip(vec3 p) {
    vec3 q = abs(p);
    if (q.y > max(q.x, q.z))
        return length(q.xz) < 0.055;
    vec2 face = q.x > q.z ? q.yz : q.xy;
    return distance(face, vec2(0.095)) < 0.038
        || (q.x > q.z && length(face) < 0.038);
}

vec3 paint(int thing, vec3 p) {
    const vec3 cream = vec3(0.86, 0.82, 0.72);
    if (thing == CLOTH) {
        vec2 stripes = step(0.5, fract(turned(p, 0.5).xz * 1.4));
        float dye = 0.5 * (stripes.x + stripes.y);
        return cream * pow(vec3(0.62, 0.07, 0.06), vec3(dye));
    }
    if (thing == WALL) {
        vec2 place = p.xy * vec2(1.0, 2.0);
        place.x += 0.5 * floor(place.y);
        vec2 inTile = abs(fract(place) - 0.5);
        float shade = 1.0 + 0.2 * sin(dot(floor(place), vec2(5, 11)));
        bool grout = inTile.x > 0.485 || inTile.y > 0.47;
        return grout ? 0.6 * cream : vec3(0.05, 0.2, 0.22) * shade;
    }
    if (thing == VASE) {
        vec3 q = p - vaseAt;
        float zigzag = abs(fract(atan(q.z, q.x) * 1.91) - 0.5) * 0.3;
        bool blue = abs(q.y - 0.62 - zigzag) < 0.11 || q.y > 1.95
                 || abs(abs(q.y - 0.7) - 0.36) < 0.035;
        return blue ? vec3(0.02, 0.07, 0.42) : cream;
    }
    if (thing == BOOK)
        return abs(p.y - bookAt.y) < 0.09 ? cream : vec3(0.03, 0.06, 0.2);
    if (thing == DIE)
        return isPip(turned(p - dieAt, 0.7)) ? vec3(0.01) : vec3(0.9);
    return thing == BOWL     ? vec3(0.30, 0.13, 0.05)
           : thing == ORANGE ? vec3(0.95, 0.32, 0.02)
           : thing == APPLE  ? vec3(0.36, 0.58, 0.05)
           : thing == STALK  ? vec3(0.12, 0.06, 0.02)
                             : vec3(0.95, 0.76, 0.38);
}

vec3 normalAt(vec3 p) {
    vec3 slope = vec3(0.0);
    for (int axis = 0; axis < 3; axis++) {
        vec3 nudge = 0.002 * mat3(1.0)[axis];
        slope += nudge * (scene(p + nudge).gap - scene(p - nudge).gap);
    }
    return normalize(slope);
}

// A ray that only just misses something lies in its half shadow.
float sunlight(vec3 p) {
    float light = 1.0;
    for (float t = 0.02; t < 5.0 && light > 0.005;) {
        float gap = scene(p + sun * t).gap;
        light = min(light, 22.0 * gap / t);
        t += clamp(gap, 0.01, 0.2);
    }
    return smoothstep(0.0, 1.0, light);
}

float openness(vec3 p, vec3 n) {
    float open = 0.0;
    for (int i = 1; i <= 4; i++)
        open += scene(p + n * 0.08 * i).gap / (0.08 * i);
    return clamp(open / 4.0, 0.0, 1.0);
}

vec3 trace(vec3 p, vec3 ray) {
    vec3 colour = vec3(0.0), share = vec3(1.0);
    for (int bounce = 0; bounce < 2; bounce++) {
        Hit hit = Hit(1.0, CLOTH);
        for (int i = 0; i < 200 && hit.gap > 5e-4 && hit.gap < 20.0; i++) {
            hit = scene(p);
            p += ray * hit.gap;
        }
        if (hit.gap > 1.0)
            return colour + share * vec3(0.5, 0.55, 0.65);

        vec3 n = normalAt(p), albedo = paint(hit.thing, p);
        p += 0.003 * n;
        vec3 direct = vec3(1.25, 1.1, 0.9) * sunlight(p);
        vec3 light = direct * max(dot(n, sun), 0.0)
                   + vec3(0.22, 0.25, 0.32) * openness(p, n);
        ray = reflect(ray, n);
        if (hit.thing != CLOTH)
            colour += share * direct * pow(max(dot(ray, sun), 0.0), 70.0);
        if (hit.thing != BALL)
            return colour + share * albedo * light;
        share *= albedo;
    }
    return colour;
}

void mainImage(out vec4 colour, vec2 at) {
    const vec3 eye = vec3(0.2, 2.7, 6.6);
    mat3 camera = transpose(mat3(lookAt(eye, vec3(0.15, 0.7, 0.0))));
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 9; i++) {
        vec2 spot = at + (vec2(i % 3, i / 3) - 1.0) / 3.0;
        vec2 film = (2.0 * spot - iResolution.xy) / iResolution.y;
        sum += min(trace(eye, camera * normalize(vec3(film, -3.7))), 1.0);
    }
    colour = vec4(pow(sum / 9.0, vec3(1.0 / 2.2)), 1.0);
}
