#include "sim/lower/builtins.h"

#include <fmt/format.h>

namespace gpulab::sim {
namespace {

/// `%-8.3lf`, or OpenCL's `%v4hlf`.
struct Conversion {
    std::string plain; ///< Without the vector and the length.
    std::uint32_t bytes = 4;

    char letter() const { return plain.back(); }
    bool isFloat() const { return contains(std::string_view("aAeEfFgG"), letter()); }
};

/// Takes it off the front of `rest`, which follows the `%`.
Conversion takeConversion(std::string_view& rest) {
    const std::size_t numbers = std::min(rest.find_first_not_of("-+ #0123456789."), rest.size());
    const std::size_t letter = std::min(rest.find_first_not_of("v0123456789hlzjtL", numbers), rest.size());
    const std::string_view whole = rest.substr(0, letter + 1),
                           length = rest.substr(numbers, letter - numbers);
    if (letter == rest.size() || !contains(std::string_view("diouxXaAeEfFgGcsp"), rest[letter]) ||
        numbers > 8 || std::ranges::count(whole, '.') > 1 ||
        whole.substr(0, numbers).find_first_of("-+ #", whole.find_first_of("123456789.")) !=
            std::string_view::npos)
        throw NotSupported(fmt::format("the conversion '%{}' of printf", whole));
    Conversion conversion{
        fmt::format("%{}{}", rest.substr(0, numbers), rest[letter] == 'i' ? 'd' : rest[letter])};
    if (conversion.isFloat() || isOneOf(whole.substr(letter), {"s", "p"}) ||
        (length.find_first_of("lzjt") != std::string_view::npos && !length.ends_with("hl")))
        conversion.bytes = 8;
    else if (length.ends_with('h'))
        conversion.bytes = length.ends_with("hh") ? 1 : 2;
    rest.remove_prefix(letter + 1);
    return conversion;
}

Scalar typeOf(const Conversion& conversion, std::uint32_t bytes) {
    constexpr std::array types{Scalar::U8,  Scalar::I8,  Scalar::U16, Scalar::I16,
                               Scalar::U32, Scalar::I32, Scalar::U64, Scalar::I64};
    if (conversion.isFloat())
        return bytes == 8 ? Scalar::F64 : Scalar::F32;
    return types.at(2 * std::countr_zero(std::min(bytes, conversion.bytes)) + (conversion.letter() == 'd'));
}

class PrintLowerer {
public:
    explicit PrintLowerer(const BuiltinCall& call) : call_(call) {}

    void lower() {
        const Region* literal = call_.regions.onlyTargetOf(call_.arguments.at(0).words);
        if (!literal || literal->text.empty())
            throw NotSupported("a printf whose format is no literal");
        const std::string format = literalOf(call_.regions, call_.arguments[0].words);
        std::string_view rest = format;
        for (std::size_t percent = 0; (percent = rest.find('%')) != std::string_view::npos;) {
            text_ += rest.substr(0, percent);
            rest.remove_prefix(percent + 1);
            if (rest.starts_with('%')) {
                text_ += '%';
                rest.remove_prefix(1);
            } else {
                const Conversion conversion = takeConversion(rest);
                call_.name == "vprintf" ? printFromBuffer(conversion) : printArgument(conversion);
            }
        }
        emit({text_ + std::string(rest)}, {});
    }

private:
    [[noreturn]] static void failTooFew() {
        throw NotSupported("a printf with fewer arguments than conversions");
    }

    /// CUDA packs the arguments into a struct.
    void printFromBuffer(const Conversion& conversion) {
        const std::uint32_t bytes = std::max(conversion.bytes, 4U),
                            offset = (next_ + bytes - 1) / bytes * bytes;
        const Region* buffer = call_.regions.onlyTargetOf(call_.arguments.at(1).words);
        if (!buffer || (next_ = offset + bytes) > buffer->size)
            failTooFew();
        print(conversion, bytes,
              call_.accesses.load({call_.arguments[1].words, bytes},
                                  bytes == 8 ? Pieces{{offset}, {offset + 4}} : Pieces{{offset}}));
    }

    void printArgument(const Conversion& conversion) {
        if (++next_ >= call_.arguments.size())
            failTooFew();
        const Words words = call_.emitter.settled(call_.arguments[next_].words);
        const auto bytes = static_cast<std::uint32_t>(call_.arguments[next_].type->scalar().size);
        for (std::size_t first = 0, step = (bytes + 3) / 4; first < words.size(); first += step) {
            text_ += first > 0 ? "," : "";
            print(conversion, bytes, {&words[first], &words[first] + step});
        }
    }

    void print(const Conversion& conversion, std::uint32_t bytes, const Words& words) {
        PrintPart part{std::exchange(text_, {}), conversion.plain, typeOf(conversion, bytes)};
        if (conversion.letter() == 's') {
            for (const Region* region :
                 words[0].pointee ? call_.regions.targetsOf(*words[0].pointee) : std::vector<Region*>{})
                if (!region->text.empty())
                    part.strings[region->tag] = region->text;
            if (part.strings.empty())
                throw NotSupported("a %s of printf that is no literal");
        }
        emit(std::move(part), words);
    }

    void emit(PrintPart part, const Words& words) {
        call_.emitter.emit({.op = Op::Print,
                            .a = words.empty() ? 0 : words[0].reg,
                            .b = words.size() < 2 ? 0 : words[1].reg,
                            .detail = static_cast<std::uint32_t>(call_.program.prints.size())});
        call_.program.prints.push_back(std::move(part));
    }

    const BuiltinCall& call_;
    std::string text_;
    std::uint32_t next_ = 0; ///< The bytes of the buffer that are used up, or the arguments.
};

} // namespace

std::string literalOf(Regions& regions, const Words& pointer) {
    const Region* region = regions.onlyTargetOf(pointer);
    return region ? region->text.substr(0, region->text.find('\0')) : "";
}

std::optional<Words> lowerPrinting(const BuiltinCall& call) {
    if (call.name != "printf" && call.name != "vprintf")
        return std::nullopt;
    PrintLowerer(call).lower();
    return call.give({call.emitter.integer(0)});
}

} // namespace gpulab::sim
