#pragma once

#include "fixture/runtime_fixture.h"

#include <array>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>

namespace gpulab::test {

constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

/// A scalar and its HLSL type, so that a comparison checks both.
struct Typed {
    static constexpr std::array types{"bool", "int", "uint", "int64_t", "uint64_t", "float", "double"};
    std::size_t type = 0;
    long double value = 0;

    Typed(bool number) : value(number) {}
    Typed(std::int32_t number) : type(1), value(number) {}
    Typed(std::uint32_t number) : type(2), value(number) {}
    Typed(std::int64_t number) : type(3), value(number) {}
    Typed(std::uint64_t number) : type(4), value(number) {}
    Typed(float number) : type(5), value(number) {}
    Typed(double number) : type(6), value(number) {}
};

/// An HLSL expression over `a`, `b` and `c`, and what it should give. No value means that HLSL leaves it
/// open.
template <class T>
struct ComponentCase {
    std::string expression;
    std::function<std::optional<Typed>(T, T, T)> reference;
};
#define GIVES(...)                                                                                           \
    []([[maybe_unused]] auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto c) -> std::optional<Typed> {  \
        return __VA_ARGS__;                                                                                  \
    }
#define GIVES_IF(condition, ...) GIVES((condition) ? std::optional<Typed>(__VA_ARGS__) : std::nullopt)

/// Runs many expressions in one kernel. Their inputs come from a buffer, so no compiler can fold them.
class IntrinsicsFixture : public RuntimeFixture {
protected:
    /// Tries each case as a scalar, a vector and a matrix, on every pair of the values. In an expression,
    /// `#` stands for the size, as in `(int#)a`. `out1` and `out2` are variables like `a`.
    template <class T>
    void expectByComponent(const std::vector<T>& values, const std::vector<ComponentCase<T>>& cases,
                           double tolerance = 0) {
        Names expressions;
        for (const auto& entry : cases)
            expressions.push_back(entry.expression);
        std::vector<Row> rows;
        const std::size_t count = values.size();
        for (std::size_t i = 0; i < count * count || i % 4 != 0; ++i) {
            const std::array<T, 3> in{values[i % count], values[i / count % count],
                                      values[(i * 2 + i / count * 3 + 1) % count]};
            Row& row = rows.emplace_back();
            for (const T number : in) {
                std::string slot(8, '\0');
                std::memcpy(slot.data(), &number, sizeof number);
                row.bytes += slot;
                row.text += fmt::format(" {}", number);
            }
            for (const auto& entry : cases)
                row.expected.push_back(entry.reference(in[0], in[1], in[2]));
        }
        expectRows(Typed::types.at(Typed(T{}).type), expressions, rows, tolerance);
    }

    struct Whole {
        std::string type; ///< Exactly the expression's.
        std::string expression;
        Numbers expected; ///< Row by row.
    };
    /// Runs `setUp`, in which `n(x)` is the float x as the compiler cannot know it, and then the expressions.
    void expectWholes(const std::string& setUp, const std::vector<Whole>& cases, double tolerance = 0);

    /// The error for a kernel whose line 2 is `statements`.
    std::string errorFor(const std::string& declarations, const std::string& statements);

private:
    struct Row {
        std::string bytes;
        std::string text;
        std::vector<std::optional<Typed>> expected;
    };
    void expectRows(const std::string& type, const Names& expressions, const std::vector<Row>& rows,
                    double tolerance);
    std::vector<Typed> runKernel(const std::string& code, const std::string& input, std::size_t threads,
                                 std::size_t results);
};

} // namespace gpulab::test
