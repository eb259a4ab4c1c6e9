// Hashes, random numbers and noise. The same seeds always give the same result.
#pragma once

namespace random {

// MurmurHash3's last step, after an offset that keeps 0 from giving 0.
uint Hash(uint x) {
    x += 0x9e3779b9u;
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}

// The order of the seeds matters.
uint CombineSeed(uint a, uint b) { return Hash(a) + b; }
uint CombineSeed(uint a, uint b, uint c) { return CombineSeed(CombineSeed(a, b), c); }
uint CombineSeed(uint a, uint b, uint c, uint d) { return CombineSeed(CombineSeed(a, b, c), d); }

uint Hash(float x) { return Hash(asuint(x)); }
uint Hash(float3 v) { return Hash(CombineSeed(asuint(v.x), asuint(v.y), asuint(v.z))); }
uint Hash(float4 v) { return Hash(CombineSeed(asuint(v.x), asuint(v.y), asuint(v.z), asuint(v.w))); }

// From 0 to 1.
float Random(uint a) { return float(Hash(a) >> 8) * (1.0 / 16777216.0); }
float Random(uint a, uint b) { return Random(CombineSeed(a, b)); }
float Random(uint a, uint b, uint c) { return Random(CombineSeed(a, b, c)); }
float Random(uint a, uint b, uint c, uint d) { return Random(CombineSeed(a, b, c, d)); }
float Random(uint a, uint b, uint c, uint d, uint e) { return Random(CombineSeed(a, b, c, d), e); }

// From -1 to 1.
float SignedRandom(uint a) { return 2 * Random(a) - 1; }
float SignedRandom(uint a, uint b) { return 2 * Random(a, b) - 1; }
float SignedRandom(uint a, uint b, uint c) { return 2 * Random(a, b, c) - 1; }
float SignedRandom(uint a, uint b, uint c, uint d) { return 2 * Random(a, b, c, d) - 1; }
float SignedRandom(uint a, uint b, uint c, uint d, uint e) { return 2 * Random(a, b, c, d, e) - 1; }

// The noise's slope at a whole-numbered position: a unit vector.
float2 PerlinNoiseDir2D(int2 corner) {
    const float angle = 3.14159265 * SignedRandom(uint(corner.x), uint(corner.y));
    return float2(cos(angle), sin(angle));
}

// Smooth, within -1 to 1, and 0 at whole-numbered positions.
float PerlinNoise2D(float2 position) {
    const int2 cell = int2(floor(position));
    const float2 f = position - floor(position);
    const float2 blend = f * f * f * (10 + f * (6 * f - 15));
    const float top = lerp(dot(PerlinNoiseDir2D(cell), f),
                           dot(PerlinNoiseDir2D(cell + int2(1, 0)), f - float2(1, 0)), blend.x);
    const float bottom = lerp(dot(PerlinNoiseDir2D(cell + int2(0, 1)), f - float2(0, 1)),
                              dot(PerlinNoiseDir2D(cell + int2(1, 1)), f - float2(1, 1)), blend.x);
    return lerp(top, bottom, blend.y);
}

} // namespace random
