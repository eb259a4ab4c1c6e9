#include "kernel/glslang_tree.h"

#include "kernel/lexer.h"

#include <glslang/MachineIndependent/localintermediate.h>

#include <limits>

namespace gpulab {
namespace {

using glslang::TIntermSymbol;
using glslang::TType;

struct Use {
    int line = 0; ///< Of the first.
    bool written = false;
};

/// How the code uses one global, and its members by index.
struct GlobalUse {
    const TIntermSymbol* symbol = nullptr;
    Use whole;
    std::map<int, Use> members;
};

/// The built-in blocks without an instance are numbered apart from the user's, so their names may be the
/// same.
std::string keyOf(const TIntermSymbol& symbol) {
    const bool anonymous = glslang::IsAnonymous(symbol.getName());
    return anonymous ? fmt::format("@{}", symbol.getType().getTypeName().c_str()) + symbol.getName().c_str()
                     : symbol.getName().c_str();
}

class UseFinder : public glslang::TIntermTraverser {
public:
    std::vector<const TIntermSymbol*> declared;
    std::map<std::string, GlobalUse> uses;

    bool visitAggregate(glslang::TVisit, glslang::TIntermAggregate* node) override {
        if (node->getOp() != glslang::EOpLinkerObjects)
            return true;
        for (TIntermNode* object : node->getSequence())
            declared.push_back(object->getAsSymbolNode());
        return false;
    }

    void visitSymbol(TIntermSymbol* symbol) override {
        const glslang::TQualifier& qualifier = symbol->getQualifier();
        if (!qualifier.isPipeInput() && !qualifier.isPipeOutput() && !qualifier.isUniformOrBuffer())
            return;
        const TIntermNode* value = symbol;
        int member = -1;
        auto parent = path.rbegin();
        for (; parent != path.rend() && selectsFrom(**parent, value); value = *parent++)
            if (const auto* step = (*parent)->getAsBinaryNode();
                member < 0 && step->getOp() == glslang::EOpIndexDirectStruct)
                member = step->getRight()->getAsConstantUnion()->getConstArray()[0].getIConst();
        const Use use{value->getLoc().line, parent != path.rend() && writes(**parent, value)};
        GlobalUse& global = uses.try_emplace(keyOf(*symbol), GlobalUse{symbol, use}).first->second;
        global.whole.written |= use.written;
        global.members.try_emplace(member, use).first->second.written |= use.written;
    }

private:
    static bool selectsFrom(const TIntermNode& node, const TIntermNode* value) {
        const glslang::TIntermBinary* binary = node.getAsBinaryNode();
        return binary && binary->getLeft() == value &&
               contains(std::array{glslang::EOpIndexDirect, glslang::EOpIndexIndirect,
                                   glslang::EOpIndexDirectStruct, glslang::EOpVectorSwizzle},
                        binary->getOp());
    }

    static bool writes(const TIntermNode& node, const TIntermNode* value) {
        if (const glslang::TIntermAggregate* call = node.getAsAggregate()) {
            const glslang::TQualifierList& parameters = call->getQualifierList();
            for (std::size_t i = 0; i < parameters.size() && i < call->getSequence().size(); ++i)
                if (call->getSequence()[i] == value)
                    return parameters[i] == glslang::EvqOut || parameters[i] == glslang::EvqInOut;
            return false;
        }
        const glslang::TIntermBinary* binary = node.getAsBinaryNode();
        return node.getAsOperator() && node.getAsOperator()->modifiesState() &&
               (!binary || binary->getLeft() == value);
    }
};

std::string elementName(const TType& type) {
    const glslang::TBasicType basic = type.getBasicType();
    if (basic == glslang::EbtBlock)
        return glslang::GetStorageQualifierString(type.getQualifier().storage);
    if (type.isStruct())
        return type.getTypeName().c_str();
    if (!type.isVector() && !type.isMatrix())
        return type.getBasicTypeString().c_str();
    // `uint` gives `uvec3`, and `float16_t` gives `f16vec3`.
    const std::string scalar = TType::getBasicString(basic);
    std::string prefix = basic == glslang::EbtFloat ? "" : scalar.substr(0, 1);
    std::copy_if(scalar.begin(), scalar.end(), std::back_inserter(prefix), isDigit);
    if (type.isVector())
        return fmt::format("{}vec{}", prefix, type.getVectorSize());
    return fmt::format(
        "{}mat{}{}", prefix, type.getMatrixCols(),
        type.getMatrixCols() == type.getMatrixRows() ? "" : fmt::format("x{}", type.getMatrixRows()));
}

/// Counts stop here, so that a huge array cannot overflow them.
constexpr std::int64_t countCap = std::numeric_limits<int>::max();

std::int64_t elementsOf(const TType& type, int firstDimension = 0) {
    std::int64_t count = 1;
    for (int i = firstDimension; type.isArray() && i < type.getArraySizes()->getNumDims(); ++i)
        count = std::min(count * type.getArraySizes()->getDimSize(i), countCap);
    return count;
}

/// Adds up `weigh` over everything in a type that is neither a struct nor an array.
template <class Weigh>
std::int64_t sumOver(const TType& type, const Weigh& weigh, int firstDimension = 0) {
    std::int64_t each = type.isStruct() ? 0 : weigh(type);
    if (type.isStruct())
        for (const glslang::TTypeLoc& member : *type.getStruct())
            each = std::min(each + sumOver(*member.type, weigh), countCap);
    return std::min(each * elementsOf(type, firstDimension), countCap);
}

int scalarsIn(const TType& leaf) {
    return leaf.isOpaque()   ? 0
           : leaf.isMatrix() ? leaf.getMatrixCols() * leaf.getMatrixRows()
                             : leaf.getVectorSize();
}

class TreeReader {
public:
    TreeReader(const glslang::TIntermediate& linked, const GlslSource& source)
        : linked_(linked), source_(source), tokens_(tokenize(source.code.text)) {
        linked.getTreeRoot()->traverse(&finder_);
        findDeclarations();
    }

