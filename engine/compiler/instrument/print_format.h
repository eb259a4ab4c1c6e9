#pragma once

#include "base/text.h"

#include <array>
#include <cstdint>

/// The format strings of `printf` and `assert`, for GLSL and HLSL alike.
namespace gpulab {

constexpr std::size_t mostPrintArguments = 16;

struct PrintType {
    enum class Base : std::uint32_t { Bool, Int, Uint, Int64, Uint64, Float, Double, Text, Other };
    Base base = Base::Other;
    int components = 1;
    std::string name; ///< As the user's language spells it.
};

constexpr bool has64Bits(PrintType::Base base) {
    return base == PrintType::Base::Int64 || base == PrintType::Base::Uint64 ||
           base == PrintType::Base::Double;
}

/// A scalar or a vector as a kernel recorded it.
struct PrintValue {
    PrintType::Base base = PrintType::Base::Uint;
    int components = 1;
    std::array<std::uint64_t, 4> bits{};
};

/// What is wrong with a call, or "". `arguments` are all of them; `format` is the text of the string that
/// stands in the format's place.
std::string checkPrintCall(bool isAssert, const std::vector<PrintType>& arguments, std::string_view format);

/// As C's `printf`, but a conversion takes a whole vector, and a value's own type decides its width.
std::string formatPrint(std::string_view format, const std::vector<PrintValue>& values);

/// The text of a string literal, given with its quotes, and the reverse.
std::string unquoteLiteral(std::string_view literal);
std::string quoteLiteral(std::string_view text);

} // namespace gpulab
