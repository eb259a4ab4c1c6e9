#include "runtime/bare_lesson.h"

#include "base/files.h"
#include "base/paths.h"
#include "kernel/includes.h"
#include "runtime/builder.h"
#include "runtime/passes/value_source.h"

#include <cmath>

namespace gpulab {
namespace {

constexpr double defaultCount = 1024;

bool namesACount(const gl::Variable& uniform) {
    return isInteger(uniform.scalar) && uniform.scalar != Scalar::Bool && uniform.numbers() == 1 &&
           isOneOf(toLower(uniform.name), {"n", "count", "length", "size", "num_elements", "numelements"});
}

/// A slider around the value in the declaration. Without one, a value at which most kernels show something.
Param paramFor(const gl::Variable& uniform, const Location& where) {
    Param param{.name = uniform.name, .value = uniform.initial, .where = where};
    const std::string lower = toLower(uniform.name);
    const bool colour = lower.find("colo") != std::string::npos || lower.find("tint") != std::string::npos;
    param.type = uniform.scalar == Scalar::Bool && uniform.numbers() == 1 ? Param::Type::Switch
                 : isInteger(uniform.scalar)
                     ? (isSigned(uniform.scalar) ? Param::Type::Int : Param::Type::Uint)
                 : colour && uniform.rows >= 3 && uniform.numbers() <= 4 ? Param::Type::Colour
                                                                         : Param::Type::Float;
    for (double& value : param.value)
        value = parseNumber(fmt::format("{}", static_cast<float>(value))).value_or(0);
    if (isInteger(uniform.scalar))
        param.value = uniform.initial;
    return param;
}

class BareLesson {
public:
    BareLesson(const std::string& file, const LoadRequest& request, const Kernel& kernel)
        : request_(request), kernel_(kernel), where_{file}, lesson_{.file = file,
                                                                    .folder = folderOf(file),
                                                                    .title = fileNameOf(file)} {}

    Lesson make() {
        const bool compute = kernel_.stages[0].stage == Stage::Compute;
        addTextures();
        addBuffers();
        addParams();
        sizeOpenBuffers();
        PassSpec pass{
            .name = lesson_.title.substr(0, lesson_.title.rfind('.')), .where = where_, .set = sets_};
        if (compute) {
            pass.kind = ComputeSpec{.file = {lesson_.file}, .threads = threads()};
        } else {
            lesson_.resources.push_back(
                {.name = renderTargetName, .where = where_, .isTexture = true, .type = {"rgba8"}});
            pass.kind = DrawSpec{.fragment = {lesson_.file}, .targets = {{renderTargetName, where_}}};
        }
        lesson_.passes.push_back(pass);
        const std::size_t skipped =
            lesson_.resources.size() - std::min(lesson_.resources.size(), compute ? maxViews : 1);
        for (std::size_t i = skipped; i < lesson_.resources.size(); ++i)
            lesson_.views.push_back({.probe = {lesson_.resources[i].name}});
        return lesson_;
    }

private:
    Expression expression(const std::string& text) const { return Expression::parse(text, where_); }

    /// Inputs start with a picture. Outputs of a compute kernel take the size of its first input.
    void addTextures() {
        std::string firstInput;
        for (const bool outputs : {false, true})
            for (const ImageInfo& image : kernel_.reflection.images) {
                if (image.access.writes != outputs)
                    continue;
                const char* anyFormat = image.scalar == Scalar::F32   ? "rgba8"
                                        : image.scalar == Scalar::I32 ? "rgba32i"
                                                                      : "rgba32ui";
                ResourceSpec spec{.name = image.name, .where = kernel_.locate(image.name), .isTexture = true};
                spec.type = {image.format.empty() ? anyFormat : image.format, spec.where};
                if (image.layered)
                    spec.layers = 4;
                if (image.name.starts_with("iChannel"))
                    spec.wrap = ResourceSpec::Wrap::Repeat;
                if (image.access.reads && !image.access.atomic && !image.layered)
                    spec.file = {shippedPath("assets/still-life.jpg"), spec.where};
                if (!firstInput.empty())
                    spec.size = {expression(firstInput + ".width"), expression(firstInput + ".height")};
                else if (!spec.file.empty() || request_.inputs.contains(spec.name))
                    firstInput = spec.name;
                if (outputs && outputTexture_.empty())
                    outputTexture_ = spec.name;
                lesson_.resources.push_back(spec);
            }
    }

