// The sanitizer and the virtual GPU agree with the driver on every shipped solution, and find no fault in
// any.
#include "base/files.h"
#include "lesson/catalog.h"
#include "lesson_run.h"
#include "runtime/check/compare.h"
#include "runtime/debug/simulation.h"

#include <gtest/gtest.h>

namespace gpulab::test {
namespace {

struct SimulatedCase {
    std::string lesson;
    Params params;
    std::optional<std::array<int, 2>> render;
    int frames = 1;
    std::string photo; ///< A texture that gets a small random picture.
    Names unordered;   ///< Resources whose order atomics decide.
    /// Resources with integers from rounded floats, which a GPU's fused arithmetic may tip the other way.
    Names rounded;
};

std::vector<SimulatedCase> simulatedCases() {
    std::vector<SimulatedCase> cases{
        {.lesson = "first-kernel", .params = {{"n", "1002"}, {"width", "37"}, {"height", "19"}}},
        {.lesson = "edge-filter", .photo = "source"},
        {.lesson = "edge-filter", .params = {{"rung", "block"}}, .photo = "source"},
        {.lesson = "smoke", .params = {{"side", "11"}, {"warmUp", "3"}}, .render = {{13, 9}}},
        {.lesson = "game-of-life", .params = {{"pace", "60"}}, .render = {{37, 19}}, .frames = 3},
        {.lesson = "game-of-life", .params = {{"pace", "60"}, {"wrap", "false"}}, .render = {{21, 43}}},
        {.lesson = "reduction", .params = {{"n", "20011"}}},
        {.lesson = "reduction", .params = {{"n", "1003"}, {"type", "int"}, {"op", "min"}}},
        {.lesson = "reduction", .params = {{"n", "1003"}, {"type", "float"}}},
        {.lesson = "reduction", .params = {{"n", "20011"}, {"rung", "strided"}, {"groups", "5"}}},
        {.lesson = "reduction", .params = {{"n", "70001"}, {"rung", "opencl"}}},
        {.lesson = "reduction", .params = {{"n", "70001"}, {"rung", "opencl"}, {"op", "min"}}},
        {.lesson = "prefix-sum", .params = {{"n", "20001"}, {"rung", "opencl"}}},
        {.lesson = "edge-filter", .params = {{"rung", "opencl"}}, .photo = "source"},
        {.lesson = "histogram", .params = {{"n", "5003"}}},
        {.lesson = "prefix-sum", .params = {{"n", "1003"}}},
        {.lesson = "prefix-sum", .params = {{"n", "40009"}, {"rung", "tuned"}, {"groups", "3"}}},
        {.lesson = "matrix-multiply",
         .params = {{"m", "37"}, {"n", "67"}, {"k", "45"}, {"inputs", "random"}}},
        {.lesson = "tile-list", .frames = 2, .photo = "photo"},
        {.lesson = "tile-list", .params = {{"mode", "converge"}}, .photo = "photo"},
        {.lesson = "tile-list",
         .params = {{"mode", "list"}, {"n", "8195"}, {"join", "or"}, {"mark", "true"}},
         .photo = "photo"},
        {.lesson = "transpose", .params = {{"width", "67"}, {"height", "41"}}},
        {.lesson = "transpose", .params = {{"width", "67"}, {"height", "41"}, {"rung", "wide"}}},
        {.lesson = "n-body", .params = {{"n", "301"}, {"draws", "false"}}, .frames = 2},
        {.lesson = "radix-sort", .params = {{"n", "601"}}},
        {.lesson = "histogram", .params = {{"n", "40003"}, {"rung", "banked"}}},
        {.lesson = "prefix-sum", .params = {{"n", "70001"}, {"rung", "fallback"}}},
        {.lesson = "matrix-multiply",
         .params = {{"m", "37"}, {"n", "67"}, {"k", "45"}, {"rung", "strassen"}}},
        {.lesson = "edge-filter", .params = {{"rung", "shuffle"}}, .photo = "source"},
        {.lesson = "hello-gpgpu"},
        {.lesson = "reduction-classic"},
        {.lesson = "geometry-layers"},
        {.lesson = "tile-list-opencl", .photo = "photo"},
        {.lesson = "cuda-first"},
        {.lesson = "cuda-reduction", .params = {{"n", "5003"}}},
        {.lesson = "graph-records"},
        {.lesson = "graph-rectangles", .params = {{"gap", "3"}}},
        {.lesson = "graph-classify",
         .params = {{"compare", "true"}},
         .render = {{75, 43}},
         .unordered = {"lists"},
         .rounded = {"heights", "lists"}},
        {.lesson = "graph-recursion"},
        {.lesson = "graph-sync", .params = {{"dots", "203"}}},
        {.lesson = "geometry-amplify", .params = {{"n", "301"}, {"paint", "false"}}}};
    for (const char* suspect : {"pairs", "average", "change", "wettest", "spells", "total"})
        cases.push_back({.lesson = "bug-hunt", .params = {{"suspect", suspect}}});
    return cases;
}

/// Runs the solution and gives its last frame, with or without the simulator.
LessonInfo playSolution(LessonRun& run, const SimulatedCase& input, Simulation* simulation) {
    if (!input.photo.empty()) {
        Picture photo{37, 35};
        std::mt19937 random(7);
        for (int i = 0; i < 4 * photo.width * photo.height; ++i)
            photo.numbers.push_back(0.4 + 0.2 * static_cast<double>(random() % 256) / 255);
        run.setPicture(input.photo, photo, Scalar::Unorm8);
    }
    run.request.render = input.render;
    run.runtime.setSimulation(simulation);
    const LessonInfo info = run.start(input.params);
    for (int frame = 1; frame < input.frames; ++frame)
        run.runtime.advance({.frame = frame, .time = frame / framesPerSecond});
    return info;
}

/// Integers must be equal. A colour may be one step off, and a float in its last digits.
CompareSpec marginsFor(const Data& data) {
    const auto holds = [&](Scalar scalar) {
        return std::ranges::any_of(fieldsOf(data.shape.element),
                                   [&](const Field& field) { return field.scalar == scalar; });
    };
    if (holds(Scalar::Unorm8))
        return {.tolerance = 0.004};
    return holds(Scalar::F32) ? CompareSpec{.tolerance = 1e-4, .relative = 1e-4} : CompareSpec{};
}

class SimulatedSolutions : public testing::TestWithParam<std::size_t> {};

TEST_P(SimulatedSolutions, EqualTheDriversAndHaveNoFindings) {
    const SimulatedCase input = simulatedCases()[GetParam()];
    LessonRun driven(input.lesson, Version::Solution);
    const LessonInfo info = playSolution(driven, input, nullptr);

    Simulation simulation({}, sharedDevice());
    LessonRun simulated(input.lesson, Version::Solution);
    playSolution(simulated, input, &simulation);

    const sim::SanitizerReport& report = simulation.result().report;
    for (const sim::Finding& finding : report.findings)
        ADD_FAILURE() << finding.where().file << ":" << finding.where().line << ": " << finding.message;
    // Otherwise the driver has run it, and would be compared with itself. OpenCL is held to its findings
    // alone.
    EXPECT_FALSE(report.coverage.empty());
    for (const sim::Coverage& pass : report.coverage)
        EXPECT_TRUE(pass.state == sim::Coverage::State::Complete ||
                    isOneOf(extensionOf(pass.where.file), {".cl", ".vert", ".geom"}) ||
                    pass.reason.starts_with("draws with a vertex stage"))
            << pass.pass << ": " << toString(pass);

    LessonRun onVirtualGpu(input.lesson, Version::Solution);
    onVirtualGpu.request.whyVirtual = "the test asks for it";
    playSolution(onVirtualGpu, input, nullptr);

    for (const ResourceInfo& resource : info.resources) {
        const std::shared_ptr<const Data> expected = driven.runtime.read({resource.name});
        CompareSpec rules = marginsFor(*expected);
        if (resource.typeName.ends_with("16f")) // OpenGL lets a store round either way.
            rules.relative = 0x1p-10;
        rules.unordered = contains(input.unordered, resource.name);
        if (contains(input.rounded, resource.name) && !sharedDevice().info().software)
            rules.tolerance = 1;
        for (LessonRun* run : {&simulated, &onVirtualGpu})
            if (const std::optional<Mismatch> mismatch =
                    compareData(*run->runtime.read({resource.name}), *expected, rules, resource.isTexture))
                ADD_FAILURE() << (run == &simulated ? "sanitized " : "virtual ") << resource.name << ": "
                              << mismatch->message;
    }
}

INSTANTIATE_TEST_SUITE_P(, SimulatedSolutions, testing::Range<std::size_t>(0, simulatedCases().size()),
                         [](const auto& each) {
                             return replaceAll(simulatedCases()[each.param].lesson, "-", "_") + "_" +
                                    std::to_string(each.param);
                         });

TEST(SimulatedLessons, AreAllThatShip) {
    const std::vector<SimulatedCase> cases = simulatedCases();
    for (const CatalogEntry& entry : shippedLessons())
        EXPECT_GT(std::ranges::count(cases, entry.name, &SimulatedCase::lesson), 0) << entry.name;
}

} // namespace
} // namespace gpulab::test