    StageTree run() {
        tree_.interface = {source_.stage, source_.code.file, source_.es, linked_.getVersion()};
        for (const TIntermSymbol* symbol : finder_.declared)
            if (!isBuiltIn(*symbol))
                addDeclared(*symbol);
        for (const auto& [name, use] : finder_.uses)
            if (isBuiltIn(*use.symbol))
                addBuiltIn(use);
        if (source_.stage == Stage::Geometry)
            readGeometryLayout();
        return std::move(tree_);
    }

private:
    static bool isAnonymous(const TIntermSymbol& symbol) { return glslang::IsAnonymous(symbol.getName()); }

    static std::string nameOf(const TIntermSymbol& symbol) {
        const TType& type = symbol.getType();
        return (type.getBasicType() == glslang::EbtBlock ? type.getTypeName() : symbol.getName()).c_str();
    }

    static bool isBuiltIn(const TIntermSymbol& symbol) { return nameOf(symbol).starts_with("gl_"); }

    /// Notes the words that follow a storage qualifier, outside all brackets.
    void findDeclarations() {
        bool qualified = false;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            const Token& token = tokens_[i];
            if (token.directive != 0)
                continue;
            if (token == "{" || token == "(" || token == "[")
                i = closingBracket(tokens_, i);
            else if (qualified)
                declarations_.try_emplace(token.text, token.line);
            qualified = token != ";" &&
                        (qualified || isOneOf(token.text, {"in", "out", "uniform", "buffer", "shared"}));
        }
    }

    Location locate(const std::string& name) const {
        const auto found = declarations_.find(name);
        return found == declarations_.end() ? source_.code.locateName(name)
                                            : source_.code.locate(found->second, name);
    }

    InterfaceVariable describe(const TType& type, std::string name, int firstDimension = 0) const {
        const glslang::TQualifier& qualifier = type.getQualifier();
        InterfaceVariable variable{std::move(name), elementName(type)};
        for (int i = firstDimension; type.isArray() && i < type.getArraySizes()->getNumDims(); ++i) {
            const int size = type.getArraySizes()->getDimSize(i);
            variable.typeName += size > 0 ? fmt::format("[{}]", size) : "[]";
        }
        variable.location = qualifier.hasLocation() ? static_cast<int>(qualifier.layoutLocation) : -1;
        variable.components = static_cast<int>(sumOver(type, scalarsIn, firstDimension));
        variable.flat = qualifier.flat;
        if (source_.es)
            variable.precision = glslang::GetPrecisionQualifierString(qualifier.precision);
        if (type.isStruct())
            for (const glslang::TTypeLoc& member : *type.getStruct()) {
                variable.members.push_back(describe(*member.type, member.type->getFieldName().c_str()));
                variable.members.back().where =
                    source_.code.locate(member.loc.line, variable.members.back().name);
            }
        return variable;
    }

    InterfaceVariable describe(const TIntermSymbol& symbol) const {
        const bool perVertex = source_.stage == Stage::Geometry && symbol.getQualifier().isPipeInput();
        InterfaceVariable variable = describe(symbol.getType(), nameOf(symbol), perVertex ? 1 : 0);
        if (symbol.getBasicType() == glslang::EbtBlock && !isAnonymous(symbol))
            variable.instance = symbol.getName().c_str();
        const auto use = finder_.uses.find(keyOf(symbol));
        if (use == finder_.uses.end())
            return variable;
        variable.used = true;
        variable.written = use->second.whole.written;
        for (const auto& [index, memberUse] : use->second.members)
            for (int i = 0; i < static_cast<int>(variable.members.size()); ++i)
                if (index < 0 || index == i) {
                    variable.members[i].used = true;
                    variable.members[i].written |= memberUse.written;
                }
        return variable;
    }

