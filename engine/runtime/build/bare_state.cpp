#include "runtime/build/bare_state.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

std::string withoutDirection(const std::string& name) {
    std::string rest = replaceAll(toLower(name), "_", "");
    for (const std::string_view word :
         {"input", "output", "previous", "current", "source", "target", "dest", "prev", "next", "read",
          "write", "src", "dst", "old", "new", "out", "in"})
        if (rest.starts_with(word) || rest.ends_with(word))
            return rest.erase(rest.ends_with(word) ? rest.size() - word.size() : 0, word.size());
    return rest;
}

} // namespace

void keepState(Lesson& lesson, const std::vector<ResourceUse>& uses, Diagnostics& notes) {
    const auto specOf = [&](const ResourceUse& use) { return findNamed(lesson.resources, use.name); };
    const auto alike = [&](const ResourceUse& to, bool writes) {
        std::vector<const ResourceUse*> found;
        for (const ResourceUse& use : uses)
            if (use.access.writes == writes && use.element == to.element &&
                specOf(use)->type.text == specOf(to)->type.text &&
                specOf(use)->wholeKind() == specOf(to)->wholeKind())
                found.push_back(&use);
        return found;
    };
    for (const ResourceUse& output : uses) {
        specOf(output)->persist |= output.access.writes;
        if (!output.access.writes)
            continue;
        const std::vector<const ResourceUse*> inputs = alike(output, false);
        const bool isOnlyPair = inputs.size() == 1 && alike(output, true).size() == 1 && !output.access.reads;
        for (const ResourceUse* input : inputs) {
            if (!isOnlyPair && withoutDirection(input->name) != withoutDirection(output.name))
                continue;
            const Location where = specOf(*input)->where;
            // First, so that a frame ends with its input beside its output.
            lesson.passes.insert(lesson.passes.begin(),
                                 {.name = "keep " + input->name,
                                  .where = where,
                                  .kind = CopySpec{{output.name, where}, {input->name, where}},
                                  .when = Expression::parse("frame > 0", where)});
            specOf(*input)->persist = true;
            notes.push_back(
                {Severity::Note, where,
                 fmt::format("each frame, {} starts as the frame before left {}", input->name, output.name)});
        }
    }
}

} // namespace gpulab
