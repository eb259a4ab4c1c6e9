#pragma once

#include "compiler/hlsl/check/entry_points.h"

namespace gpulab::hlsl {

/// The attributes of one function or parameter. Each is given once, with as many arguments as it takes.
class AttributeSet {
public:
    /// Unknown attributes only get a warning, as in DXC.
    AttributeSet(const Attributes& attributes, Diagnostics& warnings);

    /// `name` is spelt as in the specification.
    const Attribute* find(std::string_view name) const;
    /// Refuses the attribute if it is there. `reason` follows its name in the message.
    void forbid(std::string_view name, std::string_view reason) const;
    /// Refuses every attribute that has a meaning in gpulab and is not listed.
    void allowOnly(std::initializer_list<std::string_view> names, std::string_view reason) const;

private:
    std::vector<std::pair<std::string_view, const Attribute*>> known_;
};

std::uint32_t integerArgument(const Attribute& attribute, std::size_t index, std::uint32_t least,
                              std::uint32_t most);
const std::string& stringArgument(const Attribute& attribute);
/// From `("name")` or `("name", index)`.
NodeId nodeIdArgument(const Attribute& attribute);
/// Three sizes, each from 1 to its `most`.
std::array<unsigned, 3> sizeArguments(const Attribute& attribute, std::array<unsigned, 3> most,
                                      std::uint64_t mostInAll, std::string_view unit);

} // namespace gpulab::hlsl
