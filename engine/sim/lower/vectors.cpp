// The built-in functions that take a vector or a run of memory as a whole.
#include "sim/lower/builtins.h"

#include <bit>

namespace gpulab::sim {
namespace {

/// The number in `vload_half4`, or 1.
std::uint32_t lengthIn(const std::string& name) {
    const std::size_t digit = name.find_first_of("123456789");
    return digit == std::string::npos ? 1 : name[digit] == '1' ? 16 : name[digit] - '0';
}

Words loadOrStoreVector(const BuiltinCall& call) {
    WordEmitter& emitter = call.emitter;
    const bool stores = call.name.starts_with("vstore"),
               ofHalves = call.name.find("_half") != std::string::npos;
    if (call.name.ends_with("_rtz") || call.name.ends_with("_rtp") || call.name.ends_with("_rtn"))
        throw NotSupported(call.name);
    static const ir::Type half{ir::Type::Kind::Integer, 16, 2, 2};
    const ir::Type& scalar = ofHalves ? half : (stores ? *call.arguments[0].type : call.result).scalar();
    const ir::Type stored{
        .kind = ir::Type::Kind::Vector, .length = lengthIn(call.name), .members = {&scalar}};
    const Words& index = call.arguments.at(stores).words;
    const std::uint64_t step =
        scalar.size *
        (call.name.find("a_half") != std::string::npos ? std::bit_ceil(stored.length) : stored.length);
    const Target target{
        advanced(call.arguments.back().words, 0, Pointee::Term{index[0].reg, index.at(1).reg, step}),
        static_cast<std::uint32_t>(scalar.size)};
    Words words = stores ? call.arguments[0].words : call.accesses.load(target, piecesOf(stored));
    if (ofHalves) {
        const Numbers values = stores ? call.numbers(0) : emitter.numbers(words, stored);
        words.clear();
        for (const Number& value : values)
            words.push_back({(stores ? apply(Math::ToHalf, value.to(Scalar::F32))
                                     : apply(Math::FromHalf, value.as(Scalar::F32)))
                                 .reg});
    }
    if (!stores)
        return words;
    call.accesses.store(target, piecesOf(stored), words);
    return {};
}

std::optional<Numbers> geometric(const BuiltinCall& call) {
    const std::string name = replaceAll(call.name, "fast_", "");
    if (!isOneOf(name, {"dot", "cross", "length", "distance", "normalize"}) ||
        call.result.scalar().kind != ir::Type::Kind::Float)
        return std::nullopt;
    Numbers a = call.numbers(0);
    const Numbers b = call.numbers(call.arguments.size() - 1);
    call.emitter.operationName = name == "normalize" ? "normalize" : "dot";
    if (name == "dot")
        return Numbers{dot(a, b)};
    if (name == "cross") {
        Numbers product(a.size(), a[0].like(0));
        for (std::size_t i = 0; i < 3; ++i)
            product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
        return product;
    }
    for (std::size_t i = 0; i < a.size() && name == "distance"; ++i)
        a[i] = a[i] - b[i];
    const Number length = apply(Math::Sqrt, dot(a, a));
    if (name != "normalize")
        return Numbers{length};
    const Number divisor = select(equal(length, length.like(0)), length.like(1), length);
    for (Number& each : a)
        each = each / divisor;
    return a;
}

Numbers pickedByMask(const BuiltinCall& call) {
    Numbers from = call.numbers(0), result;
    if (call.arguments.size() == 3)
        std::ranges::copy(call.numbers(1), std::back_inserter(from));
    for (const Number& mask : call.numbers(call.arguments.size() - 1)) {
        const Number index =
            mask.as(Scalar::U32) & call.emitter.integer(static_cast<std::uint32_t>(from.size()) - 1);
        Number& picked = result.emplace_back(from[0]);
        for (std::uint32_t i = 1; i < from.size(); ++i)
            picked = select(equal(index, call.emitter.integer(i)), from[i], picked);
    }
    return result;
}

} // namespace

std::optional<Words> lowerVectorFunction(const BuiltinCall& call) {
    const std::string& name = call.name;
    const auto target = [&](std::size_t argument) {
        return Target{call.arguments[argument].words, std::max(call.alignments[argument], 1U)};
    };
    if (name == "memcpy" || name == "memset") {
        name == "memcpy"
            ? call.accesses.copy(target(0), target(1), call.arguments.at(2).words[0])
            : call.accesses.fill(target(0), call.arguments.at(1).words[0], call.arguments.at(2).words[0]);
        return Words{};
    }
    if (name.starts_with("vload") || name.starts_with("vstore"))
        return loadOrStoreVector(call);
    if (name == "any" || name == "all") {
        const Numbers parts = call.numbers(0);
        Number all = parts[0];
        for (const Number& part : std::span(parts).subspan(1))
            all = name == "any" ? all | part : all & part;
        return call.give({less(all, all.like(0))});
    }
    if ((name == "shuffle" || name == "shuffle2") && call.result.kind == ir::Type::Kind::Vector)
        return call.give(pickedByMask(call));
    const std::optional<Numbers> result = geometric(call);
    return result ? std::optional(call.give(*result)) : std::nullopt;
}

} // namespace gpulab::sim
