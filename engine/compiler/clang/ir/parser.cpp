#include "compiler/clang/ir/line.h"
#include "compiler/clang/ir/module.h"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

namespace gpulab::ir {
namespace {

using Kind = Type::Kind;

bool startsType(std::string_view token) {
    return isOneOf(token,
                   {"void", "half", "bfloat", "float", "double", "ptr", "label", "target", "{", "<", "["}) ||
           token.starts_with('%') || (token.size() > 1 && token[0] == 'i' && isDigit(token[1]));
}

bool startsValue(std::string_view token) {
    return !token.empty() &&
           (contains(std::string_view("%@{[<-"), token[0]) || isDigit(token[0]) || token.starts_with("c\"") ||
            isOneOf(token,
                    {"true", "false", "null", "undef", "poison", "zeroinitializer", "splat", "getelementptr",
                     "addrspacecast", "bitcast", "ptrtoint", "inttoptr", "add", "sub", "trunc"}));
}

/// Steps over attributes and flags, and gives the alignment among them.
std::uint32_t skipUntil(Line& line, bool (*starts)(std::string_view)) {
    std::uint64_t alignment = 0;
    while (!starts(line.peek()))
        if (line.accept("align"))
            alignment = integerOf(line.take());
        else
            line.skip();
    return static_cast<std::uint32_t>(alignment);
}

std::uint64_t roundedUp(std::uint64_t value, std::uint64_t step) {
    return (value + step - 1) / step * step;
}

class Parser {
public:
    explicit Parser(Module& module) : module_(module) {}

    void parse(std::string_view text) {
        std::vector<std::string_view> lines;
        for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
            end = std::min(text.find('\n', at), text.size());
            // Only a switch runs over several lines.
            if (text.substr(at).starts_with("  switch "))
                end = std::min(text.find('\n', text.find("\n  ]", at) + 1), text.size());
            if (const std::string_view line = text.substr(at, end - at); line.starts_with('%'))
                structTexts_[unquoted(Line(line).peek())] = line;
            else if (!line.empty() && line[0] != ';')
                lines.push_back(line);
        }
        for (const std::string_view each : lines)
            parseLine(each);
    }

private:
    void parseLine(std::string_view text) {
        Line line(text);
        if (function_ && text == "}") {
            function_ = nullptr;
        } else if (function_ && text[0] != ' ') {
            if (!function_->blocks.back().code.empty())
                function_->blocks.emplace_back();
            function_->blocks.back().label = unquoted(line.take());
        } else if (function_) {
            function_->blocks.back().code.push_back(instruction(line));
        } else if (text.starts_with("define ")) {
            function(line);
        } else if (text[0] == '@' && !text.starts_with("@llvm.")) {
            global(line);
        } else if (Node::idOf(line.peek()) != noNode) {
            node(line);
        }
    }

    const Type* add(Type type) { return &module_.types.emplace_back(std::move(type)); }

    const Type* simple(Kind kind, std::uint32_t bits, std::uint32_t space = 0) {
        const Type*& known = simple_[{kind, bits, space}];
        const std::uint64_t size = std::bit_ceil((bits + 7) / 8);
        return known ? known : known = add({kind, bits, size, size, space});
    }

    const Type* structType(Line& line, bool isPacked) {
        Type made{Kind::Struct};
        while (!line.accept("}")) {
            const Type* member = type(line);
            const std::uint64_t alignment = isPacked ? 1 : member->alignment;
            made.members.push_back(member);
            made.offsets.push_back(roundedUp(made.size, alignment));
            made.size = made.offsets.back() + member->size;
            made.alignment = std::max(made.alignment, alignment);
            line.accept(",");
        }
        made.size = roundedUp(made.size, made.alignment);
        if (isPacked)
            line.expect(">");
        return add(std::move(made));
    }

    const Type* namedType(const std::string& name, Line& line) {
        // Before clang 15 a pointer names its target, which may be the struct that is being read.
        if (isOneOf(line.peek(), {"*", "addrspace"}))
            return simple(Kind::Void, 0);
        if (!structTexts_.contains(name))
            line.fail();
        if (!structs_.contains(name)) {
            Line definition(structTexts_.at(name));
            while (definition.take() != "type") {
            }
            const Type* made = definition.peek() == "opaque" ? simple(Kind::Void, 0) : type(definition);
            structs_[name] = made;
        }
        return structs_.at(name);
    }

