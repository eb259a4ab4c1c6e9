// The gallery picture of bug-hunt: gpulab run bug_hunt.frag --size 480x270 --save RenderTarget=picture.png
const vec2 LENS = vec2(300, 150);

vec3 chart(vec2 at) {
    float day = floor(at.x / 12);
    float height = 30 + (95 + 45 * cos(day / 5)) * (0.55 + 0.45 * fract(sin(day * 12.9) * 437.5));
    bool culprit = day == 25;
    if (mod(at.x, 12) > 9 || at.y < 20 || at.y > (culprit ? 130 : height))
        return vec3(0.08, 0.09, 0.12);
    return culprit ? vec3(0.98, 0.42, 0.36) : vec3(0.48, 0.69, 0.98);
}

vec3 scene(vec2 at) {
    vec2 from = at - LENS;
    vec2 handle = normalize(vec2(1, -0.8));
    if (abs(length(from) - 84) < 6 || distance(from, handle * clamp(dot(from, handle), 96, 165)) < 10)
        return vec3(0.98, 0.71, 0.35);
    return length(from) < 84 ? chart(LENS + vec2(4, -52) + from / 2) + 0.05 : chart(at) * 0.6 + 0.03;
}

void mainImage(out vec4 colour, in vec2 at) {
    colour = vec4(0, 0, 0, 1);
    for (int i = 0; i < 16; i++)
        colour.rgb += scene(at + (vec2(i % 4, i / 4) - 1.5) / 4) / 16;
}
