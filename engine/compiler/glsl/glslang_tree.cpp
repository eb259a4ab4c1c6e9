#include "compiler/glsl/glslang_tree.h"

#include "compiler/glsl/declared_names.h"
#include "compiler/glsl/global_uses.h"

#include <functional>
#include <limits>
#include <utility>

namespace gpulab {
namespace {

/// Counts stop here, so that a huge array cannot overflow them.
constexpr std::int64_t countCap = std::numeric_limits<int>::max();

std::int64_t elementsOf(const DumpedType& type, std::size_t firstDimension = 0) {
    std::int64_t count = 1;
    for (std::size_t i = firstDimension; i < type.dimensions.size(); ++i)
        count = std::min(count * type.dimensions[i], countCap);
    return count;
}

/// Adds up `weigh` over everything in a type that is neither a struct nor an array.
template <class Weigh>
std::int64_t sumOver(const DumpedType& type, const Weigh& weigh, std::size_t firstDimension = 0) {
    std::int64_t each = type.members.empty() ? weigh(type) : 0;
    for (const DumpedType& member : type.members)
        each = std::min(each + sumOver(member, weigh), countCap);
    return std::min(each * elementsOf(type, firstDimension), countCap);
}

bool isAtomicCounter(const DumpedType& leaf) {
    return leaf.basic == "atomic_uint";
}

int scalarsIn(const DumpedType& leaf) {
    return leaf.isSampler() || leaf.isImage() || isAtomicCounter(leaf)
               ? 0
               : std::max(leaf.columns, 1) * leaf.rows;
}

std::string elementName(const DumpedType& type, const DeclaredNames::Entry& declared) {
    if (type.isBlock())
        for (const char* storage : {"in", "out", "uniform", "buffer", "shared"})
            if (type.has(storage))
                return storage;
    return type.members.empty() ? type.spelling() : std::string(declared.type);
}

class TreeReader {
public:
    TreeReader(std::string_view dump, const StageSource& source)
        : dump_(dump), source_(source), tokens_(tokenize(source.code.text)), declared_(tokens_) {}

    StageTree run() {
        tree_.interface = {source_.stage, source_.code.file, source_.es, number("Shader version: ")};
        const std::vector<StageGlobal> globals = findGlobals(dump_);
        std::map<int, const StageGlobal*> inOrder;
        for (const StageGlobal& global : globals)
            if (!global.isBuiltIn())
                inOrder[global.order] = &global;
        for (const auto& entry : inOrder)
            addDeclared(*entry.second);
        for (const StageGlobal& global : globals)
            if (global.isBuiltIn() && global.use)
                addBuiltIn(global, global.use->line);
        if (source_.stage == Stage::Geometry)
            readGeometryLayout();
        return std::move(tree_);
    }

private:
    int number(std::string_view setting) const {
        return static_cast<int>(parseNumber(dump_.setting(setting)).value_or(0));
    }

    InterfaceVariable describe(const DumpedType& type, std::string name, const DeclaredNames::Entry& declared,
                               std::size_t firstDimension = 0) const {
        InterfaceVariable variable{std::move(name), elementName(type, declared)};
        variable.where = source_.code.locate(declared.line, variable.name);
        for (std::size_t i = firstDimension; i < type.dimensions.size(); ++i)
            variable.typeName += type.dimensions[i] > 0 ? fmt::format("[{}]", type.dimensions[i]) : "[]";
        variable.location = type.location;
        variable.components = static_cast<int>(sumOver(type, scalarsIn, firstDimension));
        variable.flat = type.has("flat");
        if (source_.es)
            variable.precision = type.precision;
        for (const DumpedType& member : type.members)
            variable.members.push_back(
                describe(member, member.name, DeclaredNames::member(declared, member.name)));
        return variable;
    }

    InterfaceVariable describe(const StageGlobal& global) const {
        const DumpedType& type = global.type;
        const DeclaredNames::Entry declared =
            declared_.global(global.name.empty() ? type.members[0].name : global.name);
        const bool perVertex = source_.stage == Stage::Geometry && type.isInput();
        InterfaceVariable variable =
            describe(type, type.isBlock() ? std::string(declared.type) : global.name, declared, perVertex);
        if (type.isBlock())
            variable.instance = global.name;
        variable.used = global.use.has_value();
        variable.written = global.use && global.use->written;
        for (const auto& [name, use] : global.memberUses)
            for (InterfaceVariable& member : variable.members)
                if (name.empty() || name == member.name) {
                    member.used = true;
                    member.written |= use.written;
                }
        return variable;
    }

