uniform sampler3D smoke;

const vec3 sun = normalize(vec3(-2, -2, -1));

// How much smoke lies between this place and the sun.
float smokeTowardsSun(vec3 here) {
    float sum = 0.0;
    float reach = 0.03;
    for (int level = 0; level < 4; level++) {
        // TODO 2: nothing is sampled yet.
        reach *= 2.0;
    }
    return sum;
}