    const Type* plainType(Line& line) {
        const std::string_view word = line.peek();
        if (word == "target") { // An image or a sampler.
            line.skip();
            return simple(Kind::Pointer, 64);
        }
        line.take();
        if (word == "{" || (word == "<" && line.accept("{")))
            return structType(line, word == "<");
        if (word == "[" || word == "<") {
            const std::uint64_t length = integerOf(line.take());
            line.expect("x");
            const Type* element = type(line);
            line.take();
            const std::uint64_t size =
                word == "[" ? length * element->size : std::bit_ceil(length * element->size);
            return add({word == "[" ? Kind::Array : Kind::Vector,
                        0,
                        size,
                        word == "[" ? element->alignment : size,
                        0,
                        length,
                        {element}});
        }
        if (word[0] == '%')
            return namedType(unquoted(word), line);
        if (word == "ptr")
            return simple(Kind::Pointer, 64, line.accept("addrspace") ? line.numberInBrackets() : 0);
        if (word[0] == 'i')
            return simple(Kind::Integer, static_cast<std::uint32_t>(integerOf(word.substr(1))));
        if (word == "void" || word == "label")
            return simple(word == "void" ? Kind::Void : Kind::Label, 0);
        return simple(Kind::Float, word == "double" ? 64 : word == "float" ? 32 : 16);
    }

    /// For a function's type, that of its result.
    const Type* type(Line& line) {
        for (const Type* found = plainType(line);;) {
            if (line.peek() == "(")
                line.skip();
            const std::uint32_t space = line.accept("addrspace") ? line.numberInBrackets() : 0;
            if (!line.accept("*"))
                return found;
            found = simple(Kind::Pointer, 64, space);
        }
    }

    static std::uint64_t numberOf(std::string_view word, const Type& type) {
        if (type.kind != Kind::Float)
            return (word == "true" ? 1 : integerOf(word)) &
                   (type.bits < 64 ? (1ULL << type.bits) - 1 : ~0ULL);
        // A float is written as the double of the same value.
        const double value =
            word.starts_with("0x") ? std::bit_cast<double>(integerOf(word)) : parseNumber(word).value_or(0);
        return type.bits == 64 ? std::bit_cast<std::uint64_t>(value)
                               : std::bit_cast<std::uint32_t>(static_cast<float>(value));
    }

    Value typedValue(Line& line) {
        skipUntil(line, startsType);
        return value(line, type(line));
    }

    Value value(Line& line, const Type* type) {
        const std::uint32_t alignment = skipUntil(line, startsValue);
        const std::string_view word = line.take();
        Value made{.type = type};
        if (word[0] == '%' || word[0] == '@' || word.starts_with("c\"")) {
            made.kind = word[0] == '%'   ? Value::Kind::Local
                        : word[0] == '@' ? Value::Kind::Global
                                         : Value::Kind::Bytes;
            made.name = unquoted(word);
            if (word[0] == '%' && function_)
                ++function_->uses[made.name];
        } else if (isOneOf(word, {"{", "[", "<"})) {
            const bool isPacked = word == "<" && line.accept("{");
            for (made.kind = Value::Kind::Aggregate; !isOneOf(line.peek(), {"}", "]", ">"}); line.accept(","))
                made.operands.push_back(typedValue(line));
            line.take();
            if (isPacked)
                line.take();
        } else if (word == "splat") {
            line.expect("(");
            made = {Value::Kind::Aggregate, type, "", 0, 0, std::vector(type->length, typedValue(line))};
            line.expect(")");
        } else if (isDigit(word[0]) || word[0] == '-' || word == "true") {
            made = {Value::Kind::Number, type, "", numberOf(word, *type)};
        } else if (!isOneOf(word, {"false", "null", "undef", "poison", "zeroinitializer"})) {
            made = {Value::Kind::Operation, type, std::string(word)};
            while (line.peek() != "(" || line.peek(1).empty())
                line.peek() == "inrange" ? line.skip() : void(line.take());
            line.take();
            operands(line, made);
            line.expect(")");
        }
        made.alignment = alignment;
        return made;
    }

