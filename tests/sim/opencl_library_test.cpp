// The simulator's OpenCL C against the driver's.
#include "virtual_fixture.h"

namespace gpulab::test {
namespace {

class OpenClLibrary : public VirtualFixture {
protected:
    /// Each expression sees random vectors: `a`, `b` and `c` from -2 to 2, and `i`, `j`, `u` and `w` of any
    /// bits.
    void expectSame(const std::string& type, const Names& expressions, double tolerance = 0) {
        std::string body;
        for (int row = 0; const std::string& each : expressions)
            body += fmt::format("out[{} + t] = convert_{}4({});\n", 16 * row++, type, each);
        write("k.cl",
              "kernel void k(global const float4* reals, global const uint4* bits, global " + type +
                  "4* out) {\n"
                  "int t = get_global_id(0); float4 a = reals[t], b = reals[t + 16], c = reals[t + 32];\n"
                  "uint4 u = bits[t] * 2654435761u, w = bits[t + 16] * 2246822519u >> (uint)t; int4 i = "
                  "as_int4(u), j = as_int4(w) - 99;\n" +
                  body + "}");
        expectAgreement(
            fmt::format(
                R"("resources": {{"reals": {{"buffer": "vec4", "count": 48, "fill": "random", "range": [-2, 2]}},
                                                     "bits": {{"buffer": "uvec4", "count": 32, "fill": "random", "range": [0, 1000000]}},
                                                     "out": {{"buffer": "{}", "count": {}}}}},
                                       "passes": [{{"compute": "k.cl", "threads": 16}}])",
                type == "int" ? "ivec4" : "vec4", 16 * expressions.size()),
            {"out"}, tolerance);
    }
};

TEST_F(OpenClLibrary, IntegerFunctionsAgree) {
    expectSame(
        "int",
        split(
            "abs(i);abs_diff(i, j);add_sat(i, j);add_sat(u, w);sub_sat(u, w);sub_sat(i, j);hadd(i, "
            "j);rhadd(u, w);"
            "clamp(i, -5, 1 << 30);clz(w);popcount(u);mul_hi(i, j);mul_hi(u, w);mad_hi(u, w, u);rotate(u, w);"
            "mul24(i >> 9, j >> 9);min(i, j);max(u, 7u << 28);i / (j | 1);i % (j | 1);i < j;select(i, j, "
            "i);bitselect(u, w, u >> 3);"
            "(int4)(any(i), all(i), any(j), all(~j));upsample(convert_short4(i), convert_ushort4(w));"
            "convert_uchar4_sat(j >> 20);convert_char4(i);convert_int4_rte(a * 9);convert_int4_rtn(a * "
            "9);convert_uchar4_sat(a * 200);"
            "shuffle(i, w);shuffle2(i, j, w);i.wzyx + i.hi.xyxy;vload4(1, (global const int*)bits + t);"
            "convert_long4(i) * convert_long4(j) >> 29;as_int4(as_uchar16(u) + (uchar)200);isless(a, "
            "b);signbit(a);isnan(sqrt(a))",
            ';'));
}

TEST_F(OpenClLibrary, FloatFunctionsAgree) {
    expectSame(
        "float",
        split("sin(a);cospi(a);atan2(a, b);exp(a);exp10(a);log(fabs(a));pow(fabs(a) + 1, b);pown(a, "
              "(int4)3);rsqrt(fabs(a) + 1);cbrt(a);"
              "fmod(a, b);remainder(a, b);hypot(a, b);fma(a, b, c);mad(a, b, c);mix(a, b, c);clamp(a, -1.0f, "
              "0.5f);step(a, b);"
              "smoothstep(-1.0f, 1.0f, a);sign(a);degrees(a);floor(a);round(a);rint(a);copysign(a, "
              "b);fdim(a, b);maxmag(a, b);"
              "(float4)(dot(a, b), length(a), distance(a.xy, b.xy), length(a.xyz));cross(a, b);normalize(a);"
              "ldexp(a, 3);fract(a, &c);tanh(a);erf(a);native_divide(a, fabs(b) + 1);a < b ? a : "
              "c;convert_double4(a) / 3",
              ';'),
        1e-4);
}

TEST_F(OpenClLibrary, ImagesAgree) {
    for (const char* mode :
         {"CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR",
          "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST",
          "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR",
          "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST"}) {
        write("k.cl", fmt::format(R"(constant sampler_t how = {};
            kernel void k(read_only image2d_t from, write_only image2d_t to) {{
                int2 at = (int2)(get_global_id(0), get_global_id(1));
                write_imagef(to, at, read_imagef(from, how, convert_float2(at) * 0.71f - 1.13f) + get_image_width(from));
            }})",
                                  mode));
        expectAgreement(R"("resources": {"from": {"texture": "rgba8", "size": [4, 3], "fill": "random"},
                                         "to": {"texture": "rgba32f", "size": [9, 8]}},
                           "passes": [{"compute": "k.cl", "threads": [9, 8]}])",
                        {"to"}, 0.01);
    }
}

} // namespace
} // namespace gpulab::test
