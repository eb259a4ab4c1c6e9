#include "runtime/kernel_places.h"

#include "runtime/kernel.h"

namespace gpulab {

std::vector<GlslSource> withOwnPlaces(std::vector<GlslSource> stages) {
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        MappedSource& code = stages[stage].code;
        code.file = std::to_string(stage);
        stages[stage].problems.clear();
        for (std::size_t i = 0; i < code.origins.size(); ++i)
            code.origins[i] = {code.file, code.origins[i].line > 0 ? static_cast<int>(i + 1) : 0};
    }
    return stages;
}

void restorePlace(Location& place, const std::vector<GlslSource>& stages) {
    const MappedSource& code = stages[static_cast<std::size_t>(parseNumber(place.file).value_or(0))].code;
    const int column = place.column;
    place = place.line > 0 ? code.origins[place.line - 1] : Location{code.file};
    if (column > 0)
        place.column = column;
}

Diagnostics withUserPlaces(Diagnostics diagnostics, const std::vector<GlslSource>& stages) {
    for (Diagnostic& diagnostic : diagnostics) {
        restorePlace(diagnostic.where, stages);
        if (stages[0].code.translated)
            diagnostic.message.insert(0, translatedPrefix);
    }
    Diagnostics unique; // Two stages may include one file.
    addUnique(unique, diagnostics);
    return unique;
}

namespace {

void restorePlaces(std::vector<InterfaceVariable>& variables, const std::vector<GlslSource>& stages) {
    for (InterfaceVariable& variable : variables) {
        if (!variable.where.file.empty())
            restorePlace(variable.where, stages);
        restorePlaces(variable.members, stages);
    }
}

} // namespace

std::vector<StageInterface> withUserPlaces(std::vector<StageInterface> interfaces,
                                           const std::vector<GlslSource>& stages) {
    for (StageInterface& each : interfaces) {
        each.file = std::ranges::find(stages, each.stage, &GlslSource::stage)->code.file;
        for (auto* variables : {&each.uniforms, &each.blocks, &each.inputs, &each.outputs})
            restorePlaces(*variables, stages);
        if (each.stage == Stage::Geometry)
            restorePlace(each.geometry.inputWhere, stages);
    }
    return interfaces;
}

} // namespace gpulab