    /// The forms of most opcodes are alike: flags, then types and values with commas between.
    void operands(Line& line, Value& made) {
        for (const Type* latest = nullptr; !line.atEnd() && line.peek() != ")";) {
            const std::string_view word = line.peek();
            if (line.accept("align")) {
                made.alignment = static_cast<std::uint32_t>(integerOf(line.take()));
            } else if (word[0] == '!') {
                line.take();
                (word == "!dbg"         ? made.location
                 : word == "!llvm.loop" ? made.detail
                                        : ignored_) = Node::idOf(line.take());
            } else if (line.accept("to")) {
                made.type = type(line);
            } else if (startsType(word) && !isSecondOperand(made)) {
                latest = type(line);
                if (line.atEnd() || line.peek() == ",")
                    made.type = latest;
                else
                    made.operands.push_back(value(line, latest));
            } else if (latest && startsValue(word)) {
                made.operands.push_back(
                    value(line, made.name.ends_with("value") ? simple(Kind::Integer, 32) : latest));
            } else {
                if (word != ",")
                    made.flags.emplace_back(word);
                line.take();
            }
        }
    }

    /// That of arithmetic comes without a type, and as a vector it would look like one.
    static bool isSecondOperand(const Value& made) {
        return made.operands.size() == 1 && !made.result.empty() &&
               isOneOf(made.name,
                       {"add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl",  "lshr", "ashr",
                        "and", "or",  "xor", "fadd", "fsub", "fmul", "fdiv", "frem", "icmp", "fcmp"});
    }

    /// `(ptr %x, !12, !DIExpression(), !20)`, or before clang 19 the same as a call.
    void declaration(Line& line, Value& made) {
        made.name = "declare";
        line.expect("(");
        line.accept("metadata");
        Function* const function = std::exchange(function_, nullptr);
        made.operands = {startsType(line.peek()) ? typedValue(line) : Value{}};
        function_ = function;
        while (!line.atEnd())
            if (const NodeId id = Node::idOf(line.take()); id != noNode)
                (made.detail == noNode ? made.detail : made.location) = id;
    }

    /// The first operand is what it calls. Inline assembly is a constant there.
    void call(Line& line, Value& made) {
        skipUntil(line, startsType);
        made.type = type(line);
        if (line.accept("@llvm.dbg.declare"))
            return declaration(line, made);
        if (line.peek().starts_with("@llvm.dbg.") || line.peek().starts_with("@llvm.experimental.noalias")) {
            made.name = "nothing";
            return;
        }
        if (line.peek() == "asm")
            for (made.operands.emplace_back(); line.peek() != "(";)
                line.take();
        else
            made.operands.push_back(value(line, simple(Kind::Pointer, 64)));
        for (line.expect("("); !line.accept(")"); line.accept(","))
            made.operands.push_back(typedValue(line));
        operands(line, made);
    }

    Value instruction(Line& line) {
        Value made{Value::Kind::Operation};
        if (line.peek(1) == "=") {
            made.result = unquoted(line.take());
            line.take();
        }
        while (isOneOf(line.peek(), {"tail", "musttail", "notail"}))
            line.take();
        made.name = line.take();
        if (made.name == "call") {
            call(line, made);
        } else if (made.name == "#dbg_declare") {
            declaration(line, made);
        } else if (made.name[0] == '#') {
            made.name = "nothing";
        } else if (made.name == "phi") {
            skipUntil(line, startsType);
            for (made.type = type(line); line.accept("["); line.accept(",")) {
                made.operands.push_back(value(line, made.type));
                made.operands.push_back(value(line, simple(Kind::Label, 0)));
                line.expect("]");
            }
        } else if (made.name == "switch") {
            made.operands = {typedValue(line), typedValue(line)};
            for (line.expect("["); !line.accept("]");)
                made.operands.push_back(typedValue(line));
            operands(line, made);
        } else {
            operands(line, made);
        }
        return made;
    }

