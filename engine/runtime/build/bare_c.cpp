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

/// `matrix_width` for `matrix.width`.
std::string plainName(std::string path) {
    std::ranges::replace_if(
        path, [](char c) { return !isIdentifierChar(c); }, '_');
    return path;
}

} // namespace

std::string bufferTypeOf(const KernelArgument& argument) {
    if (!argument.layout)
        return "uint";
    const Layout& layout = *argument.layout;
    const bool numbers = layout.kind == Layout::Kind::Scalar || layout.isVector();
    const std::string name =
        numbers ? vectorLayout(layout.scalar, std::max<int>(layout.length, 1)).typeName : "";
    return layoutOfType(name) ? name : "struct";
}

Lesson bareCLesson(const std::string& file, const LoadRequest& request, const Kernel& kernel,
                   Diagnostics& notes) {
    const Location where{file};
    const MappedSource& source = kernel.stages[0].code;
    const bool isCuda = kernel.language == Language::Cuda, isProgram = isCuda && source.mentions("main");
    if (kernel.entries.empty())
        failKernel(where, isProgram ? "the file has no kernel function. To run it as a program: gpulab exec, "
                                      "or Run > Run the program"
                          : isCuda  ? "the file has no kernel function, or only templates, which a lesson's "
                                      "\"entry\" must name in full"
                                    : "the file has no kernel function");
    const EntryPoint& entry = kernel.entries[0];
    const Names names = namesOf(kernel.entries);
    if (isProgram)
        notes.push_back({Severity::Note, source.locateName("main"),
                         fmt::format("main has not run: this is {} alone, on made-up data. For the whole "
                                     "program: gpulab exec, or "
                                     "Run > Run the program",
                                     entry.name)});
    else if (names.size() > 1)
        notes.push_back({Severity::Note, where,
                         fmt::format("only {} runs; a lesson.json can have a pass for each of {}", entry.name,
                                     join(names, ", "))});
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

    PassSpec pass{.name = plainName(entry.name.substr(0, entry.name.find('<'))), .where = where};
    ComputeSpec compute{.file = {file, where}, .threads = {expression(count)}};
    if (names.size() > 1)
        compute.entry = {entry.name.find('<') == std::string::npos ? entry.name : entry.symbol, where};
    for (const KernelArgument& argument : entry.arguments) {
        const Location declared = source.locateName(argument.name, entry.name);
        const std::string name = plainName(argument.name);
        if (argument.kind == Kind::Buffer) {
            if (name != argument.name)
                pass.bind.push_back({argument.name, {name, declared}});
            lesson.resources.push_back(
                {.name = name,
                 .where = declared,
                 .type = {bufferTypeOf(argument)},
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
                lesson.params.push_back({name,
                                         !isInteger(scalar) ? Param::Type::Float
                                         : isSigned(scalar) ? Param::Type::Int
                                                            : Param::Type::Uint,
                                         std::vector<double>(scalars.size(), 1)});
            if (name != argument.name && !findNamed(pass.set, argument.name))
                pass.set.push_back({argument.name, declared, {expression(name)}});
        }
    }
    pass.kind = compute;
    lesson.passes.push_back(pass);
    for (std::size_t i = 0; i < std::min(lesson.resources.size(), maxViews); ++i)
        lesson.views.push_back({.probe = {lesson.resources[i].name}});
    return lesson;
}

} // namespace gpulab
