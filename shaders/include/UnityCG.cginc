// The few of Unity's names that compute shaders use. A copy of Unity's own file beside the shader goes first.
#pragma once

#define UNITY_PI 3.14159265359f
#define UNITY_TWO_PI (2 * UNITY_PI)
#define UNITY_FOUR_PI (4 * UNITY_PI)
#define UNITY_HALF_PI (UNITY_PI / 2)
#define UNITY_INV_PI (1 / UNITY_PI)

float4 _Time;
float4 unity_DeltaTime;

// In Rec. 709, as for a project in linear colour.
float Luminance(float3 colour) {
    return dot(colour, float3(0.2126, 0.7152, 0.0722));
}

float3 GammaToLinearSpace(float3 colour) {
    return lerp(colour / 12.92, pow((colour + 0.055) / 1.055, 2.4), step(0.04045, colour));
}

float3 LinearToGammaSpace(float3 colour) {
    return lerp(colour * 12.92, 1.055 * pow(max(colour, 0), 1 / 2.4) - 0.055, step(0.0031308, colour));
}
