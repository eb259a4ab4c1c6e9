#include "compiler/hlsl/library/typing.h"

namespace gpulab::hlsl::library {

void CallSite::fail(const std::string& message) const {
    failKernel(where, fmt::format("'{}' {}", name, message));
}

void CallSite::failCount(const std::vector<std::size_t>& allowed) const {
    Names counts;
    for (const std::size_t count : allowed)
        counts.push_back(std::to_string(count));
    const std::string choices = join(counts, " or ");
    fail(fmt::format("takes {} argument{}, not {}", choices, choices == "1" ? "" : "s", arguments.size()));
}

const Type& CallSite::numeric(std::size_t index) const {
    const Type& type = *arguments.at(index).type;
    if (!type.isNumeric())
        fail(fmt::format("needs numbers, but argument {} is '{}'", index + 1, toString(type)));
    return type;
}

Signature CallSite::signature(const Type* result, std::vector<Signature::Parameter> parameters,
                              std::size_t optional) const {
    std::vector<std::size_t> allowed;
    for (std::size_t count = parameters.size() - optional; count <= parameters.size(); ++count)
        allowed.push_back(count);
    if (!contains(allowed, arguments.size()))
        failCount(allowed);
    parameters.resize(arguments.size());
    return {result, std::move(parameters)};
}

Signature atomicSignature(const CallSite& call, std::string_view operation, Signature::Parameter place,
                          const Type* value) {
    const Type* none = call.types.none();
    const Signature::Parameter original{value, true};
    if (operation == "CompareStore")
        return call.signature(none, {place, {value}, {value}});
    if (operation == "CompareExchange")
        return call.signature(none, {place, {value}, {value}, original});
    return call.signature(none, {place, {value}, original}, operation == "Exchange" ? 0 : 1);
}

} // namespace gpulab::hlsl::library
