// What the host supplies. A resource that no node uses need not exist.
#pragma once

RWTexture2D<float4> RenderTarget : register(u0);            // Texel (0, 0) is the top left.
RWByteAddressBuffer ScratchBuffer : register(u1);           // Zeros at the start of each frame.
RWByteAddressBuffer PersistentScratchBuffer : register(u2); // Carries over from frame to frame.

cbuffer Constants : register(b0) {
    uint2 RenderSize;
    float2 MousePosition; // In pixels.
    uint InputState;      // A bit for each function in `input`.
    float Time;           // In seconds.
};

namespace input {

bool IsDown(uint bit) { return (InputState >> bit & 1) != 0; }

bool IsMouseLeftDown() { return IsDown(0); }
bool IsMouseMiddleDown() { return IsDown(1); }
bool IsMouseRightDown() { return IsDown(2); }
bool IsKeySpaceDown() { return IsDown(3); }
bool IsKeyUpArrowDown() { return IsDown(4); }
bool IsKeyLeftArrowDown() { return IsDown(5); }
bool IsKeyDownArrowDown() { return IsDown(6); }
bool IsKeyRightArrowDown() { return IsDown(7); }
bool IsKeyWDown() { return IsDown(8); }
bool IsKeyADown() { return IsDown(9); }
bool IsKeySDown() { return IsDown(10); }
bool IsKeyDDown() { return IsDown(11); }

} // namespace input
