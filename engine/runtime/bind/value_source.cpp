#include "runtime/bind/value_source.h"

#include "lesson/pass_language.h"
#include "runtime/build/builder.h"
#include "runtime/offer.h"

#include <cmath>

namespace gpulab {
namespace {

/// Shadertoy's: the drag position, then the press position. Its x is negative once the button is up, and its
/// y after the frame of the click.
ValueSource shadertoyMouse(double height, std::size_t numbers) {
    return [=](const LessonScope& scope, double* out) {
        const Mouse& mouse = scope.frame.mouse;
        const double sign = mouse.down ? 1 : -1;
        const std::array all{mouse.dragged[0], height - mouse.dragged[1], sign * mouse.pressed[0],
                             (mouse.down && scope.frame.click ? 1 : -1) * (height - mouse.pressed[1])};
        for (std::size_t i = 0; i < numbers; ++i)
            out[i] = mouse.presses > 0 && i < all.size() ? all[i] : 0;
    };
}

Names playgroundExpressions(const std::string& name, const PassSpec& spec, const Builder& builder) {
    const ResourceSpec* texture = builder.findResource(spec, {renderTargetName});
    const std::string target = texture && texture->isTexture ? texture->name : "render";
    return name == "RenderSize"      ? Names{target + ".width", target + ".height"}
           : name == "MousePosition" ? Names{"mouse.x", "mouse.y"}
                                     : Names{"time"};
}

/// Expressions for a built-in uniform; a declaration with fewer components takes the first ones.
Names builtInExpressions(const std::string& name, const PassSpec& spec, const Builder& builder) {
    if (isPlaygroundConstant(name) && runsHlsl(spec))
        return playgroundExpressions(name, spec, builder);
    const auto* draw = std::get_if<DrawSpec>(&spec.kind);
    const std::string target = draw && !draw->targets.empty() ? draw->targets[0].text : "render";
    if (isOneOf(name, {"time", "frame", "iteration"}))
        return {name};
    if (name == "iTime" || name == "iFrame")
        return {name == "iTime" ? "time" : "frame"};
    if (name == "iFrameRate")
        return {fmt::format("{}", framesPerSecond)};
    if (name == "iSampleRate")
        return {"44100"};
    if (name == "iChannelTime")
        return {"0"};
    if (name == "iDate")
        return {"2000", "0", "1", "time"};
    if (name == "mouse")
        return {"mouse.x", "mouse.y", "mouse.down", "0"};
    if (name == "resolution" || name == "iResolution")
        return {target + ".width", target + ".height", "1"};
    Names sizes;
    for (int channel = 0; name == "iChannelResolution" && channel < 4; ++channel) {
        const ResourceSpec* texture = builder.findResource(spec, {fmt::format("iChannel{}", channel)});
        for (const char* side : {".width", ".height", ".layers"})
            sizes.push_back(texture && texture->isTexture ? texture->name + side : "0");
    }
    return sizes;
}

ValueSource fromExpressions(const Expressions& expressions, std::size_t numbers, Builder& builder) {
    builder.use(expressions);
    return [=](const LessonScope& scope, double* out) {
        for (std::size_t i = 0; i < numbers; ++i)
            out[i] = expressions[expressions.size() > 1 ? i : 0].evaluate(scope);
    };
}

/// A negative number may stand for a large unsigned one, as in C.
ValueSource withinRange(const ValueSource& source, std::size_t numbers, Scalar scalar,
                        const std::string& name, const Location& where) {
    return [=](const LessonScope& scope, double* out) {
        source(scope, out);
        const double span = std::ldexp(1, static_cast<int>(8 * sizeOf(scalar)));
        for (const double value : std::span(out, numbers))
            if (scalar != Scalar::Bool &&
                (isInteger(scalar) ? !(value >= -span / 2 && value < (isSigned(scalar) ? span / 2 : span))
                                   : !fits(scalar, value)))
                failInput(where, fmt::format("the kernel's '{}' cannot take this value: {}", name,
                                             cannotHold(scalar, fmt::format("{}", value))));
    };
}

void addPositionsByColumn(const Layout& layout, std::vector<std::size_t>& positions) {
    const std::size_t first = positions.size();
    const std::string& type = layout.typeName;
    const bool matrix =
        layout.kind == Layout::Kind::Array && isDigit(type.back()) && type[type.size() - 2] == 'x';
    if (matrix) {
        for (std::size_t row = 0; row < layout.length; ++row)
            for (int column = 0; column < type.back() - '0'; ++column)
                positions.push_back(first + column * layout.length + row);
    } else if (layout.kind == Layout::Kind::Scalar) {
        positions.push_back(first);
    } else {
        for (std::size_t i = 0; i < std::max<std::size_t>(layout.length, 1); ++i)
            for (const Layout& child : layout.children)
                addPositionsByColumn(child, positions);
    }
}

} // namespace

std::vector<std::size_t> positionsByColumn(const Layout& layout) {
    std::vector<std::size_t> positions;
    addPositionsByColumn(layout, positions);
    return positions;
}

bool isBuiltInUniform(std::string_view name) {
    return isOneOf(name, {"time", "frame", "iteration", "mouse", "resolution", "iTime", "iTimeDelta",
                          "iFrame", "iFrameRate", "iDate", "iMouse", "iResolution", "iChannelResolution",
                          "iChannelTime", "iSampleRate"});
}

bool isPlaygroundConstant(std::string_view name) {
    return isOneOf(name, {"RenderSize", "MousePosition", "InputState", "Time"});
}

ValueSource findValue(const std::string& name, std::size_t numbers, const Location& where,
                      const PassSpec& spec, Builder& builder, Scalar scalar) {
    const auto checkCount = [&](std::size_t given, const Location& place) {
        if (given != 1 && given != numbers)
            failInput(place, fmt::format("the kernel's '{}' takes {} number(s), and is given {}", name,
                                         numbers, given));
    };
    const NamedValues* set = findNamed(spec.set, name);
    if (set)
        builder.noteReached(spec, name);
    const std::string& paramName = !set ? name : set->values.size() == 1 ? set->values[0].text() : "";
    if (const Param* param = findNamed(builder.lesson().params, paramName)) {
        if (!set)
            builder.noteByName(spec, name, name);
        std::vector<double> values = param->value;
        if (param->type == Param::Type::Colour && numbers >= 3 && numbers <= 4)
            values.resize(numbers, 1);
        checkCount(values.size(), set ? set->where : where);
        values.resize(numbers, values.front() + 0.0);
        return withinRange([values](const LessonScope&, double* out) { std::ranges::copy(values, out); },
                           numbers, scalar, name, set ? set->where : where);
    }
    if (!set)
        set = findNamed(builder.lesson().lets, name);
    if (set) {
        checkCount(set->values.size(), set->where);
        return withinRange(fromExpressions(set->values, numbers, builder), numbers, scalar, name, set->where);
    }

    if (name == "iTimeDelta")
        return
            [=](const LessonScope& scope, double* out) { std::fill_n(out, numbers, scope.frame.timeDelta); };
    if (name == "InputState" && runsHlsl(spec)) {
        builder.scope().noteUse("mouse");
        builder.scope().noteUse("keys");
        return [=](const LessonScope& scope, double* out) {
            using enum Button;
            const Buttons held = scope.frame.held | (scope.frame.mouse.down ? bitOf(MouseLeft) : 0);
            // The Work Graph Playground's bits, from the highest.
            unsigned state = 0;
            for (const Button button :
                 {D, S, A, W, Right, Down, Left, Up, Space, MouseRight, MouseMiddle, MouseLeft})
                state = state << 1U | static_cast<unsigned>((held & bitOf(button)).any());
            std::fill_n(out, numbers, state);
        };
    }
    if (name == "iMouse") {
        builder.scope().noteUse("mouse");
        const std::string height = builtInExpressions("iResolution", spec, builder)[1];
        return shadertoyMouse(Expression::parse(height, where).evaluate(builder.scope()), numbers);
    }
    Expressions expressions;
    for (const std::string& text : builtInExpressions(name, spec, builder))
        expressions.push_back(Expression::parse(text, where));
    if (expressions.empty())
        return {};
    expressions.resize(std::min(numbers, expressions.size()));
    checkCount(expressions.size(), where);
    return fromExpressions(expressions, numbers, builder);
}

ValueSource findValue(const std::string& name, const Layout& layout, bool hlsl, const Location& where,
                      const PassSpec& spec, Builder& builder) {
    const std::vector<Field> scalars = scalarsOf(layout);
    const bool uniform =
        std::ranges::all_of(scalars, [&](const Field& each) { return each.scalar == scalars[0].scalar; });
    ValueSource source = findValue(name, scalars.size(), where, spec, builder,
                                   uniform && !scalars.empty() ? scalars[0].scalar : Scalar::F64);
    if (!source || !hlsl)
        return source;
    return [source, positions = positionsByColumn(layout)](const LessonScope& scope, double* out) {
        std::vector<double> given(positions.size());
        source(scope, given.data());
        std::ranges::transform(positions, out, [&](std::size_t position) { return given[position]; });
    };
}

void failNoValue(const std::string& name, const Location& where, const PassSpec& spec, const Builder& builder,
                 Scalar scalar, std::size_t numbers) {
    for (const NamedValues& set : spec.set)
        if (set.name.ends_with("." + name) || set.name.starts_with(name + "["))
            failInput(set.where, fmt::format("the value of '{}' cannot reach the kernel: set \"{}\", as a "
                                             "whole and by that name alone",
                                             set.name, name));
    const std::string hint = didYouMean(name, namesOf(builder.lesson().params));
    const std::string message = fmt::format(
        "nothing gives '{}' a value{}", name,
        !hint.empty() ? hint : ": add a param of that name to lesson.json, or \"set\" it in the pass");
    if (numbers > 4 || !isIdentifier(name))
        failInput(where, message);
    std::string type = scalar == Scalar::Bool ? "bool"
                       : !isInteger(scalar)   ? "float"
                       : isSigned(scalar)     ? "int"
                                              : "uint";
    if (numbers > 1)
        type = fmt::format("{}vec{}", isInteger(scalar) ? isSigned(scalar) ? "i" : "u" : "", numbers);
    throw Mendable(where, message,
                   {"Add param " + name, "params", name,
                    fmt::format(R"({{"type": "{}", "value": {}}})", type, type == "bool" ? "true" : "1")});
}

} // namespace gpulab
