#include "runtime/build/builder.h"

#include "base/json.h"
#include "lesson/pass_language.h"
#include "runtime/bind/settings_check.h"
#include "runtime/debug/printer.h"
#include "runtime/offer.h"

namespace gpulab {

Builder::Builder(Lesson lesson, Devices& devices, Sources& sources, FileCache& files,
                 KernelCompiler& compiler, Diagnostics& diagnostics)
    : build_(std::make_unique<Build>(std::move(lesson), devices)), devices_(devices), sources_(sources),
      compiler_(compiler), diagnostics_(diagnostics),
      planner_(build_->scope, sources, files,
               [this](const ResourceSpec& spec) { return shapeFromKernel(spec); }) {
    scope().measure = [this](const ResourceSpec& spec, std::string_view property) {
        return planner_.measure(spec, property);
    };
}

std::unique_ptr<Build> Builder::finish(const Build* previous, const LoadRequest& request) {
    assignToVirtualGpu(lesson().passes, request.whyVirtual);
    addLevels();
    compileAll();
    addPlaygroundResources();
    addCounters();
    addUniformParams(request);
    if (previous)
        build_->queueSizes = previous->queueSizes;
    for (const ResourceSpec& spec : lesson().resources) {
        devices_.onActivity(fmt::format("preparing '{}'", spec.name), spec.where);
        const ResourceDesc& desc = planner_.plan(spec).desc;
        addUnique(diagnostics_, planner_.plan(spec).doubts);
        std::shared_ptr<Resource>& resource = build_->resources[spec.name];
        if (previous && previous->resources.contains(spec.name) &&
            previous->resources.at(spec.name)->desc() == desc)
            resource = previous->resources.at(spec.name);
        else
            resource = std::make_shared<Resource>(spec.name, desc, Home{&devices_.chosen()});
    }
    moveOversizedPasses();
    try {
        build_->passes = makePasses(lesson().passes);
    } catch (const Error&) {
        addUnique(diagnostics_, mismatches_);
        throw;
    }
    checkSettings();
    checkLevelsAreWritten();
    if (!mismatches_.empty())
        throw Error(Fault::Kernel, mismatches_);
    for (const PassSpec* spec : kernelPasses(lesson().passes))
        build_->listings[spec->name] = listStages(*spec, *this);
    for (const PassSpec* spec : kernelPasses(lesson().passes))
        if (std::ranges::any_of(shadersOf(*spec),
                                [](const Kernel* kernel) { return kernel->prints != nullptr; }))
            build_->printer = std::make_shared<Printer>();
    for (Device* device : devices_.opened())
        device->check("loading the lesson", {lesson().file});
    chooseHomes();

    for (const ResourceSpec& spec : lesson().resources)
        resource(spec.name).adopt(planner_.plan(spec).initial, spec.persist);
    scope().measure = [build = build_.get()](const ResourceSpec& spec, std::string_view property) {
        return propertyOf(build->resources.at(spec.name)->shape(), property);
    };
    return std::move(build_);
}

/// Each resource lives where its first kernel wants it, so that restoring it needs no copy.
void Builder::chooseHomes() {
    // With no shader in the lesson, what no kernel uses stays beside the others.
    Device* cDevice = nullptr;
    bool hasShaders = !graphs_.empty();
    for (const auto& [spec, kernel] : kernels_)
        if (kernel && isCFamily(kernel->language))
            cDevice = kernel->device;
        else
            hasShaders |= kernel != nullptr;
    std::map<Storage*, Home> chosen;
    for (const ResourceSpec& spec : lesson().resources) {
        Storage& storage = resource(spec.name).storage();
        storage.owner.where = spec.where;
        devices_.onActivity(fmt::format("making '{}'", spec.name), spec.where);
        std::vector<Home> homes;
        for (const auto& [resource, home] : needs_)
            if (resource->name() == spec.name && !contains(homes, home))
                homes.push_back(home);
        if (homes.empty())
            homes.push_back(cDevice && !hasShaders                    ? Home{cDevice, spec.isTexture}
                            : fitsOn(devices_.info(), storage.desc()) ? Home{&devices_.chosen()}
                                                                      : Home{&devices_.virtualGpu()});
        for (const Home home : homes)
            storage.memory(home);
        chosen[&storage] = homes[0];
    }
    // Only now, since the previous build may share these and has to go on if memory runs out.
    for (const auto& [storage, home] : chosen)
        storage->setHome(home);
    build_->mixesHomes =
        std::ranges::any_of(needs_, [&](const auto& need) { return need.second != needs_[0].second; });
}

void Builder::addLevels() {
    for (std::size_t i = 0, given = lesson().resources.size(); i < given; ++i) {
        const ResourceSpec base = lesson().resources[i];
        for (int level = 1; level < base.levels; ++level) {
            if (const ResourceDesc& desc = planner_.plan(base).desc;
                desc.level(level) == desc.level(level - 1))
                break;
            const std::string name = levelName(base.name, level);
            if (const ResourceSpec* taken = findNamed(lesson().resources, name))
                failInput(taken->where, fmt::format("'{}' is the name of a mip level of {}; choose another",
                                                    name, base.name));
            build_->lesson.resources.push_back({.name = name,
                                                .where = base.where,
                                                .isTexture = true,
                                                .type = base.type,
                                                .layers = base.layers,
                                                .kind = base.kind,
                                                .levelOf = base.name,
                                                .level = level,
                                                .persist = base.persist,
                                                .filter = base.filter,
                                                .wrap = base.wrap});
        }
    }
}

void Builder::checkLevelsAreWritten() {
    for (const ResourceSpec& spec : lesson().resources)
        if (spec.level == 1 && std::ranges::none_of(build_->passes, [&](const auto& pass) {
                return contains(pass->writes(), &resource(spec.name));
            }))
            warn(
                spec.where,
                fmt::format(
                    R"(no pass writes the mip levels of {0}, so they are 0; add the pass {{ "mipmaps": "{0}" }})",
                    spec.levelOf));
}

Resource& Builder::resource(const std::string& name) {
    const auto found = build_->resources.find(name);
    if (found == build_->resources.end())
        failInput({lesson().file},
                  fmt::format("there is no resource '{}': its texture has fewer levels", name));
    return *found->second;
}

std::vector<Resource*> Builder::levelsOf(const std::string& name) {
    std::vector levels{&resource(name)};
    for (const ResourceSpec& spec : lesson().resources)
        if (spec.levelOf == name)
            levels.push_back(&resource(spec.name));
    return levels;
}

std::size_t Builder::indexOf(const PassSpec& spec) const {
    return std::find(build_->specs.begin(), build_->specs.end(), &spec) - build_->specs.begin();
}

bool Builder::isSwitchedOff(const PassSpec& spec) const {
    return spec.when && build_->scope.isFixed(*spec.when) && spec.when->evaluate(build_->scope) == 0;
}

Passes Builder::makePasses(const std::vector<PassSpec>& specs) {
    Passes passes;
    for (const PassSpec& spec : specs) {
        use(spec.when);
        use(spec.bytes);
        if (isSwitchedOff(spec))
            continue;
        passes.push_back(
            std::visit([&](const auto& kind) { return makePass(spec, kind, *this); }, spec.kind));
        for (const Pass::Need& need : passes.back()->needs())
            needs_.emplace_back(need.resource, passes.back()->homeOf(need));
        build_->mayHitLoopCap |= passes.back()->hasLoops() && passes.back()->device()->info().cappedLoops;
    }
    return passes;
}

const ResourceSpec* Builder::findResource(const PassSpec& spec, const Names& names) const {
    for (const std::string& name : names)
        for (const NamedWord& bound : spec.bind) {
            // An HLSL buffer's counter goes with it.
            const bool isCounter = name == counterName(bound.name) && !findNamed(spec.bind, name);
            if (bound.name == name || isCounter)
                return findNamed(lesson().resources,
                                 isCounter ? counterName(bound.value.text) : bound.value.text);
        }
    for (const std::string& name : names)
        if (const ResourceSpec* found = findNamed(lesson().resources, plainName(name)))
            return found;
    return nullptr;
}

Resource& Builder::bind(const PassSpec& spec, const Names& names, bool texture, const Location& where,
                        const std::string& format, bool hasLength) {
    const ResourceSpec* found = findResource(spec, names);
    if (!found) {
        const std::string name = plainName(names.back().ends_with(']') ? names[0] : names.back());
        const auto picture = std::ranges::find(lesson().resources, true, &ResourceSpec::isTexture);
        Json entry = texture ? Json::object().set("texture", format.empty() ? "rgba8" : format)
                             : Json::object().set("buffer", "struct");
        if (texture)
            entry.set("size",
                      picture == lesson().resources.end()
                          ? Json("render")
                          : Json::arrayOf(Names{picture->name + ".width", picture->name + ".height"}));
        else if (!hasLength)
            entry.set("count", 1024);
        throw Mendable(where,
                       fmt::format("the lesson has no resource called '{}'{}",
                                   names.back().ends_with(']') ? name : join(names, "' or '"),
                                   suggestion(names.back(), namesOf(lesson().resources))),
                       {fmt::format("Add {} {}", texture ? "texture" : "buffer", name), "resources", name,
                        entry.dump(false)});
    }
    if (contains(names, found->name))
        noteByName(spec, found->name, found->name);
    if (found->isTexture != texture)
        failInput(where,
                  fmt::format("'{}' needs a {}, but {} is a {}", names.back(), texture ? "texture" : "buffer",
                              found->name, texture ? "buffer" : "texture"));
    return resource(found->name);
}

Resource& Builder::groupCounts(const Word& name) {
    Resource& counts = resource(name.text);
    if (counts.isTexture() || counts.shape().bytes() < 12)
        failInput(name.where,
                  fmt::format("{} must be a buffer that starts with three uint group counts", name.text));
    return counts;
}

void Builder::checkBuffer(const PassSpec& spec, const BufferUse& use, const Resource& resource) {
    if (std::ranges::count(spec.reinterpret, resource.name(), &Word::text) == 0)
        report(gpulab::checkBuffer(use, resource));
}

void Builder::report(const Diagnostics& found) {
    for (const Diagnostic& each : found)
        addUnique(each.severity == Severity::Error ? mismatches_ : diagnostics_, {each});
}

void Builder::checkSettings() {
    std::vector<PassKernels> passes;
    for (const PassSpec* spec : kernelPasses(lesson().passes)) {
        PassKernels& pass = passes.emplace_back(PassKernels{spec, shadersOf(*spec)});
        if (runsC(*spec))
            pass.entry = &entryOf(*spec);
        for (const NamedValues& set : spec->set)
            if (reached_.contains({spec->name, set.name}))
                pass.reached.push_back(set.name);
    }
    Diagnostics errors;
    for (const Diagnostic& each : gpulab::checkSettings(lesson(), passes, sources_))
        addUnique(each.severity == Severity::Error ? errors : diagnostics_, {each});
    if (!errors.empty()) {
        addUnique(errors, mismatches_);
        throw Error(Fault::Input, errors);
    }
}

void Builder::use(const Expressions& expressions) {
    for (const Expression& expression : expressions)
        scope().use(expression);
}

void Builder::use(const std::optional<Expression>& expression) {
    if (expression)
        scope().use(*expression);
}

void Builder::warn(const Location& where, const std::string& message) {
    addUnique(diagnostics_, {{Severity::Warning, where, message}});
}

} // namespace gpulab
