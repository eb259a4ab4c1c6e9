// A card has no maths library without NVIDIA's toolkit. These reduce the argument and sum a series. The common
// ones have a form in floats; the rest take floats through doubles.
#pragma once

namespace gpulab_maths {

constexpr double pi = 3.14159265358979323846, ln2 = 0.69314718055994530942, ln2Rest = 2.3190468138462996e-17;
constexpr double ln10 = 2.30258509299404568402, ln10Rest = -2.1707562233822494e-16;
constexpr double infinity = __builtin_inf(), noNumber = __builtin_nan("");

GPULAB_DEVICE float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
GPULAB_DEVICE double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
GPULAB_DEVICE float rint(float x) { return __builtin_rintf(x); }
GPULAB_DEVICE double rint(double x) { return __builtin_rint(x); }
GPULAB_DEVICE double abs(double x) { return __builtin_fabs(x); }
GPULAB_DEVICE double sqrt(double x) { return __builtin_sqrt(x); }
GPULAB_DEVICE double withSign(double x, double sign) { return __builtin_copysign(x, sign); }
/// Keeps a NaN.
template <class T> GPULAB_DEVICE T clamp(T x, T most) { return x > most ? most : x < -most ? -most : x; }

/// 1/first! + x/(first + step)! + x^2/(first + 2 step)! + ...
template <int first, int step, int terms, class T> GPULAB_DEVICE T factorialSeries(T x) {
    constexpr T coefficient = [] {
        double factorial = 1;
        for (int i = 2; i <= first; i++)
            factorial *= i;
        return 1 / factorial;
    }();
    if constexpr (terms == 1)
        return coefficient;
    else
        return fma(factorialSeries<first + step, step, terms - 1>(x), x, coefficient);
}
/// 1/3 + x/5 + x^2/7 + ...
template <int terms, int first = 3, class T> GPULAB_DEVICE T oddSeries(T x) {
    if constexpr (terms == 1)
        return T(1) / first;
    else
        return fma(oddSeries<terms - 1, first + 2>(x), x, T(1) / first);
}

GPULAB_DEVICE double twoTo(int n) { return gpulab_bits<double>((long long)(n + 1023) << 52); }
GPULAB_DEVICE double scalb(double x, double power) {
    const int n = clamp(power, 3000.0), third = n / 3;
    return x * twoTo(third) * twoTo(third) * twoTo(n - 2 * third);
}
GPULAB_DEVICE double logb(double x) {
    const bool isTiny = abs(x) < 0x1p-1000;
    const int field = gpulab_bits<long long>(isTiny ? x * 0x1p100 : x) >> 52 & 2047;
    return field == 2047 ? abs(x) : x == 0 ? -infinity : field - (isTiny ? 1123 : 1023);
}

/// Of x + rest, where the rest is tiny.
GPULAB_DEVICE double exp(double x, double rest = 0) {
    const double n = rint(clamp(x, 800.0) * (1 / ln2));
    const double r = fma(n, -ln2Rest, fma(n, -ln2, clamp(x, 800.0))) + (abs(x) < 800 ? rest : 0);
    return x == x ? scalb(factorialSeries<0, 1, 14>(r), n) : x;
}
GPULAB_DEVICE float exp(float x) {
    x = clamp(x, 110.0f);
    const float n = rint(x * float(1 / ln2)), r = fma(n, -float(ln2 - float(ln2)), fma(n, -float(ln2), x));
    const int half = (int)n >> 1;
    return __nvvm_ex2_approx_f(r * float(1 / ln2)) * __int_as_float((half + 127) << 23) *
           __int_as_float(((int)n - half + 127) << 23);
}
GPULAB_DEVICE double expOfProduct(double x, double y, double yRest) { return exp(x * y, fma(x, yRest, fma(x, y, -(x * y)))); }
GPULAB_DEVICE double exp2(double x) { return x == rint(x) ? scalb(1.0, x) : expOfProduct(x, ln2, ln2Rest); }
GPULAB_DEVICE float exp2(float x) { return __nvvm_ex2_approx_f(x); }
GPULAB_DEVICE double exp10(double x) { return expOfProduct(x, ln10, ln10Rest); }
GPULAB_DEVICE double expm1(double x) { return abs(x) < 0.7 ? x * factorialSeries<1, 1, 17>(x) : exp(x) - 1; }

/// Of 1 + f, between the roots of 1/2 and 2.
template <class T> GPULAB_DEVICE T logNearOne(T f) {
    const T s = f / (2 + f);
    return fma(-s, fma(-2 * s * s, oddSeries<sizeof(T) == 4 ? 4 : 11>(s * s), f), f);
}
/// whole * (log2 of a power of two near x) + part * (ln of the rest).
GPULAB_DEVICE double scaledLog(double x, double whole, double part) {
    if (!(x > 0 && x < infinity))
        return x == 0 ? -infinity : x < 0 ? noNumber : x;
    const double n = logb(x) + (scalb(x, -logb(x)) > 1.4142135623730951);
    return fma(n, whole, part * logNearOne(scalb(x, -n) - 1));
}
GPULAB_DEVICE double log(double x) { return scaledLog(x, ln2, 1); }
GPULAB_DEVICE double log2(double x) { return scaledLog(x, 1, 1 / ln2); }
GPULAB_DEVICE double log10(double x) { return scaledLog(x, 0.30102999566398119521, 1 / ln10); }
GPULAB_DEVICE float log(float x) {
    if (!(x >= __FLT_MIN__ && x <= __FLT_MAX__))
        return __nvvm_lg2_approx_f(x) * float(ln2);
    const int n = (__float_as_int(x) - 0x3f3504f3) >> 23;
    return fma((float)n, float(ln2), logNearOne(__int_as_float(__float_as_int(x) - n * (1 << 23)) - 1));
}
GPULAB_DEVICE double log1p(double x) { return x > -0.29 && x < 0.41 ? logNearOne(x) : log(1 + x); }

GPULAB_DEVICE double pow(double x, double y) {
    const bool isWhole = y == rint(y), isOdd = isWhole && y / 2 != rint(y / 2);
    if (x == 1 || y == 0 || (x == -1 && abs(y) == infinity))
        return 1;
    if (x < 0 && x > -infinity && !isWhole)
        return noNumber;
    // Squaring is exact where the result is a whole number that fits.
    if (isWhole && y > 0 && y <= 64) {
        double result = 1;
        for (int n = y; n > 0; n >>= 1, x *= x)
            result *= n & 1 ? x : 1;
        return result;
    }
    const double size = abs(x), l = log(size);
    const double result = expOfProduct(y, l, abs(l) > 1 && abs(l) < 700 ? fma(size, exp(-l), -1.0) : 0);
    return isOdd ? withSign(result, x) : result;
}
GPULAB_DEVICE double cbrt(double x) {
    const double guess = withSign(exp(log(abs(x)) / 3), x);
    return x == 0 || abs(x) == infinity ? x : guess + (x / (guess * guess) - guess) / 3;
}
GPULAB_DEVICE double hypot(double x, double y) {
    const double large = __builtin_fmax(abs(x), abs(y)), scale = large > 0x1p500 ? 0x1p-600 : large < 0x1p-500 ? 0x1p600 : 1;
    return large == infinity ? large : sqrt(fma(x * scale, x * scale, y * scale * (y * scale))) / scale;
}
GPULAB_DEVICE double fmod(double x, double y) {
    if (y == 0 || y != y || !(abs(x) < infinity))
        return noNumber;
    double rest = abs(x);
    while (rest >= abs(y)) {
        const double step = scalb(abs(y), logb(rest) - logb(y));
        rest -= step > rest ? step / 2 : step;
    }
    return withSign(rest, x);
}
GPULAB_DEVICE double remainder(double x, double y) {
    const double twice = fmod(abs(x), 2 * abs(y)), rest = twice >= abs(y) ? twice - abs(y) : twice;
    const bool roundsUp = 2 * rest > abs(y) || (2 * rest == abs(y) && twice >= abs(y));
    return (roundsUp ? rest - abs(y) : rest) * withSign(1, x);
}

/// Of r + quarters * pi/2, for r up to pi/4.
template <class T> GPULAB_DEVICE T sinAfterQuarters(T r, int quarters) {
    constexpr int terms = sizeof(T) == 4 ? 5 : 9;
    const T size = quarters & 1 ? factorialSeries<0, 2, terms + 1>(-r * r)
                                : fma(-r * r * r, factorialSeries<3, 2, terms - 1>(-r * r), r);
    return quarters & 2 ? -size : size;
}
/// Right for angles up to about 10^15.
GPULAB_DEVICE double shiftedSin(double x, int quarters) {
    const double k = rint(x * (2 / pi));
    const double r = fma(k, 1.4973849048591698e-33, fma(k, -6.123233995736766e-17, fma(k, -pi / 2, x)));
    return sinAfterQuarters(abs(x) < 0x1p53 ? r : x - x, (int)(k - 4 * rint(k / 4)) + quarters);
}
GPULAB_DEVICE float shiftedSin(float x, int quarters) {
    if (!(__builtin_fabsf(x) < 1e5f))
        return shiftedSin((double)x, quarters);
    constexpr float high = pi / 2, middle = pi / 2 - high, low = pi / 2 - high - middle + 6.123233995736766e-17;
    const float k = rint(x * float(2 / pi));
    return sinAfterQuarters(fma(k, -low, fma(k, -middle, fma(k, -high, x))), (int)k + quarters);
}
GPULAB_DEVICE double shiftedSinPi(double x, int quarters) {
    const double turn = x - 2 * rint(x / 2), k = rint(2 * turn);
    return sinAfterQuarters((turn - k / 2) * pi, (int)k + quarters);
}
template <class T> GPULAB_DEVICE T sin(T x) { return shiftedSin(x, 0); }
template <class T> GPULAB_DEVICE T cos(T x) { return shiftedSin(x, 1); }
template <class T> GPULAB_DEVICE T tan(T x) { return sin(x) / cos(x); }
GPULAB_DEVICE double sinpi(double x) { return shiftedSinPi(x, 0); }
GPULAB_DEVICE double cospi(double x) { return shiftedSinPi(x, 1); }

GPULAB_DEVICE double atan(double x) {
    const double size = abs(x), start = size > 2.4142 ? pi / 2 : size > 0.4142 ? pi / 4 : 0;
    const double t = size > 2.4142 ? -1 / size : size > 0.4142 ? (size - 1) / (size + 1) : size;
    return withSign(start + fma(-t * t * t, oddSeries<20>(-t * t), t), x);
}
GPULAB_DEVICE double atan2(double y, double x) {
    const double angle = x != x ? x : y == 0 ? 0 : abs(y) == abs(x) ? pi / 4 : atan(abs(y / x));
    return withSign(withSign(1, x) < 0 ? pi - angle : angle, y);
}
GPULAB_DEVICE double asin(double x) { return atan(x / sqrt((1 - x) * (1 + x))); }
GPULAB_DEVICE double acos(double x) { return 2 * atan(sqrt((1 - x) / (1 + x))); }

GPULAB_DEVICE double cosh(double x) { return exp(abs(x) / 2) / 2 * exp(abs(x) / 2) + exp(-abs(x)) / 2; }
GPULAB_DEVICE double sinh(double x) { return withSign(abs(x) > 20 ? cosh(x) : (expm1(abs(x)) - expm1(-abs(x))) / 2, x); }
GPULAB_DEVICE double tanh(double x) {
    const double grown = expm1(2 * abs(clamp(x, 20.0)));
    return withSign(grown / (grown + 2), x);
}
GPULAB_DEVICE float tanh(float x) {
    const float twice = 2 * __builtin_fabsf(clamp(x, 10.0f));
    const float grown = twice < 1 ? twice * factorialSeries<1, 1, 10>(twice) : exp(twice) - 1;
    return __builtin_copysignf(grown / (grown + 2), x);
}
GPULAB_DEVICE double asinh(double x) {
    return withSign(abs(x) > 1e9 ? log(abs(x)) + ln2 : log1p(abs(x) + x * x / (1 + sqrt(1 + x * x))), x);
}
GPULAB_DEVICE double acosh(double x) { return x < 1 ? noNumber : x > 1e9 ? log(x) + ln2 : log1p(x - 1 + sqrt((x - 1) * (x + 1))); }
GPULAB_DEVICE double atanh(double x) { return withSign(log1p(2 * abs(x) / (1 - abs(x))) / 2, x); }

/// erf's series, for x up to 1.
GPULAB_DEVICE double erfNearZero(double x) {
    double sum = 1;
    for (int n = 41; n > 1; n -= 2)
        sum = fma(sum, 2 * x * x / n, 1.0);
    return sum * x * exp(-x * x) * 1.1283791670955126;
}
/// erfc's continued fraction, from 1 on.
GPULAB_DEVICE double erfcFarOut(double x) {
    double below = x;
    for (int n = 12 + 200 / (x * x); n > 0; n--)
        below = x + 0.5 * n / below;
    return expOfProduct(-x, x, 0) / below * 0.56418958354775629;
}
GPULAB_DEVICE double erf(double x) { return abs(x) > 1 ? withSign(1 - erfcFarOut(abs(x)), x) : erfNearZero(x); }
GPULAB_DEVICE double erfc(double x) { return x > 1 ? erfcFarOut(x) : 1 - erf(x); }

/// Raises x to where Stirling's series holds, and gives the product of the steps.
GPULAB_DEVICE double raise(double& x) {
    double steps = 1;
    for (; x < 16; x++)
        steps *= x;
    return steps;
}
GPULAB_DEVICE double stirling(double x) {
    const double r = 1 / (x * x);
    return (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r * (1.0 / 1680 - r * (1.0 / 1188 - r * (691.0 / 360360)))))) / x;
}
GPULAB_DEVICE double tgamma(double x) {
    if (x < 0 && x == rint(x))
        return noNumber;
    double z = x < 0 ? -x : x;
    const double steps = raise(z), half = pow(z, z / 2 - 0.25);
    double gamma = z > 172 ? infinity : half * exp(-z) * half * exp(stirling(z)) * 2.5066282746310002 / steps;
    gamma = x == rint(x) && x > 0 && x < 18 ? rint(gamma) : gamma;
    return x < 0 ? -pi / (x * sinpi(x) * gamma) : gamma;
}
GPULAB_DEVICE double lgamma(double x) {
    const double z = abs(x);
    if (z == infinity || (x <= 0 && x == rint(x)))
        return infinity;
    const double value = z < 16 ? log(tgamma(z)) : (z - 0.5) * (log(z) - 1) + 0.41893853320467274 + stirling(z);
    return x < 0 ? log(pi / abs(x * sinpi(x))) - value : value;
}

} // namespace gpulab_maths
