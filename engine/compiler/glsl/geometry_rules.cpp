#include "compiler/glsl/geometry_rules.h"

#include "compiler/glsl/es_profile.h"
#include "compiler/source/lexer.h"

namespace gpulab {
namespace {

constexpr std::string_view extensionLine = "'#extension GL_OES_geometry_shader : require' after the #version";

struct Primitive {
    std::string_view name;
    int vertices = 0;
};
constexpr auto inputPrimitives = std::to_array<Primitive>(
    {{"points", 1}, {"lines", 2}, {"lines_adjacency", 4}, {"triangles", 3}, {"triangles_adjacency", 6}});

bool isOutputPrimitive(std::string_view word) {
    return isOneOf(word, {"points", "line_strip", "triangle_strip"});
}

class RuleCheck {
public:
    explicit RuleCheck(const StageSource& source)
        : source_(source), strict_(source.profile == Profile::Es31) {
        const Tokens all = tokenize(source.code.text);
        for (std::size_t i = 0; i < all.size(); ++i)
            if (directiveAt(all, i) == "extension" && i + 4 < all.size())
                extensions_[all[i + 2].text] = all[i + 4] != "disable";
            else if (all[i].directive == 0)
                tokens_.push_back(all[i]);
        enabled_ = !source.code.text.starts_with("#version 310 es") ||
                   extensions_["GL_OES_geometry_shader"] || extensions_["GL_EXT_geometry_shader"];
    }

    Diagnostics run() {
        checkBuiltIns();
        if (source_.stage != Stage::Geometry)
            return errors_;
        if (!enabled_) {
            errors_.insert(errors_.begin(),
                           {Severity::Error,
                            source_.code.locateName(source_.code.mentions("layout") ? "layout" : "main"),
                            fmt::format("a geometry shader in ES 3.1 needs {}", extensionLine)});
            return errors_;
        }
        checkDeclarations();
        // A faulty layout is not a missing one as well.
        if (errors_.empty())
            checkComplete();
        return errors_;
    }

private:
    /// A value that the layouts may repeat, but not change.
    struct Setting {
        std::string value;
        std::size_t token = 0;
        std::size_t layout = 0;
    };

    template <class... Arguments>
    void fail(const Token& at, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        addUnique(errors_, {{Severity::Error, source_.code.locate(at.line, at.text),
                             fmt::format(format, std::forward<Arguments>(arguments)...)}});
    }

    std::string_view word(std::size_t index) const {
        return index < tokens_.size() ? tokens_[index].text : "";
    }

    /// Outside the geometry stage, the functions' names are free.
    bool definesFunction(std::string_view name) const {
        for (std::size_t i = 1; i < tokens_.size(); ++i)
            if (tokens_[i] == name && tokens_[i - 1].kind == Token::Kind::Identifier &&
                !isOneOf(word(i - 1), {"else", "do", "return"}))
                return true;
        return false;
    }

    bool vertexStageHasLayer() const {
        return !source_.es && std::any_of(extensions_.begin(), extensions_.end(), [](const auto& entry) {
            return entry.first.ends_with("_layer") || entry.first.find("_viewport_") != std::string::npos;
        });
    }

    void checkBuiltIns() {
        const Stage stage = source_.stage;
        for (const Token& token : tokens_) {
            std::string name(token.text);
            if (strict_ && name.starts_with(fmt::format("{}MaxGeometry", esConstantPrefix)))
                name.replace(0, esConstantPrefix.size(), "gl_");
            const bool function = isOneOf(name, {"EmitVertex", "EndPrimitive"}) && !definesFunction(name);
            const bool geometryOnly =
                function || isOneOf(name, {"gl_in", "gl_PrimitiveIDIn", "gl_InvocationID"});
            const bool alsoFragment =
                name == "gl_PrimitiveID" || (name == "gl_Layer" && !vertexStageHasLayer());
            // The profile's own declarations of constants are on no line of the user's.
            if ((!geometryOnly && !alsoFragment && !name.starts_with("gl_MaxGeometry")) ||
                source_.code.locate(token.line).line == 0)
                continue;
            if (geometryOnly && stage != Stage::Geometry)
                fail(token, "'{}' exists only in a geometry shader, and this is a {} shader", name,
                     toString(stage));
            else if (alsoFragment && stage != Stage::Geometry && stage != Stage::Fragment)
                fail(token, "'{}' exists only in geometry and fragment shaders, and this is a {} shader",
                     name, toString(stage));
            else if (!enabled_)
                fail(token, "'{}' needs {}", name, extensionLine);
        }
    }

    /// Goes through the globals in order, since an input's size depends on the layouts before it.
    void checkDeclarations() {
        std::vector<std::size_t> sized;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            if (word(i) == "layout" && word(i + 1) == "(") {
                const std::size_t close = closingBracket(tokens_, i + 1);
                std::size_t next = close + 1;
                while (word(next) == "layout" && word(next + 1) == "(")
                    next = closingBracket(tokens_, next + 1) + 1;
                if (word(next) == ";" || word(next + 1) == ";")
                    checkLayout(i, close, word(next));
                i = close;
            } else if (word(i) == "in" && word(i + 1) != ";") {
                i = checkInputs(i, sized);
            } else if (word(i) == "(" || word(i) == "{") {
                const std::size_t close = closingBracket(tokens_, i);
                for (; i < close; ++i)
                    if (word(i) == "gl_in" && !input() && (strict_ || word(i + 1) == "."))
                        fail(tokens_[i], "'gl_in' has no size yet: put the input layout, such as "
                                         "'layout(triangles) in;', before it");
            }
        }
        for (const std::size_t name : sized)
            checkSize(name);
    }

