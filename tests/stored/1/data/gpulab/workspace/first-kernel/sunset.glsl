// The colour of one pixel of the painting. It
// needs no other pixel, so all can be worked
// out at once.
uniform bool chequer;

vec4 sunset(int x, int y) {
    int horizon = height * 2 / 3 + 1;
    int radius = height / 3;
    int across = x - width / 2;
    int down = y - horizon + radius / 2;

    vec3 colour;
    if (y < horizon) {
        colour = mix(vec3(0.25, 0.2, 0.6),
                     vec3(1, 0.5, 0.4),
                     float(y) / horizon);
        if (across * across + down * down <
            radius * radius)
            colour = vec3(1, 0.87, 0.45);
    } else {
        int depth = y - horizon;
        bool glint = depth % 2 == 1 &&
                     abs(across) < radius - depth / 2;
        colour = glint ? vec3(1, 0.7, 0.4)
                       : vec3(0.1, 0.3, 0.55);
    }
    if (chequer && (x / 8 + y / 8) % 2 == 1)
        colour *= 0.86;
    return vec4(colour, 1);
}
