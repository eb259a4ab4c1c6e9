#include "runtime/build/bare_lesson.h"

#include "base/files.h"
#include "base/paths.h"
#include "compiler/source/lexer.h"
#include "formats/data_file.h"
#include "runtime/bind/value_source.h"
#include "runtime/build/bare_state.h"
#include "runtime/build/builder.h"
#include "runtime/build/uniform_roles.h"

#include <utility>

namespace gpulab {
namespace {

constexpr double defaultCount = 1024;
constexpr double defaultSide = 32;

bool readsSecondAxis(const StageSource& source) {
    const Tokens tokens = tokenize(source.code.text);
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i)
        if (isOneOf(tokens[i].text, {"gl_GlobalInvocationID", "gl_WorkGroupID"}) &&
            (tokens[i + 1] != "." || tokens[i + 2] != "x"))
            return true;
    return false;
}

/// Whether it may sample the texture at a level that is not plainly 0.
bool asksForLevels(const StageSource& source, const std::string& texture,
                   const std::vector<ImageInfo>& images) {
    const Tokens tokens = tokenize(source.code.text);
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (!isOneOf(tokens[i].text, {"textureLod", "textureGrad"}) ||
            (tokens[i + 2] != texture && findNamed(images, tokens[i + 2].text)))
            continue;
        const std::size_t close = closingBracket(tokens, i + 1);
        if (tokens[close - 2] != "," ||
            parseNumber(replaceAll(std::string(tokens[close - 1].text), "f", "")) != 0)
            return true;
    }
    return source.shadertoy;
}

/// A stand-in that declares all that a graph's nodes do.
Shader unionOf(const std::vector<const Kernel*>& kernels) {
    Shader all{kernels.at(0)->language};
    for (const Kernel* kernel : kernels) {
        all.stages.insert(all.stages.end(), kernel->stages.begin(), kernel->stages.end());
        all.hlslNames.insert(kernel->hlslNames.begin(), kernel->hlslNames.end());
        all.hlslUniforms.insert(all.hlslUniforms.end(), kernel->hlslUniforms.begin(),
                                kernel->hlslUniforms.end());
        all.reflection.add(kernel->reflection);
    }
    return all;
}

class BareLesson {
public:
    BareLesson(const BareFile& file, const std::vector<const Kernel*>& kernels)
        : request_(file.request), notes_(file.notes), kernels_(kernels),
          kernel_(unionOf(kernels)), where_{file.path}, lesson_{.file = file.path,
                                                                .folder = folderOf(file.path),
                                                                .title = fileNameOf(file.path)} {}

    /// `given` are resources that need no guessing. `entries` has a name for each kernel, if the file has
    /// several.
    Lesson make(const std::vector<ResourceSpec>& given = {}, bool isGraph = false,
                const Names& entries = {}) {
        lesson_.resources = given;
        const bool compute = isCompute();
        if (!isGraph && findNamed(given, renderTargetName))
            outputTexture_ = renderTargetName;
        addTextures();
        addBuffers();
        addParams();
        sizeOpenBuffers();
        PassSpec pass{
            .name = lesson_.title.substr(0, lesson_.title.rfind('.')), .where = where_, .set = sets_};
        if (isGraph) {
            pass.kind =
                GraphSpec{{lesson_.file, where_}, {entries.empty() ? "" : entries[0], where_}, {{where_}}};
            lesson_.passes.push_back(pass);
        } else if (compute) {
            addComputePasses(pass, entries);
        } else {
            lesson_.resources.push_back(
                {.name = renderTargetName, .where = where_, .isTexture = true, .type = {renderTargetFormat}});
            pass.kind = DrawSpec{.fragment = {lesson_.file}, .targets = {{renderTargetName, where_}}};
            lesson_.passes.push_back(pass);
        }
        if (request_.keepsState)
            keepState(lesson_, uses_, notes_);
        Names shown = namesOf(lesson_.resources);
        std::erase_if(shown, [&](const std::string& name) {
            return findNamed(given, name) && isOneOf(name, {fontName, persistentScratchName});
        });
        const std::size_t count = std::min(shown.size(), compute ? maxViews : 1);
        for (std::size_t i = 0; i < count; ++i)
            lesson_.views.push_back({.probe = {shown[isGraph ? i : shown.size() - count + i]}});
        // Reflection lists them by first use; a reader expects the order of the declarations.
        const auto line = [&](const ViewSpec& view) {
            return findNamed(lesson_.resources, view.probe.resource)->where.line;
        };
        std::stable_sort(lesson_.views.begin(), lesson_.views.end(),
                         [&](const auto& a, const auto& b) { return line(a) < line(b); });
        return lesson_;
    }

private:
    bool isCompute() const { return kernel_.stages[0].stage == Stage::Compute; }
    Expression expression(const std::string& text) const { return Expression::parse(text, where_); }

