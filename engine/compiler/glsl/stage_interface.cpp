#include "compiler/glsl/stage_interface.h"

namespace gpulab {
namespace {

std::string placeText(const Location& where) {
    return where.line > 0 ? fmt::format("{}:{}", where.file, where.line) : where.file;
}

bool isBlock(const InterfaceVariable& variable) {
    return isOneOf(split(variable.typeName, '[')[0], {"in", "out", "uniform", "buffer"});
}

/// Equal for two variables just if their types match.
std::string typeText(const InterfaceVariable& variable) {
    const std::size_t bracket = std::min(variable.typeName.find('['), variable.typeName.size());
    std::string text = isBlock(variable) ? "block" : variable.typeName.substr(0, bracket);
    for (const InterfaceVariable& member : variable.members)
        text += fmt::format("{} {} {};", &member == variable.members.data() ? " {" : "", typeText(member),
                            member.name);
    return text + (variable.members.empty() ? "" : " }") + variable.typeName.substr(bracket);
}

/// Compares an earlier stage with a later one, and blames the later.
class PairCheck {
public:
    PairCheck(const StageInterface& earlier, const StageInterface& later, Profile profile, Diagnostics& found)
        : earlier_(earlier), later_(later), strict_(profile == Profile::Es31), found_(found) {}

    bool checkLanguage() {
        if (earlier_.es == later_.es && (!later_.es || earlier_.version == later_.version))
            return true;
        const auto language = [](const StageInterface& stage) {
            return stage.es ? fmt::format("GLSL {} es", stage.version) : "desktop GLSL";
        };
        found_.push_back(
            {Severity::Error,
             {later_.file},
             fmt::format(
                 "the {} shader ({}) is {}, but the {} shader ({}) is {}: give them the same #version",
                 toString(later_.stage), later_.file, language(later_), toString(earlier_.stage),
                 earlier_.file, language(earlier_))});
        return false;
    }

    void checkVaryings() {
        for (const InterfaceVariable& input : later_.inputs) {
            if (input.builtIn)
                continue;
            const InterfaceVariable* output = outputFor(input);
            if (!output) {
                if (input.used)
                    reportMissing(input);
            } else if (typeText(input) != typeText(*output)) {
                differ("input", input, typeText(input), "output", *output, typeText(*output));
            } else if (input.location != output->location &&
                       (strict_ || std::min(input.location, output->location) >= 0)) {
                differ("input", input, locationText(input), "output", *output, locationText(*output));
            } else if (later_.es && input.flat != output->flat) {
                differ("input", input, input.flat ? "flat" : "smooth", "output", *output,
                       output->flat ? "flat" : "smooth");
            }
        }
    }

    void checkUniforms() {
        for (const auto& [kind, list] :
             {std::pair{"uniform", &StageInterface::uniforms}, {"block", &StageInterface::blocks}})
            for (const InterfaceVariable& mine : later_.*list) {
                const InterfaceVariable* theirs = findNamed(earlier_.*list, mine.name);
                if (theirs && typeText(mine) != typeText(*theirs))
                    differ(kind, mine, typeText(mine), kind, *theirs, typeText(*theirs));
                else if (theirs && mine.precision != theirs->precision)
                    differ(kind, mine, mine.precision, kind, *theirs, theirs->precision);
            }
    }

private:
    static std::string locationText(const InterfaceVariable& variable) {
        return variable.location < 0 ? "without a location"
                                     : fmt::format("at location {}", variable.location);
    }

    /// Locations come before names. Several varyings may share one, each with its own components.
    const InterfaceVariable* outputFor(const InterfaceVariable& input) const {
        const InterfaceVariable* named = findNamed(earlier_.outputs, input.name);
        if (input.location < 0 || (named && named->location == input.location))
            return named;
        const InterfaceVariable* placed = nullptr;
        for (const InterfaceVariable& output : earlier_.outputs)
            if (output.location == input.location && (!placed || typeText(output) == typeText(input)))
                placed = &output;
        return placed ? placed : named;
    }

    void reportMissing(const InterfaceVariable& input) {
        Names outputs;
        for (const InterfaceVariable& output : earlier_.outputs)
            if (!output.builtIn)
                outputs.push_back(fmt::format("'{}' ({})", output.name, placeText(output.where)));
        found_.push_back(
            {Severity::Error, input.where,
             fmt::format("the {} shader reads '{}' ({}), but the {} shader ({}) has no such output{}",
                         toString(later_.stage), input.name, placeText(input.where), toString(earlier_.stage),
                         earlier_.file, outputs.empty() ? "" : ", only " + join(outputs, ", "))});
    }

    void differ(std::string_view myKind, const InterfaceVariable& mine, std::string_view myState,
                std::string_view theirKind, const InterfaceVariable& theirs, std::string_view theirState) {
        found_.push_back(
            {Severity::Error, mine.where,
             fmt::format("the {} shader's {} '{}' ({}) is {}, but the {} shader's {} '{}' ({}) is {}",
                         toString(later_.stage), myKind, mine.name, placeText(mine.where), myState,
                         toString(earlier_.stage), theirKind, theirs.name, placeText(theirs.where),
                         theirState)});
        found_.push_back(
            {Severity::Note, theirs.where,
             fmt::format("the {} shader declares '{}' here", toString(earlier_.stage), theirs.name)});
    }

    const StageInterface& earlier_;
    const StageInterface& later_;
    bool strict_;
    Diagnostics& found_;
};

} // namespace

Diagnostics checkStages(std::vector<StageInterface> stages, Profile profile) {
    const auto rank = [](const StageInterface& each) {
        return each.stage == Stage::Fragment ? 2 : each.stage == Stage::Geometry ? 1 : 0;
    };
    std::stable_sort(stages.begin(), stages.end(),
                     [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    Diagnostics found;
    for (std::size_t later = 1; later < stages.size(); ++later) {
        PairCheck neighbours(stages[later - 1], stages[later], profile, found);
        if (!neighbours.checkLanguage())
            return found;
        neighbours.checkVaryings();
        for (std::size_t earlier = 0; earlier < later; ++earlier)
            PairCheck(stages[earlier], stages[later], profile, found).checkUniforms();
    }
    return found;
}

Diagnostics checkDrawMode(const StageInterface& stage, std::string_view mode, const Location& modeWhere) {
    static const std::map<std::string, Names> modes{
        {"points", {"points"}},
        {"lines", {"lines", "line_strip", "line_loop"}},
        {"lines_adjacency", {"lines_adjacency", "line_strip_adjacency"}},
        {"triangles", {"triangles", "triangle_strip", "triangle_fan"}},
        {"triangles_adjacency", {"triangles_adjacency", "triangle_strip_adjacency"}}};
    const GeometryLayout& layout = stage.geometry;
    const auto fitting = modes.find(layout.input);
    if (fitting == modes.end() || contains(fitting->second, mode))
        return {};
    const auto wanted = std::find_if(modes.begin(), modes.end(),
                                     [&](const auto& entry) { return contains(entry.second, mode); });
    return {
        {Severity::Error, layout.inputWhere,
         fmt::format("the geometry shader takes {0} ({1}), but the draw's mode is {2} ({3}): draw {0}{4}",
                     layout.input, placeText(layout.inputWhere), mode, placeText(modeWhere),
                     wanted == modes.end() ? "" : fmt::format(", or write 'layout({}) in;'", wanted->first))},
        {Severity::Note, modeWhere, "the draw's mode is set here"}};
}

} // namespace gpulab
