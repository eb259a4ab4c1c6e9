#include "base/files.h"
#include "base/paths.h"
#include "compiler/clang/opencl_source.h"
#include "formats/data_file.h"
#include "runtime/bind/value_source.h"
#include "runtime/build/bare_lesson.h"
#include "runtime/build/builder.h"
#include "runtime/build/uniform_roles.h"

namespace gpulab {
namespace {

using Kind = KernelArgument::Kind;

/// A lesson's buffer type for what a pointer points to. A `void` is shown as uint.
std::string bufferType(const KernelArgument& argument) {
    if (!argument.layout)
        return "uint";
    const Layout& layout = *argument.layout;
    const bool numbers = layout.kind == Layout::Kind::Scalar || layout.isVector();
    const std::string name =
        numbers ? vectorLayout(layout.scalar, std::max<int>(layout.length, 1)).typeName : "";
    return layoutOfType(name) ? name : "struct";
}

} // namespace

Lesson bareOpenClLesson(const std::string& file, const LoadRequest& request, const Kernel& kernel) {
    const Location where{file};
    const MappedSource& source = kernel.stages[0].code;
    const Names names = namesOf(kernel.pipeline->entries);
    if (names.size() > 1)
        failInput(
            where,
            fmt::format("the file has several kernels ({}), so it needs a lesson.json with a pass for each",
                        join(names, ", ")));
    const EntryPoint& entry = findEntry(kernel.pipeline->entries, "", source.file, where);
    const auto expression = [&](const std::string& text) { return Expression::parse(text, where); };

    Lesson lesson{.file = file, .folder = folderOf(file), .title = fileNameOf(file)};
    std::string count = "1024";
    std::string picture;
    for (const KernelArgument& argument : entry.arguments) {
        if (argument.kind == Kind::Buffer && request.inputs.contains(argument.name) && count == "1024")
            count = argument.name + ".count";
        if (argument.kind == Kind::Image && argument.reads && picture.empty())
            picture = argument.name;
    }

    PassSpec pass{.name = entry.name, .where = where};
    ComputeSpec compute{.file = {file, where}, .threads = {expression(count)}};
    for (const KernelArgument& argument : entry.arguments) {
        const Location declared = source.locateName(argument.name, entry.name);
        if (argument.kind == Kind::Buffer) {
            lesson.resources.push_back(
                {.name = argument.name,
                 .where = declared,
                 .type = {bufferType(argument)},
                 .count = expression(count),
                 .fill = argument.reads ? ResourceSpec::Fill::Iota : ResourceSpec::Fill::Constant});
        } else if (argument.kind == Kind::Image) {
            const auto input = request.inputs.find(argument.name);
            const char* format = textureFormatFor(input != request.inputs.end() ? input->second : "");
            for (const ImageCall& call : imageCallsOf(argument.name, entry.name, source))
                format = call.function.ends_with("ui")  ? "rgba32ui"
                         : call.function.ends_with('i') ? "rgba32i"
                                                        : format;
            ResourceSpec& texture =
                lesson.resources.emplace_back(ResourceSpec{argument.name, declared, true, {format}});
            if (argument.reads)
                texture.file = {shippedPath("assets/still-life.jpg"), declared};
            else if (!picture.empty())
                texture.size = {expression(picture + ".width"), expression(picture + ".height")};
            compute.threads = {expression(argument.name + ".width"), expression(argument.name + ".height")};
        } else if (argument.kind == Kind::Local) {
            constexpr double groupThreads = 64;
            compute.groupSize = {groupThreads};
            compute.local.push_back(
                {argument.name, declared, {groupThreads * (argument.layout ? argument.layout->size : 64)}});
        } else if (argument.kind == Kind::Value && !isBuiltInUniform(argument.name)) {
            const std::vector<Field> scalars = scalarsOf(*argument.layout);
            const Scalar scalar = scalars[0].scalar;
            if (scalars.size() == 1 && roleOf({.name = argument.name, .scalar = scalar}) == Role::Count)
                pass.set.push_back({argument.name, declared, {expression(count)}});
            else
                lesson.params.push_back({argument.name,
                                         !isInteger(scalar) ? Param::Type::Float
                                         : isSigned(scalar) ? Param::Type::Int
                                                            : Param::Type::Uint,
                                         std::vector<double>(scalars.size(), 1)});
        }
    }
    pass.kind = compute;
    lesson.passes.push_back(pass);
    for (std::size_t i = 0; i < std::min(lesson.resources.size(), maxViews); ++i)
        lesson.views.push_back({.probe = {lesson.resources[i].name}});
    return lesson;
}

} // namespace gpulab
