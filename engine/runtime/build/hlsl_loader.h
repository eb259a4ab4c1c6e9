#pragma once

#include "compiler/hlsl/module.h"
#include "graph/topology.h"
#include "lesson/lesson.h"
#include "runtime/build/kernel_library.h"
#include "runtime/lesson_info.h"

namespace gpulab {

class Devices;

/// A linked work graph. Both lists go with `topology.nodes`, and are empty where a node never runs.
struct GraphKernels {
    graph::Topology topology;
    std::vector<std::shared_ptr<const Kernel>> kernels;
    std::vector<std::vector<Location>> sites;

    /// The kernels of the nodes that run.
    std::vector<const Kernel*> all() const;
};

/// The text that a driver gets for a kernel that is no node.
StageSource kernelSource(const hlsl::Translation& translation);

/// Turns the HLSL of one load into kernels. It parses a file once for each set of defines.
class HlslLoader {
public:
    struct Request {
        Word file;
        Word entry;
        Defines defines;
        /// The format of the texture behind a name; "" if the lesson has none.
        std::function<std::string(const std::string& name)> formatOf = [](auto&&) { return ""; };
    };

    HlslLoader(Devices& device, Sources& sources, bool guard, Diagnostics& diagnostics,
               bool simulated = false)
        : device_(device), sources_(sources), guard_(guard), diagnostics_(diagnostics),
          simulated_(simulated) {}

    /// Whether this load is for the simulator, so that each kernel also gets its `unguarded`.
    bool simulated() const { return simulated_; }

    const hlsl::Module& module(const Request& request);
    std::shared_ptr<const Kernel> kernel(const Request& request);
    std::shared_ptr<const GraphKernels> graph(const Request& request);
    /// All that was translated, even if the driver refused it.
    const std::vector<GeneratedGlsl>& generated() const { return generated_; }

private:
    hlsl::Target targetOf(const Request& request) const;
    std::shared_ptr<Kernel> compile(StageSource source, const hlsl::Translation& translation,
                                    const std::string& name, const Location& where);
    void addUnguarded(Kernel& kernel, StageSource source, const std::string& name);

    Devices& device_;
    Sources& sources_;
    bool guard_;
    Diagnostics& diagnostics_;
    bool simulated_;
    std::map<std::pair<std::string, Defines>, hlsl::Module> modules_;
    std::map<std::pair<const hlsl::Module*, std::string>, std::shared_ptr<const GraphKernels>> graphs_;
    std::vector<GeneratedGlsl> generated_;
};

} // namespace gpulab
