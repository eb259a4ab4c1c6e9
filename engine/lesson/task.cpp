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

} // namespace gpulab