    void addComputePasses(PassSpec pass, const Names& entries) {
        for (std::size_t i = 0; i < kernels_.size(); ++i) {
            const std::string entry = entries.empty() ? "" : entries[i];
            if (!entry.empty())
                pass.name = findNamed(lesson_.passes, entry) ? fmt::format("{} {}", entry, i + 1) : entry;
            pass.kind = ComputeSpec{
                .file = {lesson_.file}, .entry = {entry, where_}, .threads = threads(*kernels_[i])};
            lesson_.passes.push_back(pass);
        }
    }

    std::string resourceOf(const ImageInfo& image) const { return plainName(kernel_.userName(image.name)); }

    /// Outputs of a compute kernel take the size of its first input picture.
    void addTextures() {
        std::string firstInput;
        for (const bool outputs : {false, true})
            for (const ImageInfo& image : kernel_.reflection.images) {
                const std::string name = resourceOf(image);
                if (image.access.writes != outputs || findNamed(lesson_.resources, name))
                    continue;
                ResourceSpec spec = textureFor(image, name);
                const bool isFlat = spec.kind == TextureKind::Flat;
                if (isFlat && !firstInput.empty())
                    spec.size = {expression(firstInput + ".width"), expression(firstInput + ".height")};
                else if (isFlat && (!spec.file.empty() || request_.inputs.contains(name)))
                    firstInput = name;
                if (outputs && outputTexture_.empty())
                    outputTexture_ = name;
                if (spec.levels > 1)
                    lesson_.passes.push_back({.name = "mipmaps " + name,
                                              .where = spec.where,
                                              .kind = MipmapsSpec{{name, spec.where}},
                                              .once = true});
                lesson_.resources.push_back(spec);
                uses_.push_back({name, image.access});
            }
    }

    ResourceSpec textureFor(ImageInfo image, const std::string& name) const {
        for (const ImageInfo& other : kernel_.reflection.images)
            image.shadow |= other.shadow && resourceOf(other) == name;
        ResourceSpec spec =
            madeUpTexture(name, kernel_.locate(image.name), image.kind.value_or(TextureKind::Flat),
                          image.access.reads && !image.access.atomic && !image.shadow);
        const auto input = request_.inputs.find(name);
        const char* anyFormat = image.shadow ? "depth"
                                : image.scalar == Scalar::F32
                                    ? textureFormatFor(input != request_.inputs.end() ? input->second : "")
                                : image.scalar == Scalar::I32 ? "rgba32i"
                                                              : "rgba32ui";
        spec.type = {image.format.empty() ? anyFormat : image.format, spec.where};
        if (image.name.starts_with("iChannel"))
            spec.wrap = Wrap::Repeat;
        if (image.sampled && image.scalar == Scalar::F32 && !image.shadow &&
            std::ranges::any_of(kernel_.stages, [&](const StageSource& stage) {
                return asksForLevels(stage, image.name, kernel_.reflection.images);
            }))
            spec.levels = allLevels;
        return spec;
    }

