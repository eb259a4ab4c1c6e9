#include "graph/kernels.h"

#include "base/files.h"
#include "base/paths.h"
#include "graph/lockstep.h"
#include "graph/node_facts.h"

namespace gpulab::graph {
namespace {

/// The largest output array whose targets a group counts in shared memory.
constexpr std::uint32_t mostTallies = 32;

std::string shader(const std::string& name) {
    const auto read = [](const std::string& file) {
        return readText(shippedPath("shaders/graph/" + file)).text;
    };
    return replaceAll(read(name), "#include \"arena.glsl\"", read("arena.glsl"));
}

std::string vector3(const std::array<unsigned, 3>& v) {
    return fmt::format("uvec3({}u, {}u, {}u)", v[0], v[1], v[2]);
}

class Facts {
public:
    template <class Value>
    void define(std::string_view name, const Value& value) {
        text_ += fmt::format("#define GPULAB_NODE_{} {}\n", name, value);
    }
    void flag(std::string_view name, bool value) { define(name, value ? 1 : 0); }
    const std::string& text() const { return text_; }

private:
    std::string text_;
};

/// How many shared counters let a group reserve its threads' records with one atomic per target; 0 if it
/// cannot, or would gain nothing over its subgroups.
std::uint32_t talliesFor(const hlsl::NodeInfo& node, const Tokens& code, unsigned threads) {
    std::uint32_t tallies = 1;
    for (const hlsl::OutputInfo& output : node.outputs)
        tallies = std::max(tallies, output.isArray ? output.arraySize : 1);
    bool calls = false;
    for (const char* call : {"gpulab_thread_records", "gpulab_thread_increment"}) {
        calls |= contains(code, call);
        if (!isCalledInLockstep(code, call, "gpulab_node"))
            return 0;
    }
    return calls && threads > 32 && tallies <= mostTallies ? tallies : 0;
}

void defineOutputs(Facts& facts, const hlsl::NodeInfo& node, const Tokens& code) {
    const unsigned threads =
        node.launch == hlsl::Launch::Thread ? 1 : node.groupSize[0] * node.groupSize[1] * node.groupSize[2];
    const std::uint32_t tallies = talliesFor(node, code, threads);
    Names list;
    std::string clear;
    bool searches = false;
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
        const hlsl::OutputInfo& output = node.outputs[i];
        list.push_back(fmt::format("gpulab_sched_Output({}u, {}u, {}u, {}u, {})", recordWords(output.record),
                                   budgetOf(node, i), output.budget, output.isArray ? output.arraySize : 0,
                                   isSearched(output)));
        searches |= isSearched(output);
        if (output.budget == i)
            clear += fmt::format("gpulab_sched_spent[{}] = 0u; ", i);
    }
    for (std::uint32_t i = 0; i < tallies; ++i)
        clear += fmt::format("gpulab_sched_tally[{}] = 0u; ", i);
    facts.define("OUTPUTS", node.outputs.size());
    facts.define("OUTPUT_LIST", join(list, ", "));
    facts.define("CLEAR", clear);
    facts.define("TALLIES", tallies);
    facts.flag("SEARCHES", searches);
    facts.flag("ALONE", threads == 1);
}

} // namespace

StageSource nodeKernel(const hlsl::NodeInfo& node, const hlsl::Translation& translation,
                       const DeviceInfo& device) {
    const Tokens code = tokenize(translation.code.text);
    const bool isThread = node.launch == hlsl::Launch::Thread;
    const bool subgroups = device.subgroupSize > 0 && !node.outputs.empty();

    Facts facts;
    facts.define("LAUNCH", static_cast<int>(node.launch));
    facts.define("BATCH", fmt::format("{}u", batchOf(node, device)));
    facts.flag("HAS_INPUT", node.input.has_value());
    facts.define("INPUT_WORDS", fmt::format("{}u", recordWords(node.input)));
    facts.flag("WRITES_INPUT", node.writesInput);
    facts.flag("TRACKS_SHARING", tracksSharing(node));
    facts.flag("GRID_FROM_RECORD", node.gridFromRecord);
    if (node.gridFromRecord)
        facts.define("GRID_FIELD", vector3(gridFieldOf(node)));
    else
        facts.define("GRID", vector3(node.grid));
    facts.flag("SIGNED_INPUTS", contains(code, "gpulab_inputs_signed"));
    facts.flag("SIGNED_OUTPUTS", contains(code, "gpulab_outputs_signed"));
    // After a barrier, one thread may read what another wrote to the group's records.
    facts.define("OUTPUT_ACCESS", translation.synchronises && !isThread ? "coherent" : "");
    facts.flag("SUBGROUPS", subgroups);
    defineOutputs(facts, node, code);

    Names extensions = translation.extensions;
    for (const char* part : {"basic", "ballot", "arithmetic", "shuffle"})
        if (const std::string name = std::string("GL_KHR_shader_subgroup_") + part;
            subgroups && !contains(extensions, name))
            extensions.push_back(name);

    static const std::string prelude = shader("node_input.glsl") + shader("node_output.glsl");
    static const std::string main = shader("node_main.glsl");
    const std::array<unsigned, 3> size =
        isThread ? std::array{batchOf(node, device), 1U, 1U} : node.groupSize;
    StageSource source{.stage = Stage::Compute, .code = {.file = translation.code.file}};
    source.code.append("#version 450 core");
    for (const std::string& extension : extensions)
        source.code.append(fmt::format("#extension {} : require", extension));
    source.code.append(fmt::format("layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;",
                                   size[0], size[1], size[2]));
    source.code.append(arena::glslConstants() + facts.text() + prelude);
    source.code.append(translation.code);
    source.code.append(main);
    return source;
}

StageSource plannerKernel() {
    static const std::string text = "#version 450 core\n" + arena::glslConstants() + shader("planner.comp");
    StageSource source{.stage = Stage::Compute, .code = {.file = shippedPath("shaders/graph/planner.comp")}};
    source.code.append(text);
    return source;
}

} // namespace gpulab::graph
