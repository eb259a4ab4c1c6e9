#include "sim/lower/builtins.h"

#include <charconv>

namespace gpulab::sim {
namespace {

/// Takes `6length` off the front of a mangled name.
std::string_view takeCounted(std::string_view& rest) {
    std::size_t length = 0;
    const auto digits = static_cast<std::size_t>(
        std::from_chars(rest.data(), rest.data() + rest.size(), length).ptr - rest.data());
    const std::string_view name = rest.substr(digits, length);
    rest.remove_prefix(digits + name.size());
    return name;
}

/// Of the first number type that the parameters spell out.
bool firstIsSigned(std::string_view rest) {
    while (!rest.empty() && !contains(std::string_view("acsilxfdhtjmy"), rest[0]))
        if (isDigit(rest[0]))
            takeCounted(rest);
        else
            rest.remove_prefix(rest.starts_with("Dv") ? std::min(rest.find('_'), rest.size() - 1) + 1 : 1);
    return rest.empty() || !contains(std::string_view("htjmy"), rest[0]);
}

std::string ofIntrinsic(std::string_view name, bool& isSigned) {
    constexpr std::pair<std::string_view, std::string_view> others[] = {{"minnum", "fmin"},
                                                                        {"maxnum", "fmax"},
                                                                        {"smin", "min"},
                                                                        {"smax", "max"},
                                                                        {"umin", "min"},
                                                                        {"umax", "max"},
                                                                        {"fmuladd", "fma"},
                                                                        {"ctpop", "popcount"},
                                                                        {"ctlz", "clz"},
                                                                        {"cttz", "ctz"},
                                                                        {"nearbyint", "rint"},
                                                                        {"roundeven", "rint"},
                                                                        {"powi", "pown"},
                                                                        {"memmove", "memcpy"},
                                                                        {"nvvm.sin", "native_sin"},
                                                                        {"nvvm.cos", "native_cos"},
                                                                        {"nvvm.ex2", "native_exp2"},
                                                                        {"nvvm.lg2", "native_log2"},
                                                                        {"nvvm.div", "native_divide"},
                                                                        {"nvvm.rsqrt", "native_rsqrt"}};
    isSigned = !name.starts_with('u') && !name.starts_with("ct") && !name.starts_with("fsh");
    const std::string_view stem = name.substr(0, name.find('.', name.starts_with("nvvm.") ? 5 : 0));
    for (const auto& [own, openCl] : others)
        if (stem == own)
            return std::string(openCl);
    return std::string(name.starts_with("nvvm.read") || name.starts_with("nvvm.membar") ? name : stem);
}

} // namespace

void readSymbol(std::string_view symbol, BuiltinCall& call) {
    call.name = symbol;
    if (symbol.starts_with("llvm.")) {
        call.name = ofIntrinsic(symbol.substr(5), call.isSigned);
    } else if (symbol.size() > 2 && symbol.starts_with("_Z") && isDigit(symbol[2])) {
        symbol.remove_prefix(2);
        call.name = replaceAll(std::string(takeCounted(symbol)), "__sim_", "");
        call.isSigned = firstIsSigned(symbol);
    }
    // C's own, which a constexpr function of <cmath> may call.
    if (call.name == symbol && call.result.kind == ir::Type::Kind::Float && call.result.bits == 32 &&
        symbol.ends_with('f'))
        call.name.pop_back();
}

} // namespace gpulab::sim