    void addBuffers() {
        for (const BlockInfo& block : kernel_.reflection.blocks) {
            const Names names = kernel_.bindingNames(block);
            if (!block.storage || (kernel_.isHlsl() && findNamed(lesson_.resources, plainName(names[0]))))
                continue;
            if (!block.counts.empty()) {
                const Expression start =
                    block.startsFull ? expression(plainName(block.counts) + ".count") : 0;
                lesson_.resources.push_back({.name = plainName(names[0]),
                                             .where = kernel_.locate(block.name),
                                             .type = {"uint"},
                                             .count = 1,
                                             .values = {start}});
                continue;
            }
            // `--input` may use any of its names; otherwise it goes by the one that the code uses.
            const auto given = std::find_if(names.begin(), names.end(),
                                            [&](const auto& name) { return request_.inputs.contains(name); });
            ResourceSpec spec{.name = given != names.end() ? *given
                                      : block.instance.empty() || block.instance[0] == '[' || kernel_.isHlsl()
                                          ? names.back()
                                          : block.instance};
            if (findNamed(lesson_.resources, spec.name))
                spec.name = block.name;
            spec.name = resourcesOfBlocks_[block.name] = plainName(spec.name);
            uses_.push_back({spec.name, block.access, block.shape().element});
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
        std::vector<PipelineVariable> uniforms;
        for (const Kernel* kernel : kernels_)
            uniforms.insert(uniforms.end(), kernel->pipeline->uniforms.begin(),
                            kernel->pipeline->uniforms.end());
        for (const BlockInfo& block : kernel_.reflection.blocks)
            for (std::size_t i = 0; !block.storage && i < block.layout.children.size(); ++i) {
                const Layout& member = block.layout.children[i];
                const std::vector<Field> scalars = scalarsOf(member);
                // An HLSL row counts as a column, as it does in the translation.
                const bool matrix = member.kind == Layout::Kind::Array && member.children[0].isVector() &&
                                    !member.typeName.ends_with(']');
                const int columns = matrix ? static_cast<int>(member.length) : 1;
                uniforms.push_back({member.name, -1, scalars[0].scalar,
                                    static_cast<int>(scalars.size()) / columns, columns, 1,
                                    std::vector<double>(scalars.size())});
            }
        for (const SpecializationConstant& constant : kernel_.stages.back().constants)
            lesson_.params.push_back(
                paramFor({.name = constant.name, .scalar = constant.scalar, .initial = {constant.value}},
                         kernel_.locate(constant.name)));
        for (PipelineVariable& uniform : uniforms) {
            const std::string inGlsl = std::exchange(uniform.name, kernel_.userName(uniform.name));
            const bool supplied = isBuiltInUniform(uniform.name) || uniform.name.starts_with("gpulab_") ||
                                  (kernel_.isHlsl() && isPlaygroundConstant(uniform.name));
            if (!supplied && !findNamed(lesson_.params, uniform.name) && !findNamed(sets_, uniform.name))
                addUniform(uniform, inGlsl);
        }
    }

    void addUniform(const PipelineVariable& uniform, const std::string& inGlsl) {
        Param param = paramFor(uniform, kernel_.locate(inGlsl));
        const Role role = roleOf(uniform);
        const bool initialised = kernel_.hasInitialiser(inGlsl);
        const bool given = request_.params.contains(uniform.name);
        const bool hasInput = firstBufferInput() != nullptr;
        const bool sizesBuffers = role == Role::Count && countParam_.empty() && !openBuffers_.empty();
        const bool sizesGrid = (role == Role::Width || role == Role::Height || role == Role::Size) &&
                               target().empty() && !openBuffers_.empty() && !hasInput;
        if (sizesBuffers && (given || !hasInput)) {
            countParam_ = param.name;
            param.value = {initialised ? param.value[0] : defaultCount};
            param.min = 1;
        } else if (sizesGrid && uniform.rows <= 2) {
            if (role != Role::Height)
                grid_[0] = param.name + (role == Role::Size ? ".x" : "");
            if (role != Role::Width)
                grid_[1] = param.name + (role == Role::Size ? ".y" : "");
            if (!initialised)
                param.value.assign(param.value.size(), defaultSide);
            param.min = 1;
        } else if (const Names texts = valuesOf(role);
                   !texts.empty() && !given && (sizesBuffers || !initialised)) {
            NamedValues& set = sets_.emplace_back(NamedValues{uniform.name, where_});
            for (int i = 0; i < uniform.rows; ++i)
                set.values.push_back(expression(texts[i]));
            return;
        } else if (!initialised) {
            for (std::size_t i = 0; i < param.value.size(); ++i)
                param.value[i] = uniform.columns == 1 || i % uniform.rows == i / uniform.rows;
            if (!given)
                param.help = fmt::format("nothing gives '{0}' a value, so it starts at {1}; declare it with "
                                         "one, or use its control or --set {0}=VALUE",
                                         param.name, uniform.columns == 1 ? "1" : "the identity");
        }
        if (const Layout* layout = kernel_.hlslLayoutOf(uniform.name)) {
            const std::vector<double> byRow = param.value;
            const std::vector<std::size_t> order = positionsByColumn(*layout);
            for (std::size_t i = 0; i < order.size() && order.size() == byRow.size(); ++i)
                param.value[order[i]] = byRow[i];
        }
        lesson_.params.push_back(param);
    }

    /// The texture that has a thread for each texel, if any.
    std::string target() const {
        if (!isCompute())
            return renderTargetName;
        const bool hasTexture = !lesson_.resources.empty() && lesson_.resources[0].isTexture;
        return outputTexture_.empty() && hasTexture ? lesson_.resources[0].name : outputTexture_;
    }

    /// The same among those that one kernel uses.
    std::string targetOf(const Kernel& kernel) const {
        for (const bool outputs : {true, false})
            for (const ImageInfo& image : kernel.reflection.images)
                if (image.access.writes == outputs && kernels_.size() > 1)
                    return resourceOf(image);
        return kernels_.size() > 1 ? "" : target();
    }

    /// An expression for each component that the role can have; none if this kernel has nothing to offer.
    Names valuesOf(Role role) const {
        const std::string width = target() + ".width";
        const std::string height = target() + ".height";
        if (role == Role::Time || role == Role::Frame)
            return {role == Role::Time ? "time" : "frame"};
        if (role == Role::Mouse)
            return {"mouse.x", kernel_.stages.back().shadertoy ? height + " - mouse.y" : "mouse.y",
                    "mouse.down", "0"};
        if (role == Role::Count && !openBuffers_.empty())
            return {(firstBufferInput() ? *firstBufferInput() : openBuffers_[0]) + ".count"};
        if (role == Role::Count && fixedCount_ > 1)
            return {std::to_string(fixedCount_)};
        if (target().empty())
            return {};
        return role == Role::Width       ? Names{width}
               : role == Role::Height    ? Names{height}
               : role == Role::Size      ? Names{width, height, "1"}
               : role == Role::TexelSize ? Names{"1 / " + width, "1 / " + height}
                                         : Names{};
    }

    bool hasGrid() const { return !grid_[0].empty() && countParam_.empty(); }
    /// A width alone means a square.
    const std::string& gridHeight() const { return grid_[grid_[1].empty() ? 0 : 1]; }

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
                                 : hasGrid()               ? expression(grid_[0] + " * " + gridHeight())
                                 : !outputTexture_.empty() ? expression(outputTexture_ + ".count")
                                                           : defaultCount;
        for (const std::string& name : openBuffers_)
            findNamed(lesson_.resources, name)->count = count;
    }

