#include "compiler/glsl/own_locations.h"

namespace gpulab {

std::vector<StageSource> withOwnLocations(std::vector<StageSource> stages) {
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        MappedSource& code = stages[stage].code;
        code.file = std::to_string(stage);
        stages[stage].problems.clear();
        for (std::size_t i = 0; i < code.origins.size(); ++i)
            code.origins[i] = {code.file, code.origins[i].line > 0 ? static_cast<int>(i + 1) : 0};
    }
    return stages;
}

std::string textOf(const std::vector<StageSource>& stages) {
    std::string text = toString(stages[0].profile);
    for (const StageSource& stage : stages)
        text += toString(stage.stage) + stage.code.text;
    return text;
}

void restoreLocation(Location& place, const std::vector<StageSource>& stages) {
    const MappedSource& code = stages[static_cast<std::size_t>(parseNumber(place.file).value_or(0))].code;
    const int column = place.column;
    place = place.line > 0 ? code.origins[place.line - 1] : Location{code.file};
    if (column > 0)
        place.column = column;
}

Diagnostics withUserLocations(Diagnostics diagnostics, const std::vector<StageSource>& stages) {
    for (Diagnostic& diagnostic : diagnostics) {
        restoreLocation(diagnostic.where, stages);
        if (stages[0].code.translated)
            diagnostic.message.insert(0, translatedPrefix);
    }
    Diagnostics unique; // Two stages may include one file.
    addUnique(unique, diagnostics);
    return unique;
}

namespace {

void restoreLocations(std::vector<InterfaceVariable>& variables, const std::vector<StageSource>& stages) {
    for (InterfaceVariable& variable : variables) {
        if (!variable.where.file.empty())
            restoreLocation(variable.where, stages);
        restoreLocations(variable.members, stages);
    }
}

} // namespace

std::vector<StageInterface> withUserLocations(std::vector<StageInterface> interfaces,
                                              const std::vector<StageSource>& stages) {
    for (StageInterface& each : interfaces) {
        each.file = std::ranges::find(stages, each.stage, &StageSource::stage)->code.file;
        for (auto* variables : {&each.uniforms, &each.blocks, &each.inputs, &each.outputs})
            restoreLocations(*variables, stages);
        if (each.stage == Stage::Geometry)
            restoreLocation(each.geometry.inputWhere, stages);
    }
    return interfaces;
}

} // namespace gpulab
