#pragma once

#include "runtime/bind/binding_checks.h"
#include "runtime/build/build.h"
#include "runtime/build/kernel_compiler.h"
#include "runtime/build/playground_resources.h"
#include "runtime/build/resource_planner.h"
#include "runtime/request.h"

#include <set>

namespace gpulab {

/// Turns a lesson into a Build, and serves the passes as they are made. Until `finish` has succeeded,
/// the previous build is untouched.
class Builder {
public:
    Builder(Lesson lesson, Devices& devices, Sources& sources, FileCache& files, KernelCompiler& compiler,
            Diagnostics& diagnostics);

    /// Takes over the previous build's resources where their name and description are the same.
    std::unique_ptr<Build> finish(const Build* previous, const LoadRequest& request);

    const Lesson& lesson() const { return build_->lesson; }
    Devices& devices() const { return devices_; }
    bool simulated() const { return compiler_.forSanitizer(); }
    LessonScope& scope() { return build_->scope; }
    std::size_t indexOf(const PassSpec& spec) const;
    std::size_t passCount() const { return build_->specs.size(); }

    Passes makePasses(const std::vector<PassSpec>& specs);
    std::shared_ptr<const Kernel> kernelOf(const PassSpec& spec);
    /// A draw pass's kernel, linked to record these outputs.
    std::shared_ptr<const Kernel> recordingKernelOf(const PassSpec& spec, const Names& captured);
    /// Of an OpenCL or CUDA pass.
    const EntryPoint& entryOf(const PassSpec& spec);
    std::shared_ptr<const GraphKernels> graphOf(const PassSpec& spec);
    /// What the pass's queues have grown to, in this build and those before.
    std::shared_ptr<graph::QueueSizes> queueSizesOf(const PassSpec& spec);
    void noteGraph(GraphPass& pass) { build_->graphs.push_back(&pass); }
    void noteCapture(VertexCapture& capture) { build_->vertexCaptures.push_back(&capture); }
    Resource& resource(const std::string& name);
    /// It, and its further mip levels.
    std::vector<Resource*> levelsOf(const std::string& name);
    /// The resource for a kernel's variable that goes by any of `names`; the pass's "bind" comes first.
    const ResourceSpec* findResource(const PassSpec& spec, const Names& names) const;
    /// The same, but it must exist and be of the right kind. `format`, or `hasLength` for a block of a fixed
    /// size, shape the resource that is offered if there is none.
    Resource& bind(const PassSpec& spec, const Names& names, bool texture, const Location& where,
                   const std::string& format = "", bool hasLength = false);
    void noteByName(const PassSpec& spec, const std::string& inKernel, const std::string& inLesson) {
        build_->byName[spec.name][inKernel] = inLesson;
    }

    /// The buffer that "indirect" names.
    Resource& groupCounts(const Word& name);
    /// Reports a mismatch, unless the pass says that it is meant.
    void checkBuffer(const PassSpec& spec, const BufferUse& use, const Resource& resource);
    /// Errors among them let the other passes be made, so that all are listed at once, and then end the
    /// build.
    void report(const Diagnostics& found);
    /// A uniform or an argument takes the pass's "set" entry of this name.
    void noteReached(const PassSpec& spec, const std::string& name) { reached_.emplace(spec.name, name); }

    void use(const Expressions& expressions);
    void use(const std::optional<Expression>& expression);
    void warn(const Location& where, const std::string& message);

private:
    bool isSwitchedOff(const PassSpec& spec) const;
    std::vector<const PassSpec*> kernelPasses(const std::vector<PassSpec>& specs) const;
    CompileRequest requestOf(const PassSpec& spec);
    /// A graph has one for each node that runs; an OpenCL or CUDA pass has none.
    std::vector<const Kernel*> shadersOf(const PassSpec& spec);
    void addLevels();
    void checkLevelsAreWritten();
    void compileAll();
    void assignToVirtualGpu(const std::vector<PassSpec>& specs, const std::string& why);
    std::string whyTooLarge(const PassSpec& spec);
    void moveOversizedPasses();
    void addPlaygroundResources();
    void addCounters();
    void addUniformParams(const LoadRequest& request);
    void chooseHomes();
    void checkSettings();
    Shape shapeFromKernel(const ResourceSpec& resource);

    std::unique_ptr<Build> build_;
    Devices& devices_;
    Sources& sources_;
    KernelCompiler& compiler_;
    Diagnostics& diagnostics_;
    ResourcePlanner planner_;
    std::map<const PassSpec*, std::shared_ptr<const Kernel>> kernels_;
    std::map<const PassSpec*, std::string>
        whyVirtual_; ///< As far as the lesson tells, apart from the kernel.
    std::map<const PassSpec*, std::shared_ptr<const GraphKernels>> graphs_;
    Diagnostics mismatches_;
    std::set<std::pair<std::string, std::string>> reached_; ///< By pass and name.
    std::vector<std::pair<Resource*, Home>> needs_;         ///< Of all passes, in order.
};

/// Gives the param the request's value for it, if there is one.
void applySetting(const LoadRequest& request, Param& param);

} // namespace gpulab