    Expressions threads(const Kernel& kernel) const {
        if (const std::string texture = targetOf(kernel); !texture.empty())
            return {expression(texture + ".width"), expression(texture + ".height"),
                    expression(texture + ".layers")};
        if (hasGrid() && readsSecondAxis(kernel.stages[0]))
            return {expression(grid_[0]), expression(gridHeight())};
        for (const BlockInfo& block : kernel.reflection.blocks)
            if (const auto found = resourcesOfBlocks_.find(block.name);
                found != resourcesOfBlocks_.end() && contains(openBuffers_, found->second))
                return {expression(found->second + ".count")};
        return {static_cast<double>(fixedCount_)};
    }

    const LoadRequest& request_;
    Diagnostics& notes_;
    std::vector<const Kernel*> kernels_;
    Shader kernel_;
    Location where_;
    Lesson lesson_;
    std::vector<NamedValues> sets_;
    std::string outputTexture_;
    std::string countParam_;
    std::array<std::string, 2> grid_; ///< The params that give the buffers a width and a height.
    Names openBuffers_;
    std::map<std::string, std::string> resourcesOfBlocks_;
    std::vector<ResourceUse> uses_;
    std::size_t fixedCount_ = 1;
};

Lesson bareHlslLesson(CompileRequest source, const BareFile& file, KernelCompiler& compiler,
                      const DeviceInfo& device) {
    const bool isGraph = compiler.isGraph(source);
    Names entries = isGraph ? file.request.entries : file.choose(compiler.hlslKernelNames(source));
    std::vector<std::shared_ptr<const Kernel>> held;
    std::vector<const Kernel*> kernels;
    for (std::size_t i = 0; i < std::max<std::size_t>(entries.size(), 1); ++i) {
        source.entry = entries.empty() ? "" : entries[i];
        if (isGraph)
            kernels = compiler.graph(source)->all();
        else
            kernels.push_back(held.emplace_back(compiler.kernel(source)).get());
    }
    std::vector<ResourceSpec> given = playgroundResources(
        unionOf(kernels), [&](const std::string& name) { return !isGraph || name != renderTargetName; },
        device, file.notes);
    if (isGraph)
        given.insert(given.begin(), playgroundTarget({file.path}));
    else if (entries.size() == 1 && file.entries.size() == 1)
        entries.clear();
    return BareLesson(file, kernels).make(given, isGraph, entries);
}

} // namespace

