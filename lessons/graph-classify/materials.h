// Four materials, each with its own work to do.
// Whole numbers give the same picture on every
// GPU.
#pragma once
#include "Common.h"

static const uint WATER = 0;
static const uint GRASS = 1;
static const uint ROCK = 2;
static const uint SNOW = 3;
static const uint MATERIALS = 4;

static const int SHORE = 0;
static const int TREE_LINE = 1100;
static const int SNOW_LINE = 1800;

cbuffer Params {
    int tide;
    int sun;
};
Texture2D<int> heights;

struct Pixel {
    uint2 at;
    int height; // above the water
};

int heightAt(int2 at) {
    int2 inside = clamp(at, 0, int2(RenderSize) - 1);
    return heights[inside] - tide;
}

Pixel pixelAt(uint2 at) {
    Pixel pixel;
    pixel.at = at;
    pixel.height = heightAt(at);
    return pixel;
}

uint materialOf(Pixel pixel) {
    if (pixel.height < SHORE)
        return WATER;
    if (pixel.height >= SNOW_LINE)
        return SNOW;
    if (pixel.height >= TREE_LINE)
        return ROCK;
    return GRASS;
}

// From 0 to 256. It looks towards the sun, at
// the top left, for a slope and for hills in
// the way.
int sunlight(Pixel pixel, int steps) {
    int2 at = pixel.at;
    int stride = max(RenderSize.y / 180, 1);
    int slope = pixel.height - heightAt(at - stride);
    int cover = 0;
    for (int i = 1; i <= steps; i++) {
        int ray = pixel.height + i * sun;
        cover =
            max(cover, heightAt(at - i * stride) - ray);
    }
    int light = 190 + slope / 2 - min(cover / 2, 60);
    return clamp(light, 50, 256);
}

// From a at 0 to b at 256.
int3 blend(int3 a, int3 b, int share) {
    return a + (b - a) * clamp(share, 0, 256) / 256;
}

float4 texel(int3 colour) {
    return float4(colour / 255.0, 1);
}

float4 shadeWater(Pixel pixel) {
    int depth = -pixel.height;
    int3 colour = blend(int3(70, 190, 200),
                        int3(16, 50, 100), depth / 4);
    bool surf = depth < 330 && depth % 150 < 30;
    int foam = surf ? 170 - depth / 2 : 0;
    return texel(
        blend(colour, int3(255, 255, 255), foam));
}

float4 shadeGrass(Pixel pixel) {
    int3 green = blend(int3(160, 215, 100),
                       int3(50, 130, 80),
                       pixel.height / 4);
    int3 colour = blend(int3(255, 235, 170), green,
                        2 * (pixel.height - 80));
    return texel(colour * sunlight(pixel, 8) / 256);
}

float4 shadeRock(Pixel pixel) {
    int stratum = abs(pixel.height % 256 - 128);
    int3 colour = blend(int3(190, 165, 145),
                        int3(140, 120, 115), stratum);
    return texel(colour * sunlight(pixel, 16) / 256);
}

float4 shadeSnow(Pixel pixel) {
    int light = sunlight(pixel, 16) + 40;
    return texel(blend(int3(90, 120, 190),
                       int3(255, 255, 255), light));
}
