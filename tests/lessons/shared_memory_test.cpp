// The lessons histogram and matrix-multiply.
#include "lesson_run.h"

#include <gtest/gtest.h>

namespace gpulab::test {
namespace {

TEST(HistogramLesson, EveryRungCountsAndTheSortSorts) {
    LessonRun run("histogram", Version::Solution);
    for (const std::string shape : {"hills", "flat", "spike"})
        for (const std::size_t n : {1, 255, 257, 4096, 4097, 50021}) {
            SCOPED_TRACE(fmt::format("{} values, {}", n, shape));
            run.start({{"n", std::to_string(n)}, {"shape", shape}});
            std::vector<unsigned> values = run.buffer<unsigned>("values");
            ASSERT_EQ(values.size(), n);
            std::vector<unsigned> bins(256);
            for (const unsigned value : values)
                ++bins.at(value);
            for (const char* rung : {"direct_bins", "grouped_bins", "strided_bins"})
                EXPECT_EQ(run.buffer<unsigned>(rung), bins) << rung;
            std::ranges::sort(values);
            EXPECT_EQ(run.buffer<unsigned>("sorted"), values);
            run.start({{"n", std::to_string(n)}, {"shape", shape}, {"rung", "banked"}});
            EXPECT_EQ(run.buffer<unsigned>("banked_bins"), bins);
        }
}

TEST(MatrixMultiply, EveryRungMultipliesAnySize) {
    LessonRun run("matrix-multiply", Version::Solution);
    const int sizes[][3] = {{1, 1, 1}, {16, 16, 16}, {15, 17, 33}, {65, 3, 47}, {2, 129, 5}, {67, 70, 131}};
    for (const auto& [m, n, k] : sizes) {
        Params params{{"m", std::to_string(m)},
                      {"n", std::to_string(n)},
                      {"k", std::to_string(k)},
                      {"inputs", "random"}};
        run.start(params);
        const std::vector<float> a = run.buffer<float>("a");
        const std::vector<float> b = run.buffer<float>("b");
        std::vector<double> product(static_cast<std::size_t>(m) * n);
        for (int i = 0; i < m * n; ++i)
            for (int p = 0; p < k; ++p)
                product[i] += static_cast<double>(a[i / n * k + p]) * b[p * n + i % n];
        ASSERT_NE(product[0], 0);
        for (const std::string rung : {"naive", "tiled", "blocked", "pipelined", "strassen"}) {
            params["rung"] = rung;
            run.start(params);
            const std::vector<float> c =
                run.buffer<float>(isOneOf(rung, {"pipelined", "strassen"}) ? "c_cuda" : "c_" + rung);
            ASSERT_EQ(c.size(), product.size());
            for (std::size_t i = 0; i < c.size(); ++i)
                ASSERT_NEAR(c[i], product[i], 1e-4) << fmt::format("{}[{}] at {}x{}x{}", rung, i, m, n, k);
        }
    }
}

} // namespace
} // namespace gpulab::test