Names BareFile::choose(const Names& kernels) const {
    entries = kernels;
    Names chosen;
    for (const std::string& entry : request.entries)
        if (contains(kernels, entry))
            chosen.push_back(entry);
        else if (request.strict)
            failInput({path}, fmt::format("there is no kernel '{}'{}", entry, suggestion(entry, kernels)));
    if (!chosen.empty() || kernels.size() < 2 || request.wantsJson)
        return chosen.empty() ? kernels : chosen;
    const std::string first = contains(kernels, "main") ? "main" : kernels[0];
    Names others = kernels;
    std::erase(others, first);
    notes.push_back(
        {Severity::Note,
         {path},
         fmt::format(
             "only {} runs. The file also has {}; choose with --entry, or under Parameters in the window",
             first, join(others, ", "))});
    return {first};
}

ResourceSpec madeUpTexture(const std::string& name, const Location& where, TextureKind kind, bool isInput) {
    ResourceSpec spec{.name = name, .where = where, .isTexture = true};
    spec.kind = *kindWithSuffix(replaceAll(suffixOf(kind), "Array", ""));
    if (isArray(kind))
        spec.layers = 4;
    if (spec.kind != TextureKind::Flat)
        spec.size.assign(isCube(kind) ? 1 : axesOf(kind), axesOf(kind) == 1 ? defaultCount : defaultSide);
    if (isInput && kind == TextureKind::Flat)
        spec.file = {shippedPath("assets/still-life.jpg"), where};
    else if (isInput && kind != TextureKind::Array)
        spec.fill = ResourceSpec::Fill::Random;
    return spec;
}

Lesson bareLesson(const BareFile& bare, KernelCompiler& compiler, const DeviceInfo& device) {
    const auto& [file, request, notes, entries] = bare;
    CompileRequest source{.files = {{file, {file}}}, .entryNamedAt = {file}, .defines = request.defines};
    const Language language = compiler.languageIn({file});
    if (isCFamily(language))
        return bareCLesson(bare, *compiler.kernel(source));
    if (language == Language::Hlsl)
        return bareHlslLesson(source, bare, compiler, device);
    bare.choose({"main"});
    source.profile = request.profile.empty() ? Profile::Gl45 : parseProfile(request.profile);
    source.files[0].namedAt = {};
    const Stage stage = compiler.preprocess(source)[0].stage;
    if (stage == Stage::Geometry)
        failInput({file},
                  fmt::format("a geometry shader needs a vertex shader to feed it: give it a draw pass in a "
                              "lesson.json, as in {{\"vertex\": \"points.vert\", \"geometry\": \"{0}\", "
                              "\"capture\": \"emitted\"}}. `gpulab compile {0}` checks it alone",
                              fileNameOf(file)));
    if (stage == Stage::Vertex)
        failInput({file}, "a vertex shader cannot run by itself; give it a draw pass in a lesson.json");
    if (stage == Stage::Fragment)
        source.defines["GPULAB_OPAQUE"] = "1";
    const auto kernel = compiler.kernel(source);
    return BareLesson(bare, {kernel.get()}).make();
}

} // namespace gpulab