    const Primitive* input() const {
        const auto found = settings_.find("the input primitive");
        return found == settings_.end() ? nullptr : findNamed(inputPrimitives, found->second.value);
    }

    void checkLayout(std::size_t layout, std::size_t close, std::string_view storage) {
        for (std::size_t i = layout + 2; i < close; ++i) {
            const std::string_view name = word(i);
            const bool isInput = findNamed(inputPrimitives, name) != nullptr;
            if (!isOneOf(word(i - 1), {"(", ","}))
                continue;
            if (isOneOf(name, {"invocations", "max_vertices"}))
                checkNumber(i, layout, storage);
            else if (isInput && storage == "in")
                set("the input primitive", name, i, layout);
            else if (isOutputPrimitive(name) && storage == "out")
                set("the output primitive", name, i, layout);
            else if (isInput && storage == "out")
                fail(tokens_[i], "'{}' is no output primitive: choose points, line_strip or triangle_strip",
                     name);
            else if (isOutputPrimitive(name) && storage == "in")
                fail(tokens_[i],
                     "'{}' is no input primitive: choose points, lines, lines_adjacency, triangles or "
                     "triangles_adjacency",
                     name);
        }
    }

    void checkNumber(std::size_t at, std::size_t layout, std::string_view storage) {
        const std::string_view name = word(at);
        const bool invocations = name == "invocations";
        if (const std::string_view wanted = invocations ? "in" : "out"; storage != wanted)
            return fail(tokens_[at], "'{}' belongs in 'layout(...) {};'", name, wanted);
        const bool negative = word(at + 2) == "-";
        std::string_view digits = word(at + 2 + negative);
        if (digits.ends_with('u') || digits.ends_with('U'))
            digits.remove_suffix(1);
        // glslang judges expressions and octal numbers.
        const bool plain = isOneOf(word(at + 3 + negative), {",", ")"}) &&
                           !(digits.size() > 1 && digits[0] == '0' && isDigit(digits[1]));
        const std::optional<double> number = plain ? parseNumber(digits) : std::nullopt;
        if (!number) {
            settings_.try_emplace(name);
            return;
        }
        const double value = negative ? -*number : *number;
        const int least = invocations ? 1 : 0;
        const int most = invocations ? esMaxInvocations : esMaxOutputVertices;
        if (value < least)
            fail(tokens_[at], "{} is {}, and must be at least {}", name, value, least);
        else if (value > most)
            fail(tokens_[at], "{} is {}, and {} allows {}", name, value,
                 strict_ ? weakestDevice : "the weakest OpenGL 4.5 device", most);
        set(name, fmt::format("{}", value), at, layout);
    }

    void set(std::string_view what, std::string_view value, std::size_t at, std::size_t layout) {
        Setting& setting = settings_[what];
        // Within one layout, desktop GLSL lets the last one win.
        if (setting.value.empty() || (!strict_ && setting.layout == layout))
            setting = {std::string(value), at, layout};
        else if (setting.value != value)
            fail(tokens_[at], "{} is {} here, but {} on line {}", what, value, setting.value,
                 source_.code.locate(tokens_[setting.token].line).line);
    }

    /// Gives the index of the declaration's `;`. The names of inputs with a size of their own go to `sized`.
    std::size_t checkInputs(std::size_t keyword, std::vector<std::size_t>& sized) {
        std::size_t name = keyword;
        std::size_t i = keyword + 1;
        bool inType = true;
        bool typeIsArray = false;
        for (bool array = false; i < tokens_.size(); ++i) {
            if (word(i) == "{" || word(i) == "(") {
                i = closingBracket(tokens_, i);
            } else if (word(i) == "[") {
                const std::size_t close = closingBracket(tokens_, i);
                typeIsArray |= inType && isIdentifier(word(close + 1));
                if (!array && close == i + 1 && strict_ && !input())
                    fail(tokens_[name],
                         "'{}' has no size yet: put the input layout, such as 'layout(triangles) in;', "
                         "before it",
                         word(isIdentifier(word(close + 1)) ? close + 1 : name));
                if (!array && close == i + 2 && !typeIsArray)
                    sized.push_back(name);
                array = true;
                i = close;
            } else if (word(i) == "," || word(i) == ";") {
                if (!array && !typeIsArray)
                    fail(tokens_[name],
                         "the input '{0}' must be an array, with an element for each vertex: write '{0}[]'",
                         word(name));
                array = inType = false;
                if (word(i) == ";")
                    break;
            } else {
                name = i;
            }
        }
        return i;
    }

    void checkSize(std::size_t name) {
        const std::optional<double> size = parseNumber(word(name + 2));
        if (const Primitive* primitive = input(); primitive && size && *size != primitive->vertices)
            fail(tokens_[name],
                 "'{0}' has the size {1}, but the input primitive '{2}' gives it {3}: write '{0}[]'",
                 word(name), *size, primitive->name, primitive->vertices);
    }

    void checkComplete() {
        const auto main = std::find(tokens_.begin(), tokens_.end(), "main");
        for (const auto& [what, example] : {std::pair{"the input primitive", "layout(triangles) in;"},
                                            {"the output primitive", "layout(triangle_strip) out;"},
                                            {"max_vertices", "layout(max_vertices = 3) out;"}})
            if (main != tokens_.end() && !settings_.contains(what))
                fail(*main, "a geometry shader must declare {}, as in '{}'", what, example);
    }

    const StageSource& source_;
    bool strict_;
    bool enabled_ = false;
    Tokens tokens_; ///< Without the directives.
    std::map<std::string_view, bool> extensions_;
    std::map<std::string_view, Setting> settings_;
    Diagnostics errors_;
};

} // namespace

Diagnostics checkGeometryRules(const StageSource& source) {
    return RuleCheck(source).run();
}

} // namespace gpulab
