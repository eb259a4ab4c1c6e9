#include "compiler/instrument/print_format.h"

#include <bit>
#include <charconv>
#include <cstdio>

namespace gpulab {
namespace {

using PrintBase = PrintType::Base;

/// Widths and precisions have at most this many digits, which bounds a line.
constexpr std::size_t mostWidthDigits = 2;

struct Conversion {
    std::string_view written; ///< From the `%` to the letter.
    std::string_view style;   ///< The `%`, flags, width and precision.
    int components = 0;       ///< Only if it has a `v`.
    char letter = 0;
    bool tooWide = false;

    bool isInteger() const { return contains(std::string_view("diuoxX"), letter); }
    bool isReal() const { return contains(std::string_view("fFeEgGaA"), letter); }
};

Conversion conversionAt(std::string_view format, std::size_t start) {
    Conversion conversion;
    std::size_t at = start + 1;
    const auto skip = [&](std::string_view characters) {
        const std::size_t from = at;
        at = std::min(format.find_first_not_of(characters, at), format.size());
        return at - from;
    };
    skip("-+ #0");
    conversion.tooWide = skip("0123456789") > mostWidthDigits;
    if (format.substr(at).starts_with('.')) {
        ++at;
        conversion.tooWide |= skip("0123456789") > mostWidthDigits;
    }
    conversion.style = format.substr(start, at - start);
    if (at + 1 < format.size() && format[at] == 'v' && format[at + 1] >= '2' && format[at + 1] <= '4') {
        conversion.components = format[at + 1] - '0';
        at += 2;
    }
    skip("hl");
    conversion.letter = at < format.size() ? format[at] : '\0';
    conversion.written = format.substr(start, at + 1 - start);
    return conversion;
}

std::string misfit(const Conversion& conversion, const PrintType& type, std::size_t number) {
    const std::string value = fmt::format("value {} is '{}'", number, type.name);
    if (type.base >= PrintBase::Text)
        return fmt::format("only scalars and vectors can be printed, but {}", value);
    const bool real = type.base >= PrintBase::Float;
    if (real != conversion.isReal())
        return fmt::format("'{}' prints {}, but {}; use {}", conversion.written,
                           real ? "integers" : "floating-point numbers", value,
                           real ? "%f or %g" : "%d, %u or %x");
    if (conversion.components != 0 && conversion.components != type.components)
        return fmt::format("'{}' prints {} components, but {}", conversion.written, conversion.components,
                           value);
    return "";
}

std::string checkFormat(std::string_view format, const std::vector<PrintType>& values) {
    std::vector<Conversion> conversions;
    for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%', at)) {
        const Conversion conversion = conversionAt(format, at);
        at += conversion.written.size();
        if (conversion.written == "%%")
            continue;
        if (!conversion.isInteger() && !conversion.isReal())
            return fmt::format("the format has {}, which is none of %d %i %u %x %o %f %e %g %a and %%",
                               quoteLiteral(conversion.written));
        if (conversion.tooWide)
            return fmt::format("in '{}', a width or a precision can be at most 99", conversion.written);
        conversions.push_back(conversion);
    }
    if (conversions.size() != values.size())
        return fmt::format("the format takes {} value{}, but the call gives {}", conversions.size(),
                           conversions.size() == 1 ? "" : "s", values.size());
    if (values.size() > mostPrintArguments)
        return fmt::format("one call can print at most {} values", mostPrintArguments);
    for (std::size_t i = 0; i < values.size(); ++i)
        if (std::string problem = misfit(conversions[i], values[i], i + 1); !problem.empty())
            return problem;
    return "";
}

std::string formatScalar(const Conversion& conversion, PrintBase base, std::uint64_t bits) {
    std::array<char, 512> text{}; // The largest double with 99 decimals fits.
    const auto print = [&](const char* length, auto value) {
        const std::string format = fmt::format("{}{}{}", conversion.style, length, conversion.letter);
        std::snprintf(text.data(), text.size(), format.c_str(), value);
    };
    const auto low = static_cast<std::uint32_t>(bits);
    if (conversion.isReal())
        print("", base == PrintBase::Double ? std::bit_cast<double>(bits) : std::bit_cast<float>(low));
    else if (base == PrintBase::Int64 || base == PrintBase::Uint64)
        print("ll", static_cast<unsigned long long>(bits));
    else
        print("", low);
    return text.data();
}

} // namespace

std::string checkPrintCall(bool isAssert, const std::vector<PrintType>& arguments, std::string_view format) {
    if (isAssert && arguments.empty())
        return "assert needs a condition";
    if (isAssert && (arguments[0].base >= PrintBase::Text || arguments[0].components > 1))
        return fmt::format("assert needs one truth value, not '{}'{}", arguments[0].name,
                           arguments[0].base < PrintBase::Text ? "; use all() or any()" : "");
    if (isAssert && arguments.size() == 1)
        return "";
    const auto first = arguments.begin() + (isAssert ? 1 : 0);
    if (first == arguments.end() || first->base != PrintBase::Text)
        return isAssert ? "after its condition, assert takes a format in quotes"
                        : "printf starts with a format in quotes, as in printf(\"%d\", n)";
    return checkFormat(format, {first + 1, arguments.end()});
}

std::string formatPrint(std::string_view format, const std::vector<PrintValue>& values) {
    std::string text;
    auto value = values.begin();
    for (std::size_t at = 0; at < format.size();) {
        if (format[at] != '%') {
            text += format[at++];
            continue;
        }
        const Conversion conversion = conversionAt(format, at);
        at += conversion.written.size();
        if (value == values.end() || (!conversion.isInteger() && !conversion.isReal())) {
            text += conversion.written == "%%" ? "%" : conversion.written;
            continue;
        }
        for (int i = 0; i < value->components; ++i)
            text.append(i > 0 ? ", " : "").append(formatScalar(conversion, value->base, value->bits[i]));
        ++value;
    }
    return text;
}

std::string unquoteLiteral(std::string_view literal) {
    std::string text;
    for (std::size_t at = 1; at < literal.size() && literal[at] != '"';) {
        if (literal[at] != '\\' || at + 1 == literal.size()) {
            text += literal[at++];
            continue;
        }
        const bool hex = literal[at + 1] == 'x';
        const std::string_view digits = literal.substr(at + (hex ? 2 : 1), hex ? 2 : 3);
        unsigned code = 0;
        const char* end =
            std::from_chars(digits.data(), digits.data() + digits.size(), code, hex ? 16 : 8).ptr;
        if (end != digits.data()) {
            text += static_cast<char>(code);
            at = static_cast<std::size_t>(end - literal.data());
            continue;
        }
        const char letter = literal[at + 1];
        if (const std::size_t known = std::string_view("abfnrtv").find(letter);
            known != std::string_view::npos)
            text += "\a\b\f\n\r\t\v"[known];
        else if (letter != '\n')
            text += letter;
        at += 2;
    }
    return text;
}

std::string quoteLiteral(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text)
        if (c == '\n')
            literal += "\\n";
        else if (c == '"' || c == '\\')
            literal.append(1, '\\').append(1, c);
        else if (const auto code = static_cast<unsigned char>(c); code < ' ')
            literal += fmt::format("\\{:03o}", code);
        else
            literal += c;
    return literal + '"';
}

} // namespace gpulab
