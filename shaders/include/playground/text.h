// Text, drawn by the calling thread alone and clipped to RenderTarget:
//
//     Cursor cursor = Cursor(int2(20, 20));
//     Print(cursor, "Answer: ");
//     PrintUint(cursor, 42);
#pragma once

#include "../font8x8.h"
#include "environment.h"

// Where the next character goes. A character's cell is 8 * size pixels square.
struct Cursor {
    int2 position;
    int nextX; // Where a new line starts.
    int size;
    float3 color;

    static Cursor ctor(int2 position = int2(0, 0), int size = 2, float3 color = float3(0, 0, 0)) {
        Cursor cursor;
        cursor.position = position;
        cursor.nextX = position.x;
        cursor.size = size;
        cursor.color = color;
        return cursor;
    }

    int2 GetTopLeft() { return position; }
    int2 GetBottomRight() { return position + 8 * size; }
    void SetSize(int newSize) { size = newSize; }
    void SetColor(float3 newColor) { color = newColor; }

    void Newline() { position = int2(nextX, position.y + 8 * (size + 1)); }
    void Right(int cells) { position.x += 8 * size * cells; }
    void Left(int cells) { Right(-cells); }
    void Advance(int cells = 1) { Right(cells); }
    void Down(int cells) { position.y += 8 * size * cells; }
    void Up(int cells) { Down(-cells); }
};

#define Cursor(...) Cursor::ctor(__VA_ARGS__)

namespace printutil {

// A literal's characters, without the 0 that ends it.
template <typename T, int N>
int StrLen(T str[N]) {
    return N - 1;
}

// The ASCII code; 0 for a space and for what the font lacks.
template <typename T>
int CharToInt(T c) {
    const int code = int(c);
    return (code > 32 && code < 127) || code == 10 ? code : 0;
}

// Draws one character and moves on. 10 starts a new line.
void PrintChar(inout Cursor cursor, int c) {
    if (c == 10) {
        cursor.Newline();
        return;
    }
    uint2 ink = Glyphs[uint(c) < 128 ? c : 0];
    // An iteration for each inked pixel and no other, since llvmpipe rations them.
    int2 within = int2(0, 0);
    while ((ink.x | ink.y) != 0 && cursor.size > 0) {
        const int bit = ink.x != 0 ? int(firstbitlow(ink.x)) : 32 + int(firstbitlow(ink.y));
        const uint2 pixel = uint2(cursor.position + int2(bit & 7, 7 - (bit >> 3)) * cursor.size + within);
        if (all(pixel < RenderSize))
            RenderTarget[pixel] = float4(cursor.color, 1);
        if (++within.x == cursor.size)
            within = int2(0, within.y + 1);
        if (within.y == cursor.size) {
            within.y = 0;
            ink &= ink - (ink.x != 0 ? uint2(1, 0) : uint2(0, 1));
        }
    }
    cursor.Advance();
}

template <typename T, int N>
void PrintString(inout Cursor cursor, T str[N]) {
    for (int i = 0; i < N - 1; i++)
        PrintChar(cursor, CharToInt(str[i]));
}

template <typename T, int N>
void PrintLine(inout Cursor cursor, T str[N]) {
    PrintString(cursor, str);
    cursor.Newline();
}

template <typename T, int N>
void PrintAround(inout Cursor cursor, T str[N]) {
    cursor.Left((N - 1) / 2);
    PrintString(cursor, str);
}

} // namespace printutil

// STR is a string literal; numbers take PrintUint and its kin.
#define Print(CURSOR, STR) printutil::PrintString(CURSOR, STR)
#define Println(CURSOR, STR) printutil::PrintLine(CURSOR, STR)
#define PrintCentered(CURSOR, STR) printutil::PrintAround(CURSOR, STR)

// Zeros in front make up `minDigits`.
void PrintUint(inout Cursor cursor, uint n, int minDigits = 1) {
    int digits = 1;
    for (uint rest = n / 10; rest != 0; rest /= 10)
        digits++;
    digits = max(digits, minDigits);
    for (int place = digits - 1; place >= 0; place--) {
        Cursor digit = cursor;
        digit.Right(place);
        printutil::PrintChar(digit, int('0') + int(n % 10));
        n /= 10;
    }
    cursor.Right(digits);
}

void PrintInt(inout Cursor cursor, int n, int minDigits = 1) {
    if (n < 0)
        printutil::PrintChar(cursor, int('-'));
    PrintUint(cursor, n < 0 ? 0u - uint(n) : uint(n), minDigits);
}

// Cuts off further decimals without rounding. Past a uint's range, it adds a power of ten: 1.500e12.
void PrintFloat(inout Cursor cursor, float v, int decimalDigits = 3) {
    if (v < 0)
        printutil::PrintChar(cursor, int('-'));
    if (isnan(v) || isinf(v)) {
        const int3 word = isnan(v) ? int3('N', 'a', 'N') : int3('I', 'N', 'F');
        for (int i = 0; i < 3; i++)
            printutil::PrintChar(cursor, word[i]);
        return;
    }
    v = abs(v);
    uint exponent = 0;
    if (v >= 4294967296.0)
        for (; v >= 10; v /= 10)
            exponent++;
    PrintUint(cursor, uint(v));
    for (int place = 0; place <= decimalDigits && decimalDigits > 0; place++) {
        printutil::PrintChar(cursor, place == 0 ? int('.') : int('0') + int(v));
        v = frac(v) * 10;
    }
    if (exponent > 0) {
        printutil::PrintChar(cursor, int('e'));
        PrintUint(cursor, exponent);
    }
}
