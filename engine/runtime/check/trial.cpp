#include "runtime/check/trial.h"

#include "runtime/build/contents.h"
#include "runtime/check/compare.h"

namespace gpulab {
namespace {

/// Adds `buffer[index]`, which counts through a buffer's header and elements, number by number.
class ResultScope : public Scope {
public:
    ResultScope(Runtime& runtime, const Probe& moment) : runtime_(runtime), moment_(moment) {}

    std::optional<Value> lookup(const std::string& name) const override {
        if (const std::optional<Value> value = runtime_.scope().lookup(name))
            return value;
        const std::optional<double> first = element(name, 0);
        return first ? std::optional(Value{*first}) : std::nullopt;
    }

    std::optional<double> element(const std::string& name, std::size_t index) const override {
        if (!contains(runtime_.probeNames(), name))
            return std::nullopt;
        const std::shared_ptr<const Data> data = runtime_.read({name, moment_.after, moment_.iteration});
        const std::optional<Field> field = numberIn(data->shape, index);
        return field ? std::optional(loadScalar(field->scalar, data->bytes.data() + field->offset))
                     : std::nullopt;
    }

    Names names() const override { return runtime_.scope().names(); }

private:
    Runtime& runtime_;
    const Probe& moment_;
};

/// A count, or a stated value, reads other buffers at the same moment as the resource that it is for.
std::vector<Probe> probesOf(const CaseSpec& input, const Names& resources) {
    std::vector<Probe> probes;
    for (const CompareSpec& compare : input.compare) {
        probes.push_back(compare.probe);
        if (compare.count || !compare.values.empty())
            for (const std::string& name : resources)
                probes.push_back({name, compare.probe.after, compare.probe.iteration});
    }
    return probes;
}

Mouse mouseOf(const CaseSpec& input) {
    const auto [x, y, down] = input.mouse;
    return down != 0 ? Mouse{x, y, true, {x, y}, {x, y}, 1} : Mouse{x, y};
}

} // namespace

Trial::Trial(Lesson lesson, LoadRequest request, const CaseSpec& input, Devices& devices,
             Simulation* simulation)
    : runtime_(devices) {
    runtime_.setSimulation(simulation);
    applyCase(input, lesson);
    // Only kernels and data count here, and a learner's folder may have nothing else.
    lesson.text = lesson.recorded = {};
    lesson.open.clear();
    lesson.tasks.clear();
    request.path = lesson.file;
    request.params = input.params;
    LoadReport report = runtime_.load(request, &lesson);
    if (report.fault != Fault::None) {
        std::erase_if(report.diagnostics,
                      [](const Diagnostic& each) { return each.severity != Severity::Error; });
        throw Error(report.fault, report.diagnostics);
    }
    info_ = std::move(*report.lesson);
    runtime_.setProbes(probesOf(input, namesOf(info_.resources)));
    // Without the guard it runs to be timed, and each repeat must start from the same state.
    runtime_.setRewindable(!request.guard);
    for (int frame = 0; frame < input.frames; ++frame) {
        FrameInput next{
            .frame = frame, .time = input.time + frame / framesPerSecond, .mouse = mouseOf(input)};
        next.click = frame == 0 && next.mouse.down;
        if (input.shuffle)
            next.graph.shuffle = *input.shuffle;
        for (const PassTiming& pass : runtime_.advance(next).passes)
            usedVirtualGpu_ |= !pass.whyVirtual.empty();
    }
}

Trial::Reading Trial::read(const CompareSpec& compare) {
    const std::string& name = compare.probe.resource;
    if (Names known = runtime_.probeNames(); !contains(known, name)) {
        for (const GraphReport& graph : runtime_.graphs()) {
            if (const GraphReport::Node* node = findNamed(graph.nodes, name))
                return {.node = *node};
            std::ranges::copy(namesOf(graph.nodes), std::back_inserter(known));
        }
        failInput(compare.where,
                  fmt::format("there is no resource, edge or node '{}'{}", name, suggestion(name, known)));
    }
    std::optional<std::size_t> records;
    for (const GraphReport& graph : runtime_.graphs())
        for (const GraphReport::Edge& edge : graph.edges)
            if (edge.probe == name) {
                records = edge.records;
                if (edge.recordType.empty())
                    return {.records = records};
            }
    const ResourceInfo* resource = findNamed(info_.resources, name);
    Reading reading{*runtime_.read(compare.probe), resource && resource->isTexture};
    const std::size_t held = reading.data.shape.count;
    if (records && *records > held)
        return {.records = records};
    if (compare.count) {
        const double count = compare.count->evaluate(ResultScope(runtime_, compare.probe));
        if (!(count >= 0 && count <= static_cast<double>(held)))
            failKernel(compare.where, fmt::format("{} is {}, but {} has room for {} elements",
                                                  compare.count->text(), count, name, formatCount(held)));
        reading.data = slice(reading.data, 0, static_cast<std::size_t>(count));
    }
    return reading;
}

Data Trial::stated(const CompareSpec& compare, const Shape& like) {
    const std::vector<Field> scalars = scalarsOf(like.element);
    if (compare.values.size() % scalars.size() != 0)
        failInput(compare.where, fmt::format("\"values\" has {} numbers, but an element of {} has {}",
                                             compare.values.size(), compare.probe.resource, scalars.size()));
    Shape shape = slice(Data(like), 0, compare.values.size() / scalars.size()).shape;
    shape.count = compare.values.size() / scalars.size();
    shape.header.reset();
    Data data(shape);
    const ResultScope scope(runtime_, compare.probe);
    for (std::size_t i = 0; i < compare.values.size(); ++i)
        setNumber(data, scalars, i, compare.values[i].evaluate(scope), compare.values[i].where());
    return data;
}

PassTiming Trial::timeOnce(const std::string& pass) {
    runtime_.setProbes({});
    const Timings timings = *runtime_.measure({});
    const PassTiming* timing = pass.empty() ? &timings.total : findNamed(timings.passes, pass);
    if (!timing || timing->runs == 0)
        failInput({info_.file}, fmt::format("the pass '{}' does not run, so it cannot be timed", pass));
    return *timing;
}

} // namespace gpulab
