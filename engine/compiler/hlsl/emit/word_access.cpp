#include "compiler/hlsl/emit/word_access.h"

#include "compiler/hlsl/emit/glsl_text.h"

namespace gpulab::hlsl::emit {
namespace {

/// Loops count towards llvmpipe's cap, so only long arrays get one.
constexpr std::size_t mostUnrolled = 64;

bool needsLoop(const Type& type) {
    return type.kind == Type::Kind::Array && type.length > mostUnrolled;
}

bool isOneWord(const WordMemory& memory, const Type& type, const Layout& layout) {
    return type.kind == Type::Kind::Scalar && layout.size == memory.wordBytes;
}

std::string readWord(const WordMemory& memory, const std::string& at) {
    return memory.reader.empty()
               ? fmt::format(fmt::runtime(memory.wordBytes == 2 ? "uint({}[{}])" : "{}[{}]"), memory.array,
                             at)
               : callText(memory.reader, {at});
}

std::string writeWord(const WordMemory& memory, const std::string& at, const std::string& word) {
    return memory.writer.empty() ? fmt::format("{}[{}] = {}", memory.array, at,
                                               memory.wordBytes == 2 ? callText("uint16_t", {word}) : word)
                                 : callText(memory.writer, {at, word});
}

} // namespace

const Layout& partLayout(const Layout& layout, std::size_t index) {
    return layout.children[layout.kind == Layout::Kind::Struct ? index : 0];
}

std::size_t partOffset(const Layout& layout, std::size_t index) {
    return layout.kind == Layout::Kind::Struct ? layout.children[index].offset : index * layout.stride;
}

std::string toWord(Base base, const std::string& value) {
    if (base == Base::Half)
        return fmt::format("packHalf2x16(vec2({}, 0.0))", value);
    return widened(base) == Base::Uint ? value
                                       : callText(base == Base::Float ? "floatBitsToUint" : "uint", {value});
}

std::string fromWord(Base base, const std::string& word) {
    switch (base) {
    case Base::Bool: return callText("bool", {word});
    case Base::Half: return callText("unpackHalf2x16", {word}) + ".x";
    case Base::Int16: return fmt::format("bitfieldExtract(int({}), 0, 16)", word);
    case Base::Int: return callText("int", {word});
    case Base::Float: return callText("uintBitsToFloat", {word});
    default: return word;
    }
}

std::string WordAccess::load(const WordMemory& memory, const Type& type, const Layout& layout,
                             const std::string& at) {
    return isOneWord(memory, type, layout) ? fromWord(type.base, readWord(memory, at))
                                           : callText(helper(memory, type, layout, false), {at});
}

std::string WordAccess::store(const WordMemory& memory, const Type& type, const Layout& layout,
                              const std::string& at, const std::string& value) {
    return isOneWord(memory, type, layout) ? writeWord(memory, at, toWord(type.base, value))
                                           : callText(helper(memory, type, layout, true), {at, value});
}

std::string WordAccess::local(std::string_view wanted) {
    return names_.local(wanted, [](const std::string&) { return false; });
}

Names WordAccess::loadBody(const WordMemory& memory, const Type& type, const Layout& layout) {
    const std::string at = local("at");
    if (type.kind == Type::Kind::Scalar) {
        const auto read32 = [&](std::size_t index) {
            return memory.wordBytes == 4 ? readWord(memory, plus(at, index))
                                         : fmt::format("{} | {} << 16", readWord(memory, plus(at, 2 * index)),
                                                       readWord(memory, plus(at, 2 * index + 1)));
        };
        if (layout.size == 4)
            return {fmt::format("return {};", fromWord(type.base, read32(0)))};
        const std::string words = callText("uvec2", {read32(0), read32(1)});
        return {type.base == Base::Double
                    ? fmt::format("return packDouble2x32({});", words)
                    : fmt::format("return {}(packUint2x32({}));", types_.name(type), words)};
    }
    if (needsLoop(type)) {
        const std::string value = local("value");
        const std::string i = local("i");
        return {fmt::format("{} {};", types_.name(type), value),
                fmt::format("for (uint {0} = 0u; {0} < {1}u; ++{0})", i, type.length),
                fmt::format("    {}[{}] = {};", value, i,
                            load(memory, *type.element, layout.children[0],
                                 fmt::format("{} + {} * {}u", at, i, layout.stride / memory.wordBytes))),
                fmt::format("return {};", value)};
    }
    if (partCount(type) == 0)
        return {fmt::format("return {};", types_.constant(type))};
    Names lines{fmt::format("return {}(", types_.name(type))};
    for (std::size_t i = 0; i < partCount(type); ++i)
        lines.push_back(fmt::format("    {}{}",
                                    load(memory, types_.partType(type, i), partLayout(layout, i),
                                         plus(at, partOffset(layout, i) / memory.wordBytes)),
                                    i + 1 < partCount(type) ? "," : ");"));
    return lines;
}

Names WordAccess::storeBody(const WordMemory& memory, const Type& type, const Layout& layout) {
    const std::string at = local("at");
    const std::string value = local("value");
    if (type.kind == Type::Kind::Scalar) {
        const std::string words = type.base == Base::Double
                                      ? fmt::format("unpackDouble2x32({})", value)
                                      : fmt::format("unpackUint2x32(uint64_t({}))", value);
        Names lines;
        for (std::size_t byte = 0; byte < layout.size; byte += memory.wordBytes) {
            const std::string word =
                layout.size == 4 ? toWord(type.base, value) : words + (byte < 4 ? ".x" : ".y");
            lines.push_back(
                writeWord(memory, plus(at, byte / memory.wordBytes), byte % 4 == 0 ? word : word + " >> 16") +
                ";");
        }
        return lines;
    }
    if (needsLoop(type)) {
        const std::string i = local("i");
        return {fmt::format("for (uint {0} = 0u; {0} < {1}u; ++{0})", i, type.length),
                fmt::format("    {};",
                            store(memory, *type.element, layout.children[0],
                                  fmt::format("{} + {} * {}u", at, i, layout.stride / memory.wordBytes),
                                  fmt::format("{}[{}]", value, i)))};
    }
    Names lines;
    for (std::size_t i = 0; i < partCount(type); ++i)
        lines.push_back(store(memory, types_.partType(type, i), partLayout(layout, i),
                              plus(at, partOffset(layout, i) / memory.wordBytes),
                              value + types_.selector(type, i)) +
                        ";");
    return lines;
}

std::string WordAccess::helper(const WordMemory& memory, const Type& type, Layout layout, bool stores) {
    layout.name.clear();
    layout.offset = 0;
    for (const Helper& known : helpers_)
        if (known.memory == &memory && known.stores == stores && sameType(*known.type, type) &&
            known.layout == layout)
            return known.name;

    const std::string typeName = types_.name(type);
    const Names body = stores ? storeBody(memory, type, layout) : loadBody(memory, type, layout);
    std::string name =
        names_.global(fmt::format("{}_{}_{}", stores ? "store" : "load", memory.name, toString(type)));
    definitions_.append(
        stores ? fmt::format("void {}(uint {}, {} {}) {{", name, local("at"), typeName, local("value"))
               : fmt::format("{} {}(uint {}) {{", typeName, name, local("at")));
    for (const std::string& line : body)
        definitions_.append("    " + line);
    definitions_.append("}\n\n");
    helpers_.push_back({&memory, &type, std::move(layout), stores, name});
    return name;
}

} // namespace gpulab::hlsl::emit