    std::vector<InterfaceVariable>& listFor(const DumpedType& type) {
        StageInterface& interface = tree_.interface;
        return type.isInput()    ? interface.inputs
               : type.isOutput() ? interface.outputs
               : type.isBlock()  ? interface.blocks
                                 : interface.uniforms;
    }

    void addDeclared(const StageGlobal& global) {
        InterfaceVariable variable = describe(global);
        if (global.type.has("shared"))
            return tree_.sharedBytes.push_back(
                {variable.name, variable.where, std::int64_t{4} * variable.components});
        addUsage(global.type, variable);
        listFor(global.type).push_back(std::move(variable));
    }

    void addUsage(const DumpedType& type, const InterfaceVariable& variable) {
        const auto add = [&](std::vector<Usage>& list, std::int64_t amount, int first, bool spreads = true) {
            if (amount > 0)
                list.push_back({variable.name, variable.where, amount,
                                first < 0 || !spreads ? first : first + amount - 1});
        };
        if (!type.isUniformOrBuffer()) {
            add(type.isInput() ? tree_.inputLocations : tree_.outputLocations,
                sumOver(type, [](const DumpedType& leaf) { return std::max(leaf.columns, 1); }),
                variable.location);
        } else if (type.isBlock()) {
            add(type.has("buffer") ? tree_.storageBlocks : tree_.uniformBlocks, elementsOf(type),
                type.binding);
        } else {
            add(tree_.uniformComponents, variable.used ? variable.components : 0, -1);
            add(tree_.samplers, sumOver(type, std::mem_fn(&DumpedType::isSampler)), type.binding);
            add(tree_.images, sumOver(type, std::mem_fn(&DumpedType::isImage)), type.binding);
            add(tree_.atomicCounters, sumOver(type, isAtomicCounter), type.binding, false);
        }
    }

    /// Of `gl_in` only the members in use count. Those of the nameless output block are outputs of their own.
    void addBuiltIn(const StageGlobal& global, int line) {
        InterfaceVariable variable = describe(global);
        variable.name = global.name;
        variable.instance.clear();
        variable.builtIn = true;
        variable.where = source_.code.locate(line, variable.name);
        std::erase_if(variable.members, [](const InterfaceVariable& member) { return !member.used; });
        variable.components = variable.members.empty() ? variable.components : 0;
        for (InterfaceVariable& member : variable.members) {
            const auto use = global.memberUses.find(member.name);
            member.where =
                source_.code.locate(use == global.memberUses.end() ? line : use->second.line, member.name);
            member.builtIn = true;
            variable.components += member.components;
        }
        std::vector<InterfaceVariable>& list = listFor(global.type);
        if (global.name.empty())
            list.insert(list.end(), variable.members.begin(), variable.members.end());
        else
            list.push_back(std::move(variable));
    }

    void readGeometryLayout() {
        GeometryLayout& layout = tree_.interface.geometry;
        layout.input = dump_.setting("input primitive = ");
        layout.output = dump_.setting("output primitive = ");
        const int corners = layout.input == "points" ? 1 : layout.input.starts_with("lines") ? 2 : 3;
        layout.inputVertices = layout.input.ends_with("_adjacency") ? 2 * corners : corners;
        layout.maxVertices = number("max_vertices = ");
        layout.invocations = std::max(number("invocations = "), 1);
        layout.inputWhere = {source_.code.file};
        for (std::size_t i = 0; i + 1 < tokens_.size() && layout.inputWhere.line == 0; ++i) {
            const std::size_t close =
                tokens_[i] == "layout" ? closingBracket(tokens_, i + 1) : tokens_.size();
            for (std::size_t j = i; close + 1 < tokens_.size() && tokens_[close + 1] == "in" && j < close;
                 ++j)
                if (tokens_[j] == layout.input)
                    layout.inputWhere = source_.code.locate(tokens_[j].line, layout.input);
        }
    }

    TreeDump dump_;
    const StageSource& source_;
    Tokens tokens_;
    DeclaredNames declared_;
    StageTree tree_;
};

} // namespace

StageTree readTree(std::string_view dump, const StageSource& source) {
    return TreeReader(dump, source).run();
}

} // namespace gpulab
