#include "intrinsics_fixture.h"

#include <bit>

namespace gpulab::test {
namespace {

constexpr const char* prelude = R"(
ByteAddressBuffer inputs;
RWStructuredBuffer<uint4> results;
uint4 typed(bool x) { return uint4(0, x, 0, 0); }
uint4 typed(int x) { return uint4(1, x, 0, 0); }
uint4 typed(uint x) { return uint4(2, x, 0, 0); }
uint4 typed(int64_t x) { return uint4(3, (uint)x, (uint)(x >> 32), 0); }
uint4 typed(uint64_t x) { return uint4(4, (uint)x, (uint)(x >> 32), 0); }
uint4 typed(float x) { return uint4(5, asuint(x), 0, 0); }
uint4 typed(double x) { uint low, high; asuint(x, low, high); return uint4(6, low, high, 0); }
)";

Typed decode(const double* words) {
    const auto low = static_cast<std::uint32_t>(words[1]);
    const std::uint64_t bits = low | static_cast<std::uint64_t>(words[2]) << 32;
    const std::array<Typed, 7> readings{low != 0,
                                        static_cast<std::int32_t>(low),
                                        low,
                                        static_cast<std::int64_t>(bits),
                                        bits,
                                        std::bit_cast<float>(low),
                                        std::bit_cast<double>(bits)};
    return readings.at(static_cast<std::size_t>(words[0]));
}

bool isClose(long double actual, long double expected, double tolerance) {
    if (!std::isfinite(expected))
        return std::isnan(expected) ? std::isnan(actual) : actual == expected;
    return std::abs(actual - expected) <= tolerance * std::max(1.0L, std::abs(expected));
}

std::string describe(const Typed& number) {
    return fmt::format("{} {}", Typed::types.at(number.type), number.value);
}

} // namespace

std::vector<Typed> IntrinsicsFixture::runKernel(const std::string& code, const std::string& input,
                                                std::size_t threads, std::size_t results) {
    write("inputs.bin", input);
    write("kernel.hlsl", prelude + code);
    run(fmt::format(R"("resources": {{"inputs": {{"buffer": "uint", "file": "inputs.bin"}},
                                      "results": {{"buffer": "uvec4", "count": {}}}}},
                       "passes": [{{"compute": "kernel.hlsl", "threads": [{}]}}])",
                    results, threads));
    const Numbers words = numbers("results");
    std::vector<Typed> values;
    for (std::size_t i = 0; i < words.size(); i += 4)
        values.push_back(decode(&words[i]));
    return values;
}

void IntrinsicsFixture::expectRows(const std::string& type, const Names& expressions,
                                   const std::vector<Row>& rows, double tolerance) {
    // Four neighbouring threads build the same vector and matrix, and each reports one component.
    constexpr std::array<std::array<const char*, 3>, 3> sizes{
        {{"", "one", ""}, {"4", "four", "[i % 4]"}, {"2x2", "four", "._m00_m01_m10_m11[i % 4]"}}};
    std::string code = replaceAll(R"(
        T one(uint i, uint k) { return inputs.Load<T>(i * 24 + k * 8); }
        T4 four(uint i, uint k) { i &= ~3; return T4(one(i, k), one(i + 1, k), one(i + 2, k), one(i + 3, k)); }
        [numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    )",
                                  "T4", type + "4");
    code = replaceAll(replaceAll(code, "T one", type + " one"), "<T>", "<" + type + ">");
    const std::size_t perRow = sizes.size() * expressions.size();
    std::size_t slot = 0;
    for (const auto& [size, loader, pick] : sizes) {
        code += fmt::format("{{ {0}{1} a = {0}{1}({2}(i, 0)), b = {0}{1}({2}(i, 1)), c = {0}{1}({2}(i, 2)), "
                            "out1, out2;\n",
                            type, size, loader);
        for (const std::string& expression : expressions)
            code += fmt::format("results[i * {} + {}] = typed(({}){});\n", perRow, slot++,
                                replaceAll(expression, "#", size), pick);
        code += "}\n";
    }
    std::string input;
    for (const Row& row : rows)
        input += row.bytes;
    const std::vector<Typed> results = runKernel(code + "}", input, rows.size(), rows.size() * perRow);

    for (slot = 0; slot < perRow; ++slot)
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const std::optional<Typed>& expected = rows[i].expected[slot % expressions.size()];
            const Typed& actual = results.at(i * perRow + slot);
            if (!expected ||
                (actual.type == expected->type && isClose(actual.value, expected->value, tolerance)))
                continue;
            ADD_FAILURE() << fmt::format(
                "{} on {}{}{} gave {}, not {}", expressions[slot % expressions.size()], type,
                sizes.at(slot / expressions.size())[0], rows[i].text, describe(actual), describe(*expected));
            break;
        }
}

void IntrinsicsFixture::expectWholes(const std::string& setUp, const std::vector<Whole>& cases,
                                     double tolerance) {
    // Deduction fails unless both arguments have one type.
    std::string code = "template <typename T> T sameType(T value, T model) { return value; }\n"
                       "float n(float x) { return x + inputs.Load<float>(0); }\n"
                       "[numthreads(1, 1, 1)] void main() {\n" +
                       setUp + "\n";
    std::size_t slot = 0;
    for (const Whole& entry : cases) {
        code += fmt::format("{{ double flat[{0}] = {{sameType({1}, ({2})0)}};", entry.expected.size(),
                            entry.expression, entry.type);
        for (std::size_t i = 0; i < entry.expected.size(); ++i)
            code += fmt::format(" results[{}] = typed(flat[{}]);", slot++, i);
        code += " }\n";
    }
    const std::vector<Typed> results = runKernel(code + "}", std::string(4, '\0'), 1, slot);
    slot = 0;
    for (const Whole& entry : cases)
        for (const double expected : entry.expected) {
            const long double actual = results.at(slot++).value;
            EXPECT_TRUE(isClose(actual, expected, tolerance))
                << entry.expression << " gave " << actual << ", not " << expected;
        }
}

std::string IntrinsicsFixture::errorFor(const std::string& declarations, const std::string& statements) {
    write("kernel.hlsl", declarations + " [numthreads(1, 1, 1)] void main() {\n" + statements + "\n}");
    return refusal(R"("resources": {}, "passes": [{"compute": "kernel.hlsl", "threads": [1]}])");
}

} // namespace gpulab::test
