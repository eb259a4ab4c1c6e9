#include "base/files.h"
#include "base/paths.h"
#include "compiler/clang/opencl_source.h"
#include "formats/data_file.h"
#include "runtime/bind/value_source.h"
#include "runtime/build/bare_lesson.h"
#include "runtime/build/bare_state.h"
#include "runtime/build/builder.h"
#include "runtime/build/uniform_roles.h"

namespace gpulab {
namespace {

using Kind = KernelArgument::Kind;

/// Kernels share a resource or a param where their arguments agree in name and type.
class BareCLesson {
public:
    BareCLesson(const BareFile& file, const MappedSource& source)
        : file_(file), source_(source), where_{file.path}, lesson_{.file = file.path,
                                                                   .folder = folderOf(file.path),
                                                                   .title = fileNameOf(file.path)} {}

    void addPass(const EntryPoint& entry, bool needsName) {
        for (const KernelArgument& argument : entry.arguments) {
            if (argument.kind == Kind::Buffer && file_.request.inputs.contains(argument.name) &&
                count_ == "1024")
                count_ = argument.name + ".count";
            if (argument.kind == Kind::Image && argument.reads && picture_.empty() &&
                kindOfOpenClImage(argument.typeName) == TextureKind::Flat)
                picture_ = argument.name;
        }
        PassSpec pass{.name = plainName(entry.name.substr(0, entry.name.find('<'))), .where = where_};
        if (findNamed(lesson_.passes, pass.name))
            pass.name += fmt::format("_{}", lesson_.passes.size() + 1);
        auto& compute = pass.kind.emplace<ComputeSpec>(
            ComputeSpec{.file = {file_.path, where_}, .threads = {expression(count_)}});
        if (needsName)
            compute.entry = {entry.name.find('<') == std::string::npos ? entry.name : entry.symbol, where_};
        for (const KernelArgument& argument : entry.arguments) {
            const Location declared = source_.locateName(argument.name, entry.name);
            std::string name = plainName(argument.name);
            if (const std::string type =
                    fmt::format("{} {}", static_cast<int>(argument.kind), argument.typeName);
                types_.try_emplace(name, type).first->second != type)
                name = pass.name + "_" + name;
            if (argument.kind == Kind::Buffer || argument.kind == Kind::Image) {
                addResource(entry, argument, name, declared);
                if (name != argument.name)
                    pass.bind.push_back({argument.name, {name, declared}});
                if (argument.kind == Kind::Image)
                    compute.threads = {expression(name + ".width"), expression(name + ".height"),
                                       expression(name + ".layers")};
            } else if (argument.kind == Kind::Local) {
                constexpr double groupThreads = 64;
                compute.groupSize = {groupThreads};
                compute.local.push_back({argument.name,
                                         declared,
                                         {groupThreads * (argument.layout ? argument.layout->size : 64)}});
            } else if (argument.kind == Kind::Value && !isBuiltInUniform(argument.name)) {
                if (const std::string value = addValue(argument, name); value != argument.name)
                    pass.set.push_back({argument.name, declared, {expression(value)}});
            }
        }
        lesson_.passes.push_back(pass);
    }

    Lesson finish() {
        for (std::size_t i = 0; i < std::min(lesson_.resources.size(), maxViews); ++i)
            lesson_.views.push_back({.probe = {lesson_.resources[i].name}});
        if (file_.request.keepsState)
            keepState(lesson_, uses_, file_.notes);
        return lesson_;
    }

private:
    Expression expression(const std::string& text) const { return Expression::parse(text, where_); }

    void addResource(const EntryPoint& entry, const KernelArgument& argument, const std::string& name,
                     const Location& declared) {
        if (ResourceUse* use = findNamed(uses_, name))
            return use->access.add({argument.reads, argument.writes});
        uses_.push_back({name, {argument.reads, argument.writes}, argument.layout.value_or(Layout{})});
        if (argument.kind == Kind::Buffer)
            return lesson_.resources.push_back(
                {.name = name,
                 .where = declared,
                 .type = {bufferTypeOf(argument)},
                 .count = expression(count_),
                 .fill = argument.reads ? ResourceSpec::Fill::Iota : ResourceSpec::Fill::Constant});
        const TextureKind kind = kindOfOpenClImage(argument.typeName).value_or(TextureKind::Flat);
        ResourceSpec& texture =
            lesson_.resources.emplace_back(madeUpTexture(name, declared, kind, argument.reads));
        const auto input = file_.request.inputs.find(name);
        texture.type.text = textureFormatFor(input != file_.request.inputs.end() ? input->second : "");
        for (const ImageCall& call : imageCallsOf(argument.name, entry.name, source_))
            if (call.function.ends_with('i'))
                texture.type.text = call.function.ends_with("ui") ? "rgba32ui" : "rgba32i";
        if (!argument.reads && !picture_.empty() && texture.size.empty())
            texture.size = {expression(picture_ + ".width"), expression(picture_ + ".height")};
    }

    /// Gives the expression for it.
    std::string addValue(const KernelArgument& argument, const std::string& name) {
        const std::vector<Field> scalars = scalarsOf(*argument.layout);
        const Scalar scalar = scalars[0].scalar;
        if (scalars.size() == 1 && roleOf({.name = argument.name, .scalar = scalar}) == Role::Count)
            return count_;
        if (!findNamed(lesson_.params, name))
            lesson_.params.push_back({name,
                                      !isInteger(scalar) ? Param::Type::Float
                                      : isSigned(scalar) ? Param::Type::Int
                                                         : Param::Type::Uint,
                                      std::vector<double>(scalars.size(), 1)});
        return name;
    }

    const BareFile& file_;
    const MappedSource& source_;
    Location where_;
    Lesson lesson_;
    std::string count_ = "1024";
    std::string picture_;
    std::map<std::string, std::string> types_; ///< Of the first argument of each name.
    std::vector<ResourceUse> uses_;
};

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

Lesson bareCLesson(const BareFile& file, const Kernel& kernel) {
    const Location where{file.path};
    const MappedSource& source = kernel.stages[0].code;
    const bool isCuda = kernel.language == Language::Cuda, isProgram = isCuda && source.mentions("main");
    if (kernel.entries.empty())
        failKernel(where, isProgram ? "the file has no kernel function. To run it as a program: gpulab exec, "
                                      "or Run > Run the program"
                          : isCuda  ? "the file has no kernel function, or only templates, which a lesson's "
                                      "\"entry\" must name in full"
                                    : "the file has no kernel function");
    const Names chosen = file.choose(namesOf(kernel.entries));
    if (isProgram)
        file.notes.push_back(
            {Severity::Note, source.locateName("main"),
             fmt::format("main has not run: this is {} alone, on made-up data. For the whole "
                         "program: gpulab exec, or Run > Run the program",
                         join(chosen, " and "))});
    BareCLesson lesson(file, source);
    for (const std::string& name : chosen)
        lesson.addPass(*findNamed(kernel.entries, name), kernel.entries.size() > 1);
    return lesson.finish();
}

} // namespace gpulab