    void function(Line& line) {
        Function made;
        while (!line.peek().starts_with('@'))
            made.isKernel |= line.take().ends_with("_kernel");
        made.symbol = unquoted(line.take());
        int numbered = 0;
        for (line.expect("("); !line.accept(")") && !line.accept("..."); line.accept(",")) {
            Function::Parameter& parameter =
                made.parameters.emplace_back(Function::Parameter{"", type(line)});
            while (!line.peek().starts_with('%'))
                if (line.accept("byval") && line.accept("("))
                    parameter.copied = type(line);
                else
                    line.skip();
            parameter.name = unquoted(line.take());
            numbered += isDigit(parameter.name[0]);
        }
        while (!line.atEnd())
            if (const std::string_view word = line.take(); word == "!dbg" || word == "!reqd_work_group_size")
                (word == "!dbg" ? made.debug : made.requiredGroup) = Node::idOf(line.take());
        made.blocks.push_back({std::to_string(numbered)});
        const std::string symbol = made.symbol;
        function_ = &(module_.functions[symbol] = std::move(made));
    }

    void global(Line& line) {
        Global made{unquoted(line.take())};
        bool isDeclared = false, isSetByHost = false;
        std::string_view word;
        while (!isOneOf(word = line.take(), {"global", "constant"})) {
            if (word == "alias")
                return;
            isDeclared |= word == "external" || word == "extern_weak";
            isSetByHost |= word == "externally_initialized";
            made.space = word == "addrspace" ? line.numberInBrackets() : made.space;
        }
        // Newer versions of clang call `__constant__` data constant, though the host writes it.
        made.isConstant = word == "constant" && !isSetByHost;
        made.type = type(line);
        if (!isDeclared)
            made.initial = value(line, made.type);
        while (!line.atEnd()) {
            made.isManaged |= (word = line.take()) == "\"gpulab_managed\"";
            made.debug = word == "!dbg" ? Node::idOf(line.take()) : made.debug;
        }
        const std::string symbol = made.symbol;
        module_.globals[symbol] = std::move(made);
    }

    void node(Line& line) {
        const auto id = static_cast<std::size_t>(Node::idOf(line.take()));
        line.expect("=");
        line.accept("distinct");
        Node made{std::string(line.take().substr(1))};
        line.take();
        // Of a value of several tokens, such as `i32 8`, the last is kept; of flags, all.
        while (!line.peek(1).empty()) {
            auto& [name, value] = made.fields.emplace_back();
            if (line.peek(1) == ":") {
                name = line.take();
                line.take();
            }
            for (; !line.peek(1).empty() && !line.accept(","); line.skip())
                if (!value.starts_with('@'))
                    value = (name == "flags" ? value : "") +
                            (line.peek().ends_with('"') && line.peek()[0] != '@' ? unquoted(line.peek())
                                                                                 : std::string(line.peek()));
        }
        // Before clang 20, that is how a CUDA kernel is marked.
        if (made.kind.empty() && made.fields.size() > 1 && made.fields[1].second == "kernel")
            if (const auto found = module_.functions.find(unquoted(made.fields[0].second));
                found != module_.functions.end())
                found->second.isKernel = true;
        module_.nodes.resize(std::max(module_.nodes.size(), id + 1));
        module_.nodes[id] = std::move(made);
    }

    Module& module_;
    Function* function_ = nullptr;
    NodeId ignored_ = noNode;
    std::map<std::string, std::string_view> structTexts_;
    std::map<std::string, const Type*> structs_;
    std::map<std::tuple<Kind, std::uint32_t, std::uint32_t>, const Type*> simple_;
};

} // namespace

std::shared_ptr<Module> parseModule(std::string_view text, Language language, const std::string& file) {
    auto module = std::make_shared<Module>(Module{language});
    try {
        Parser(*module).parse(text);
    } catch (const Unreadable& line) {
        failKernel({file}, "gpulab cannot read this line of what clang made of the kernel: " +
                               std::string(trim(line.what()).substr(0, 200)));
    }
    return module;
}

} // namespace gpulab::ir
