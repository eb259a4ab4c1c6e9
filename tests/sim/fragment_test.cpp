// Full-screen passes on the virtual GPU, against the driver.
#include "runtime/debug/simulation.h"
#include "virtual_fixture.h"

namespace gpulab::test {
namespace {

class Fragments : public VirtualFixture {
protected:
    /// The target `t` is odd in size, so that some quads and tiles hang over its edge.
    static std::string lessonWith(const std::string& pass = "", const std::string& format = "rgba32f",
                                  const std::string& more = "") {
        return fmt::format(R"("resources": {{"t": {{"texture": "{}", "size": [21, 19], "fill": 0.25}},
            "noise": {{"texture": "rgba32f", "size": [21, 19], "fill": "random"}}{}}},
            "passes": [{{"fragment": "f.frag", "target": "t"{}}}])",
                           format, more, pass);
    }

    void writeMain(const std::string& body, const std::string& declarations = "") const {
        write("f.frag", "in vec2 uv; out vec4 colour; uniform sampler2D noise; " + declarations +
                            " void main() {\n" + body + "\n}");
    }

    SimResult simulate(const SimRequest& asked, const std::string& keys) {
        Simulation simulation(asked, devices());
        runtime.setSimulation(&simulation);
        try {
            run(keys);
        } catch (const SimulationEnded&) {
            // It has its answer.
        }
        runtime.setSimulation(nullptr);
        return simulation.result();
    }
};

TEST_F(Fragments, KnowWhereTheyAre) {
    for (const char* declaration : {"", "layout(origin_upper_left) in vec4 gl_FragCoord;",
                                    "layout(pixel_center_integer) in vec4 gl_FragCoord;"})
        for (const char* viewport : {"", R"(, "viewport": [3, 5, 11, 30])"}) {
            writeMain("colour = vec4(gl_FragCoord.xy + gl_FragCoord.zw, uv) + float(gl_FrontFacing);",
                      declaration);
            expectAgreement(lessonWith(viewport), {"t"}, 1e-4);
        }
}

TEST_F(Fragments, HaveOneSampleAndOneLevel) {
    for (const char* body :
         {"colour = vec4(interpolateAtCentroid(uv), interpolateAtOffset(uv, vec2(0.25, -0.5)));",
          "colour = texelFetch(noise, ivec2(1), int(gl_FragCoord.x) % 2);"}) {
        writeMain(body);
        expectAgreement(lessonWith(), {"t"}, 1e-4);
    }
    // Eight texels to a pixel are level 3.
    writeMain("colour = vec4(textureQueryLod(noise, uv * vec2(8, 2)), gl_SamplePosition);");
    run(lessonWith());
    const Numbers t = numbers("t");
    EXPECT_THAT(Numbers(t.begin(), t.begin() + 4),
                testing::Pointwise(testing::DoubleNear(1e-4), Numbers{0, 3, 0.5, 0.5}));
}

TEST_F(Fragments, TakeDerivativesInQuads) {
    writeMain("float h = gl_FragCoord.x * gl_FragCoord.x * gl_FragCoord.y; colour = vec4(dFdxFine(h), "
              "dFdyFine(h), fwidth(uv * 7.0));");
    run(lessonWith());
    const Numbers texels = numbers("t");
    for (int y = 0; y < 19; ++y)
        for (int x = 0; x < 21; ++x) {
            const double left = (x & ~1) + 0.5;
            const double* texel = &texels[4 * (y * 21 + x)];
            ASSERT_EQ(texel[0], (2 * left + 1) * (y + 0.5));
            ASSERT_EQ(texel[1], (x + 0.5) * (x + 0.5));
            ASSERT_NEAR(texel[2], 7.0 / 21, 1e-5);
            ASSERT_NEAR(texel[3], 7.0 / 19, 1e-5);
        }
}

