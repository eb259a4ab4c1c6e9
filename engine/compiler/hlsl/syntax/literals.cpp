#include "compiler/hlsl/syntax/literals.h"

#include <charconv>
#include <limits>

namespace gpulab::hlsl {
namespace {

using Kind = ast::Expression::Kind;

[[noreturn]] void failNumber(const Token& token, std::string_view cause) {
    failKernel(token.where(), fmt::format("'{}' {}", token.text, cause));
}

ast::Expression readReal(const Token& token, std::string_view text, bool hexadecimal) {
    ast::Expression result{.kind = Kind::Real, .where = token.where()};
    if (text.starts_with("1.#inf")) {
        result.real = std::numeric_limits<double>::infinity();
        result.text = text.substr(6);
    } else {
        const char* end = text.data() + text.size();
        const auto [rest, error] =
            std::from_chars(text.data() + (hexadecimal ? 2 : 0), end, result.real,
                            hexadecimal ? std::chars_format::hex : std::chars_format::general);
        if (error == std::errc::result_out_of_range) {
            const bool tiny = text.find('-') != std::string_view::npos || text.starts_with("0.");
            result.real = tiny ? 0 : std::numeric_limits<double>::infinity();
        }
        result.text.assign(rest, end);
    }
    if (!isOneOf(result.text, {"", "f", "h", "l"}))
        failNumber(token, "is not a number; a fraction may end in f, h or l");
    return result;
}

ast::Expression readInteger(const Token& token, std::string_view text, bool hexadecimal) {
    const bool binary = text.starts_with("0b");
    const bool octal = text.size() > 1 && text[0] == '0' && isDigit(text[1]);
    const int base = hexadecimal ? 16 : binary ? 2 : octal ? 8 : 10;
    ast::Expression result{.kind = Kind::Integer, .where = token.where()};
    const char* end = text.data() + text.size();
    const auto [rest, error] =
        std::from_chars(text.data() + (hexadecimal || binary ? 2 : 0), end, result.integer, base);
    const std::string_view suffix(rest, end);
    if (error == std::errc::result_out_of_range)
        failNumber(token, "does not fit in 64 bits");
    if (octal && !suffix.empty() && isDigit(suffix[0]))
        failNumber(token, "starts with 0, which makes it octal, but has an 8 or a 9");
    if (base == 10 && isOneOf(suffix, {"f", "h"}))
        return readReal(token, text, false);
    if (error != std::errc() || !isOneOf(suffix, {"", "u", "l", "ll", "ul", "lu", "ull", "llu"}))
        failNumber(token, "is not a number; an integer may end in u, l or ul");
    for (const char letter : {'u', 'l'})
        if (suffix.find(letter) != std::string_view::npos)
            result.text += letter;
    return result;
}

/// Reads the escape that `rest` starts with, after its backslash.
char readEscape(const Token& token, std::string_view& rest) {
    constexpr std::string_view letters = "abfnrtv\\'\"?";
    constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\'\"?";
    const char first = rest.front();
    if (const std::size_t found = letters.find(first); found != std::string_view::npos) {
        rest.remove_prefix(1);
        return meanings[found];
    }
    const std::string_view digits = first == 'x' ? rest.substr(1) : rest.substr(0, 3);
    unsigned char value = 0;
    const auto [end, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), value, first == 'x' ? 16 : 8);
    if (error == std::errc::result_out_of_range)
        failKernel(token.where(), "this escape stands for a number above 255");
    if (error != std::errc())
        failKernel(token.where(), fmt::format("unknown escape '\\{}'; a backslash itself is written \\\\",
                                              (first & 0x80) != 0 ? '?' : first));
    rest.remove_prefix(end - rest.data());
    return static_cast<char>(value);
}

std::string unquote(const Token& token) {
    std::string text;
    std::string_view rest = token.text.substr(1, token.text.size() - 2);
    while (!rest.empty()) {
        const char c = rest.front();
        rest.remove_prefix(1);
        text += c == '\\' && !rest.empty() ? readEscape(token, rest) : c;
    }
    return text;
}

} // namespace

ast::Expression readLiteral(const Token& token) {
    if (token.kind == Token::Kind::Number) {
        const std::string text = toLower(token.text);
        const bool hexadecimal = text.starts_with("0x");
        const bool real = text.find_first_of(hexadecimal ? "p" : ".e") != std::string::npos;
        return real ? readReal(token, text, hexadecimal) : readInteger(token, text, hexadecimal);
    }
    std::string text = unquote(token);
    if (token.kind == Token::Kind::String)
        return {.kind = Kind::String, .where = token.where(), .text = std::move(text)};
    if (text.size() != 1)
        failKernel(token.where(), "single quotes hold one ASCII character; a string takes double quotes");
    return {.kind = Kind::Character, .where = token.where(), .integer = static_cast<unsigned char>(text[0])};
}

} // namespace gpulab::hlsl