    void addBuffers() {
        for (const BlockInfo& block : kernel_.reflection.blocks) {
            if (!block.storage)
                continue;
            const Names names = block.bindingNames();
            // `--input` may use any of its names; otherwise it goes by the one that the code uses.
            const auto given = std::find_if(names.begin(), names.end(),
                                            [&](const auto& name) { return request_.inputs.contains(name); });
            ResourceSpec spec{.name = given != names.end()     ? *given
                                      : block.instance.empty() ? names.back()
                                                               : block.instance};
            if (findNamed(lesson_.resources, spec.name))
                spec.name = block.name;
            spec.where = kernel_.locate(block.name);
            spec.type = {"struct", spec.where};
            const bool open = block.shape().count == 0;
            if (block.access.reads && !block.access.atomic && (open || block.shape().count > 1))
                spec.fill = ResourceSpec::Fill::Iota;
            if (open)
                openBuffers_.push_back(spec.name);
            else if (block.shape().count > fixedCount_)
                fixedCount_ = block.shape().count;
            lesson_.resources.push_back(spec);
        }
    }

    void addParams() {
        std::vector<gl::Variable> uniforms = kernel_.program.uniforms();
        for (const BlockInfo& block : kernel_.reflection.blocks)
            for (std::size_t i = 0; !block.storage && i < block.layout.children.size(); ++i) {
                const Layout& member = block.layout.children[i];
                const std::vector<Field> scalars = scalarsOf(member);
                uniforms.push_back({member.name, -1, scalars[0].scalar, static_cast<int>(scalars.size()), 1,
                                    1, std::vector<double>(scalars.size())});
            }
        for (const gl::Variable& uniform : uniforms) {
            if (isBuiltInUniform(uniform.name) || uniform.name.starts_with("gpulab_"))
                continue;
            Param param = paramFor(uniform, kernel_.locate(uniform.name));
            const bool initialised = kernel_.hasInitialiser(uniform.name);
            if (namesACount(uniform) && countParam_.empty() && !openBuffers_.empty()) {
                if (const std::string* input = firstBufferInput();
                    input && !request_.params.contains(uniform.name)) {
                    sets_.push_back({uniform.name, where_, {expression(*input + ".count")}});
                    continue;
                }
                countParam_ = param.name;
                param.value = {initialised ? param.value[0] : defaultCount};
                param.min = 1;
            } else if (!initialised) {
                for (std::size_t i = 0; i < param.value.size(); ++i)
                    param.value[i] = uniform.columns == 1 || i % uniform.rows == i / uniform.rows;
            }
            lesson_.params.push_back(param);
        }
    }

    const std::string* firstBufferInput() const {
        for (const std::string& name : openBuffers_)
            if (request_.inputs.contains(name))
                return &name;
        return nullptr;
    }

    void sizeOpenBuffers() {
        const std::string* input = firstBufferInput();
        const Expression count = input                     ? expression(*input + ".count")
                                 : !countParam_.empty()    ? expression(countParam_)
                                 : !outputTexture_.empty() ? expression(outputTexture_ + ".count")
                                                           : defaultCount;
        for (const std::string& name : openBuffers_)
            findNamed(lesson_.resources, name)->count = count;
    }

    Expressions threads() const {
        const ResourceSpec* texture = findNamed(lesson_.resources, outputTexture_);
        if (!texture && !lesson_.resources.empty() && lesson_.resources[0].isTexture)
            texture = lesson_.resources.data();
        if (texture)
            return {expression(texture->name + ".width"), expression(texture->name + ".height"),
                    expression(texture->name + ".layers")};
        if (!openBuffers_.empty())
            return {expression(openBuffers_[0] + ".count")};
        return {static_cast<double>(fixedCount_)};
    }

    const LoadRequest& request_;
    const Kernel& kernel_;
    Location where_;
    Lesson lesson_;
    std::vector<NamedValues> sets_;
    std::string outputTexture_;
    std::string countParam_;
    Names openBuffers_;
    std::size_t fixedCount_ = 1;
};

} // namespace

Lesson bareLesson(const std::string& file, const LoadRequest& request, Sources& sources, Device& device) {
    const Stage stage = stageOf(expandIncludes(file, sources));
    if (stage == Stage::Vertex)
        failInput({file}, "a vertex shader cannot run by itself; give it a draw pass in a lesson.json");
    Defines defines;
    if (stage == Stage::Fragment)
        defines["GPULAB_OPAQUE"] = "1";
    device.onActivity("compiling", {file});
    const auto kernel =
        device.kernels().get({loadStage({file}, stage, defines, sources, device.info())}, request.guard);
    return BareLesson(file, request, *kernel).make();
}

} // namespace gpulab
