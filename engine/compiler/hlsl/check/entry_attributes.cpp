#include "compiler/hlsl/check/entry_attributes.h"

namespace gpulab::hlsl {
namespace {

struct Rule {
    std::string_view name;
    std::size_t least = 0;
    std::size_t most = 0;
    std::string_view example;
};

constexpr Rule rules[] = {
    {"Shader", 1, 1, "(\"node\")"},
    {"NumThreads", 3, 3, "(8, 8, 1)"},
    {"WaveSize", 1, 3, "(32)"},
    {"NodeLaunch", 1, 1, "(\"thread\")"},
    {"NodeID", 1, 2, "(\"Name\", 0)"},
    {"NodeIsProgramEntry"},
    {"NodeDispatchGrid", 3, 3, "(4, 1, 1)"},
    {"NodeMaxDispatchGrid", 3, 3, "(64, 64, 1)"},
    {"NodeMaxRecursionDepth", 1, 1, "(4)"},
    {"NodeShareInputOf", 1, 2, "(\"Name\", 0)"},
    {"NodeLocalRootArgumentsTableIndex", 1, 1, "(0)"},
    {"NodeTrackRWInputSharing"},
    {"MaxRecords", 1, 1, "(4)"},
    {"MaxRecordsSharedWith", 1, 1, "(otherOutput)"},
    {"NodeArraySize", 1, 1, "(3)"},
    {"AllowSparseNodes"},
    {"UnboundedSparseNodes"},
};

const Rule* ruleFor(std::string_view attribute) {
    const std::string name = toLower(attribute);
    for (const Rule& rule : rules)
        if (toLower(rule.name) == name)
            return &rule;
    return nullptr;
}

void reportOther(const Attribute& attribute, Diagnostics& warnings) {
    const std::string name = toLower(attribute.name);
    if (isOneOf(name, {"outputtopology", "nodemaxinputrecordspergraphentryrecord"}))
        failKernel(attribute.where,
                   fmt::format("[{}] belongs to mesh nodes and graphics shaders, which are not supported",
                               attribute.name));
    const bool harmless =
        name.find("::") != std::string::npos ||
        isOneOf(name, {"rootsignature", "noinline", "earlydepthstencil", "maxvertexcount", "domain",
                       "instance", "partitioning", "outputcontrolpoints", "patchconstantfunc",
                       "maxtessfactor", "waveopsincludehelperlanes", "nodiscard", "maybe_unused"});
    if (!harmless)
        warnings.push_back({Severity::Warning, attribute.where,
                            fmt::format("ignoring the unknown attribute '{}'{}", attribute.name,
                                        suggestion(attribute.name, namesOf(rules)))});
}

} // namespace

bool usesArguments(std::string_view attribute) {
    return ruleFor(attribute) != nullptr;
}

bool takesName(std::string_view attribute) {
    return toLower(attribute) == "maxrecordssharedwith";
}

AttributeSet::AttributeSet(const Attributes& attributes, Diagnostics& warnings) {
    for (const Attribute& attribute : attributes) {
        const Rule* rule = ruleFor(attribute.name);
        if (rule == nullptr) {
            reportOther(attribute, warnings);
            continue;
        }
        if (find(rule->name) != nullptr)
            failKernel(attribute.where, fmt::format("[{}] is given twice", attribute.name));
        const std::size_t count = attribute.arguments.size();
        if (count < rule->least || count > rule->most)
            failKernel(attribute.where,
                       fmt::format("[{}] has too {} arguments; write it like [{}{}]", attribute.name,
                                   count < rule->least ? "few" : "many", attribute.name, rule->example));
        known_.emplace_back(rule->name, &attribute);
    }
}

const Attribute* AttributeSet::find(std::string_view name) const {
    for (const auto& [spelling, attribute] : known_)
        if (spelling == name)
            return attribute;
    return nullptr;
}

void AttributeSet::forbid(std::string_view name, std::string_view reason) const {
    if (const Attribute* attribute = find(name))
        failKernel(attribute->where, fmt::format("[{}] {}", attribute->name, reason));
}

void AttributeSet::allowOnly(std::initializer_list<std::string_view> names, std::string_view reason) const {
    for (const auto& entry : known_)
        if (!isOneOf(entry.first, names))
            forbid(entry.first, reason);
}

std::uint32_t integerArgument(const Attribute& attribute, std::size_t index, std::uint32_t least,
                              std::uint32_t most) {
    const AttributeArgument& argument = attribute.arguments[index];
    if (argument.kind != AttributeArgument::Kind::Integer)
        failKernel(argument.where, fmt::format("[{}] needs an integer here", attribute.name));
    // -1 is a common way to write 0xffffffff, where that has a meaning.
    const std::int64_t value =
        argument.number.integer == -1 && most == UINT32_MAX ? most : argument.number.integer;
    if (value < least || value > most)
        failKernel(argument.where, fmt::format("[{}] takes a number from {} to {} here, not {}",
                                               attribute.name, least, formatCount(most), value));
    return static_cast<std::uint32_t>(value);
}

const std::string& stringArgument(const Attribute& attribute) {
    const AttributeArgument& argument = attribute.arguments[0];
    if (argument.kind != AttributeArgument::Kind::String || argument.text.empty())
        failKernel(argument.where, fmt::format("[{}] needs a name in quotes here", attribute.name));
    return argument.text;
}

NodeId nodeIdArgument(const Attribute& attribute) {
    constexpr std::uint32_t highestIndex = 0xfffffe;
    return {stringArgument(attribute),
            attribute.arguments.size() > 1 ? integerArgument(attribute, 1, 0, highestIndex) : 0};
}

std::array<unsigned, 3> sizeArguments(const Attribute& attribute, std::array<unsigned, 3> most,
                                      std::uint64_t mostInAll, std::string_view unit) {
    std::array<unsigned, 3> size{};
    std::uint64_t product = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        size[axis] = integerArgument(attribute, axis, 1, most[axis]);
        product *= size[axis];
    }
    if (product > mostInAll)
        failKernel(attribute.where, fmt::format("[{}] makes {} {}; the limit is {}", attribute.name,
                                                formatCount(product), unit, formatCount(mostInAll)));
    return size;
}

} // namespace gpulab::hlsl