    std::vector<InterfaceVariable>& listFor(const TIntermSymbol& symbol) {
        StageInterface& interface = tree_.interface;
        return symbol.getQualifier().isPipeInput()          ? interface.inputs
               : symbol.getQualifier().isPipeOutput()       ? interface.outputs
               : symbol.getBasicType() == glslang::EbtBlock ? interface.blocks
                                                            : interface.uniforms;
    }

    void addDeclared(const TIntermSymbol& symbol) {
        const glslang::TQualifier& qualifier = symbol.getQualifier();
        const bool shared = qualifier.storage == glslang::EvqShared;
        if (!shared && !qualifier.isPipeInput() && !qualifier.isPipeOutput() &&
            !qualifier.isUniformOrBuffer())
            return;
        InterfaceVariable variable = describe(symbol);
        variable.where = locate(variable.name);
        if (shared)
            return tree_.sharedBytes.push_back(
                {variable.name, variable.where, std::int64_t{4} * variable.components});
        addUsage(symbol.getType(), variable);
        listFor(symbol).push_back(std::move(variable));
    }

    void addUsage(const TType& type, const InterfaceVariable& variable) {
        const glslang::TQualifier& qualifier = type.getQualifier();
        const int binding = qualifier.hasBinding() ? static_cast<int>(qualifier.layoutBinding) : -1;
        const auto add = [&](std::vector<Usage>& list, std::int64_t amount, int first, bool spreads = true) {
            if (amount > 0)
                list.push_back({variable.name, variable.where, amount,
                                first < 0 || !spreads ? first : first + amount - 1});
        };
        const auto count = [&](glslang::TBasicType basic, bool image) {
            return sumOver(type, [&](const TType& leaf) {
                return leaf.getBasicType() == basic && leaf.isImage() == image;
            });
        };
        if (!qualifier.isUniformOrBuffer()) {
            add(qualifier.isPipeInput() ? tree_.inputLocations : tree_.outputLocations,
                sumOver(type, [](const TType& leaf) { return std::max(leaf.getMatrixCols(), 1); }),
                variable.location);
        } else if (type.getBasicType() == glslang::EbtBlock) {
            add(qualifier.storage == glslang::EvqBuffer ? tree_.storageBlocks : tree_.uniformBlocks,
                elementsOf(type), binding);
        } else {
            add(tree_.uniformComponents, variable.used ? variable.components : 0, -1);
            add(tree_.samplers, count(glslang::EbtSampler, false), binding);
            add(tree_.images, count(glslang::EbtSampler, true), binding);
            add(tree_.atomicCounters, count(glslang::EbtAtomicUint, false), binding, false);
        }
    }

    /// Of `gl_in` only the members in use count. Those of the nameless output block are outputs of their own.
    void addBuiltIn(const GlobalUse& use) {
        InterfaceVariable variable = describe(*use.symbol);
        if (!variable.instance.empty())
            variable.name = std::exchange(variable.instance, "");
        variable.builtIn = true;
        variable.where = source_.code.locate(use.whole.line, variable.name);
        for (const auto& [index, memberUse] : use.members)
            if (index >= 0)
                variable.members[index].where =
                    source_.code.locate(memberUse.line, variable.members[index].name);
        std::erase_if(variable.members, [](const InterfaceVariable& member) { return !member.used; });
        variable.components = variable.members.empty() ? variable.components : 0;
        for (InterfaceVariable& member : variable.members) {
            member.builtIn = true;
            variable.components += member.components;
        }
        std::vector<InterfaceVariable>& list = listFor(*use.symbol);
        if (isAnonymous(*use.symbol))
            list.insert(list.end(), variable.members.begin(), variable.members.end());
        else
            list.push_back(std::move(variable));
    }

    void readGeometryLayout() {
        GeometryLayout& layout = tree_.interface.geometry;
        layout.input = glslang::TQualifier::getGeometryString(linked_.getInputPrimitive());
        layout.output = glslang::TQualifier::getGeometryString(linked_.getOutputPrimitive());
        layout.inputVertices = glslang::TQualifier::mapGeometryToSize(linked_.getInputPrimitive());
        layout.maxVertices = linked_.getVertices();
        layout.invocations = std::max(linked_.getInvocations(), 1);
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

    const glslang::TIntermediate& linked_;
    const GlslSource& source_;
    Tokens tokens_;
    std::map<std::string_view, int> declarations_; ///< Their lines.
    UseFinder finder_;
    StageTree tree_;
};

} // namespace

StageTree readTree(const glslang::TIntermediate& linked, const GlslSource& source) {
    return TreeReader(linked, source).run();
}

} // namespace gpulab
