#include "lesson/catalog.h"
#include "runtime/bind/value_source.h"
#include "runtime/build/builder.h"
#include "runtime/build/uniform_roles.h"

#include <fmt/format.h>

namespace gpulab {

void applySetting(const LoadRequest& request, Param& param) try {
    if (const auto given = request.params.find(param.name); given != request.params.end())
        assign(param, given->second);
} catch (const Error&) {
    if (request.strict)
        throw;
}

/// A uniform that is declared with a value, and gets none from the lesson, has a control all the same.
void Builder::addUniformParams(const LoadRequest& request) {
    std::vector<Param> params;
    Names unfit;
    for (const PassSpec* spec : kernelPasses(lesson().passes))
        for (const Kernel* kernel : shadersOf(*spec))
            for (const PipelineVariable& uniform : kernel->pipeline->uniforms) {
                Param param = paramFor(uniform, kernel->locate(uniform.name));
                param.name = kernel->userName(uniform.name);
                const Param* earlier = findNamed(params, param.name);
                if (findNamed(spec->set, param.name))
                    continue;
                if (!kernel->hasInitialiser(uniform.name) || uniform.isArray || uniform.columns > 1 ||
                    uniform.scalar == Scalar::F64 ||
                    (earlier && (earlier->value != param.value || earlier->type != param.type)))
                    unfit.push_back(param.name);
                else if (!earlier)
                    params.push_back(param);
            }
    for (Param& param : params)
        if (isIdentifier(param.name) && !contains(unfit, param.name) && !scope().knows(param.name) &&
            !findNamed(lesson().params, param.name) && !findNamed(lesson().resources, param.name) &&
            !isBuiltInUniform(param.name) && !isPlaygroundConstant(param.name) &&
            !param.name.starts_with("gpulab_") && !isKernelFile(lesson().file)) {
            applySetting(request, param);
            build_->lesson.params.push_back(std::move(param));
        }
    for (const auto& [name, value] : request.params)
        if (request.strict && !findNamed(lesson().params, name))
            failInput({}, fmt::format("the lesson has no param '{}'{}", name,
                                      suggestion(name, namesOf(lesson().params))));
}

} // namespace gpulab
