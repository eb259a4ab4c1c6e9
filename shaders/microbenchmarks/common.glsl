// The compiler knows none of these values, so it can neither fold nor drop the work.
uniform uint rounds = 1u;
uniform uint one = 1u;
uniform float scale = 1.0;
layout(std430) writeonly buffer Sink { uint sink[]; };

#define FOUR_TIMES(x) x x x x
#define SIXTEEN_TIMES(x) FOUR_TIMES(FOUR_TIMES(x))

// Almost never stores.
void keep(uint result) {
    if (result == 0x9e3779b9u)
        sink[0] = result;
}

uint scramble(uint x) {
    x = (x ^ (x >> 16)) * 0x2c1b3c6du;
    x = (x ^ (x >> 13)) * 0x297a2d39u;
    return x ^ (x >> 16);
}
