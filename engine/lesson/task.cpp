#include "lesson/task.h"

namespace gpulab {

void applyCase(const CaseSpec& input, Lesson& lesson) {
    for (const ResourceSpec& varied : input.resources)
        if (ResourceSpec* resource = findNamed(lesson.resources, varied.name))
            *resource = varied;
    if (input.seed)
        for (ResourceSpec& resource : lesson.resources)
            resource.reseed = stableHash(std::to_string(*input.seed));
    lesson.render = input.render.value_or(lesson.render);
}

CheckSpec withFreshCases(CheckSpec check, const Lesson& lesson, std::uint32_t seed) {
    for (CaseSpec input : std::vector(check.cases)) {
        Lesson varied = lesson;
        applyCase(input, varied);
        const auto isRandom = [](const ResourceSpec& each) {
            return each.fill == ResourceSpec::Fill::Random;
        };
        if (input.compare.empty() || std::ranges::none_of(varied.resources, isRandom))
            continue;
        if (const std::string own = "seed " + std::to_string(input.seed.value_or(0));
            input.label.ends_with(own))
            input.label.resize(input.label.size() - own.size());
        else if (!input.label.empty())
            input.label += ", ";
        input.label += "fresh seed " + std::to_string(seed);
        input.seed = static_cast<int>((seed + check.cases.size()) % INT_MAX);
        input.clean = false;
        input.fresh = true;
        check.cases.push_back(std::move(input));
    }
    return check;
}

} // namespace gpulab