TEST_F(Fragments, HelpersAndDiscardedPixelsWriteNothing) {
    writeMain("float slope = dFdx(uv.x); if (gl_FragCoord.y < 2.0) discard; atomicAdd(v, 1u); colour = "
              "vec4(slope);",
              "buffer B { uint v; };");
    expectAgreement(lessonWith("", "rgba32f", R"(, "v": {"buffer": "uint", "count": 1})"), {"t", "v"}, 1e-5);
    EXPECT_EQ(numbers("v"), Numbers{21 * 17});
}

TEST_F(Fragments, Blend) {
    writeMain("colour = 1.5 * texture(noise, uv) - 0.25;");
    for (const char* blend : {"alpha", "add", "min", "max"})
        for (const auto& [format, tolerance] : {std::pair{"rgba32f", 0.01}, {"rgba8", 0.012}, {"r16f", 0.01}})
            expectAgreement(lessonWith(fmt::format(R"(, "blend": "{}")", blend), format), {"t"}, tolerance);
}

TEST_F(Fragments, WriteSeveralTargets) {
    write("f.frag", "layout(location = 1) out ivec2 place; layout(location = 0) out float one;\n"
                    "void main() { place = -ivec2(gl_FragCoord); one = 1.0; }");
    expectAgreement(
        R"("resources": {"a": {"texture": "r8", "size": [5, 3]}, "b": {"texture": "rg16i", "size": [5, 3]}},
        "passes": [{"fragment": "f.frag", "target": ["a", "b"]}])",
        {"a", "b"});
}

TEST_F(Fragments, OfShadertoySeeYUpward) {
    write("f.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(p / iResolution.xy, dFdy(p.y), "
                    "texture(iChannel0, p / iResolution.xy).x); }");
    expectAgreement(lessonWith(R"(, "bind": {"iChannel0": "noise"})"), {"t"}, 0.01);
}

TEST_F(Fragments, AreSanitizedByPixel) {
    request.whyVirtual = "";
    writeMain("float slope = dFdx(texelFetch(noise, ivec2(gl_FragCoord), 0).x);\n"
              "colour = slope + texelFetch(noise, ivec2(gl_FragCoord) + ivec2(0, 1), 0);");
    const sim::SanitizerReport report = simulate({}, lessonWith()).report;
    ASSERT_EQ(report.findings.size(), 1U) << "a helper past the edge is no fault";
    EXPECT_EQ(report.findings[0].where().line, 3);
    EXPECT_THAT(report.findings[0].message, HasSubstr("pixel (0, 18) reads noise[0, 19]"));
    EXPECT_TRUE(report.complete());
}

TEST_F(Fragments, AreSteppedThroughFromTheirPixel) {
    request.whyVirtual = "";
    writeMain("float x = gl_FragCoord.x;\nif (x > 17.0)\n    x = -x;\ncolour = vec4(x);");
    const SimResult found = simulate(
        {.goal = SimRequest::Goal::FindWriter, .probe = {"t"}, .element = 17 * 21 + 18}, lessonWith());
    ASSERT_TRUE(found.writer) << found.note;
    const sim::ThreadId& pixel = found.writer->act.by;
    EXPECT_EQ(toString(pixel), "pixel (18, 17)");
    const SimResult stepped = simulate({.goal = SimRequest::Goal::Inspect,
                                        .dispatch = found.dispatch.id,
                                        .groupIndex = pixel.groupIndex,
                                        .lane = pixel.lane},
                                       lessonWith());
    ASSERT_TRUE(stepped.inspection) << stepped.note;
    const sim::Trace& trace = stepped.inspection->trace;
    std::vector<int> lines;
    lines.reserve(trace.steps.size());
    for (const sim::Trace::Step& step : trace.steps)
        lines.push_back(trace.stacks[step.stack].back().where.line);
    EXPECT_THAT(lines, testing::IsSupersetOf({2, 3, 4, 5}));
}

} // namespace
} // namespace gpulab::test
