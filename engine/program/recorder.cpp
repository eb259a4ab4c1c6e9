#include "program/recorder.h"

#include "base/files.h"
#include "base/platform/file_system.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace gpulab::program {
namespace {

constexpr std::size_t mostLaunches = 100, mostBytes = std::size_t{512} << 20;
constexpr const char* recordingMark = "recording.txt";

Json valueOf(const Layout& layout, const char* bytes) {
    Json numbers = Json::array();
    for (const Field& field : scalarsOf(layout)) {
        const double value = loadScalar(field.scalar, bytes + field.offset);
        // JSON has no such numbers.
        numbers.add(std::isnan(value) ? 0 : std::isinf(value) ? std::copysign(3.4028234e38, value) : value);
    }
    return numbers;
}

} // namespace

Recorder::Recorder(std::string folder, const BuildRequest& request, Gpu& gpu, Allocations& allocations)
    : folder_(std::move(folder)), title_(fileNameOf(request.files.at(0))), gpu_(gpu),
      allocations_(allocations) {
    if (!listFolder(folder_).empty() && !isFile(joinPath(folder_, recordingMark)))
        failInput({folder_}, "--record needs a folder that is new, empty, or holds an earlier recording");
    makeFolders(folder_);
    for (const std::string& file : listFolder(folder_))
        if (extensionOf(file) == ".bin" || file == "lesson.json")
            platform::removeEntry(joinPath(folder_, file));
    writeFile(joinPath(folder_, recordingMark),
              "gpulab exec --record replaces lesson.json and the .bin files here.\n");
    for (const std::string& define : request.defines) {
        const std::size_t equals = define.find('=');
        defines_.set(define.substr(0, equals), equals == std::string::npos ? "1" : define.substr(equals + 1));
    }
}

std::string Recorder::obstacleTo(const Launch& launch) {
    std::size_t bytes = bytes_;
    for (const KernelArgument& argument : launch.entry.arguments) {
        if (argument.kind != KernelArgument::Kind::Buffer || launch.pointerOf(argument) == 0)
            continue;
        const Address pointer = launch.pointerOf(argument);
        const Allocation* allocation = allocations_.find(pointer);
        if (!allocation || allocation->freedAt || pointer - allocation->address > allocation->size)
            return fmt::format("{} of {} points to no allocation", argument.name, launch.entry.name);
        bytes += buffers_.contains(allocation->number) ? 0 : allocation->size;
    }
    if (sim::followsStoredPointers(*launch.unit.module, launch.entry.symbol))
        return fmt::format("{} follows pointers that are stored in memory", launch.entry.name);
    return recorded_ == mostLaunches ? fmt::format("a recording has at most {} launches", mostLaunches)
           : bytes > mostBytes       ? "a recording has at most " + formatBytes(mostBytes)
                                     : "";
}

std::string Recorder::read(const Buffer& buffer) const {
    std::string contents(buffer.paddedBytes, '\0');
    gpu_.copy(reinterpret_cast<Address>(contents.data()), buffer.allocation.address, buffer.allocation.size);
    return contents;
}

std::string Recorder::freshName(std::string wanted) {
    wanted = plainName(wanted);
    std::string name = wanted;
    // Files may differ only in letter case, and expressions have names of their own.
    for (int number = 2;
         contains(names_, toLower(name)) || platform::isDeviceName(name) ||
         isOneOf(name, {"time", "frame", "iteration", "mouse", "render", "device", "opencl", "paused"});
         ++number)
        name = fmt::format("{}_{}", wanted, number);
    names_.push_back(toLower(name));
    return name;
}

void Recorder::addResource(const std::string& name, const Buffer& like, const std::string& contents) {
    writeFile(joinPath(folder_, name + ".bin"), contents);
    resources_.set(name, Json(like.resource).set("file", name + ".bin"));
    bytes_ += contents.size();
}

std::string Recorder::use(const Allocation& allocation, const std::string& name,
                          const std::optional<Layout>& element) {
    const auto [entry, isNew] = buffers_.try_emplace(allocation.number);
    Buffer& buffer = entry->second;
    if (isNew) {
        const bool isNumbers = element && (element->kind == Layout::Kind::Scalar || element->isVector());
        const std::optional<Layout> plain = isNumbers ? layoutOfType(element->typeName) : std::nullopt;
        const bool isPlain = plain && plain->size == element->size;
        const bool isStruct = !isPlain && element && allocation.kind != MemoryKind::Variable &&
                              allocation.size % element->size == 0;
        const std::size_t step = isPlain || isStruct ? element->size : 4;
        buffer = {freshName(name), allocation,
                  Json::object().set("buffer", isPlain    ? element->typeName
                                               : isStruct ? "struct"
                                                          : "uint"),
                  (allocation.size + step - 1) / step * step};
        addResource(buffer.name, buffer, buffer.contents = read(buffer));
    } else if (std::string now = read(buffer); now != buffer.contents) {
        // The host has written to it since.
        const std::string source = freshName(buffer.name + "_from_host");
        addResource(source, buffer, now);
        passes_.add(Json::object().set("name", "copy " + source).set("copy", source).set("to", buffer.name));
        buffer.contents = std::move(now);
    }
    inUse_.push_back(&buffer);
    return buffer.name;
}

void Recorder::beforeLaunch(const Launch& launch) {
    ++launches_;
    if (!whyEnded_.empty() || !(whyEnded_ = obstacleTo(launch)).empty())
        return;
    const EntryPoint& entry = launch.entry;
    Json bind = Json::object(), set = Json::object(), offsets = Json::object(), local = Json::object(),
         nulls = Json::array();
    for (const KernelArgument& argument : entry.arguments) {
        if (argument.kind == KernelArgument::Kind::Local) {
            local.set(argument.name, launch.sharedBytes);
        } else if (argument.kind == KernelArgument::Kind::Value) {
            set.set(argument.name,
                    valueOf(*argument.layout, &launch.parameters[*argument.parameter][argument.offset]));
        } else if (const Address pointer = launch.pointerOf(argument); pointer == 0) {
            nulls.add(argument.name);
        } else {
            const Allocation& allocation = *allocations_.find(pointer);
            bind.set(argument.name, use(allocation, argument.name, argument.layout));
            if (pointer != allocation.address)
                offsets.set(argument.name, pointer - allocation.address);
        }
    }
    for (const KernelVariable& variable : entry.variables) {
        const Layout* element = &variable.layout;
        while (element->kind == Layout::Kind::Array && !element->isVector())
            element = element->children.data();
        if (const auto own = launch.variables.find(variable.name); own != launch.variables.end())
            bind.set(variable.name, use(*allocations_.find(own->second), variable.name, *element));
    }
    Json reinterpreted = Json::array();
    for (const Json& each : bind.members())
        reinterpreted.add(each.text);
    const bool isOwnName = entry.name.find('<') == std::string::npos &&
                           std::ranges::count(launch.unit.entries, entry.name, &EntryPoint::name) == 1;
    Json pass = Json::object();
    pass.set("name", fmt::format("{} {}", ++recorded_, entry.name.substr(0, entry.name.find('<'))))
        .set("compute", absolutePath(launch.unit.module->source.file))
        .set("entry", isOwnName ? entry.name : entry.symbol)
        .set("groups", Json::arrayOf(launch.groups))
        .set("group", Json::arrayOf(launch.groupSize));
    for (const auto& [key, part] : {std::pair{"defines", &defines_},
                                    {"bind", &bind},
                                    {"set", &set},
                                    {"offset", &offsets},
                                    {"null", &nulls},
                                    {"local", &local},
                                    {"reinterpret", &reinterpreted}})
        if (!part->items.empty())
            pass.set(key, *part);
    passes_.add(pass);
}

void Recorder::afterLaunch() {
    for (Buffer* buffer : std::exchange(inUse_, {}))
        if (std::string now = read(*buffer); now != buffer->contents) {
            buffer->contents = std::move(now);
            std::erase(shown_, buffer->name);
            shown_.push_back(buffer->name);
        }
}

void Recorder::finish() const {
    if (recorded_ == 0)
        failInput({}, "there is nothing to record: " +
                          (launches_ == 0 ? "the program launched no kernel" : whyEnded_));
    // The latest results, and then the inputs.
    constexpr std::size_t mostViews = 4;
    Names views(shown_.end() - static_cast<std::ptrdiff_t>(std::min(shown_.size(), mostViews)), shown_.end());
    for (const auto& [number, buffer] : buffers_)
        if (views.size() < mostViews && !contains(views, buffer.name))
            views.insert(views.end() - static_cast<std::ptrdiff_t>(std::min(shown_.size(), mostViews)),
                         buffer.name);
    const std::string summary = whyEnded_.empty()
                                    ? "Each launch of one run is a pass here, and each allocation a buffer."
                                    : fmt::format("These are the first {} of {} launches: {}.", recorded_,
                                                  formatCount(launches_), whyEnded_);
    if (!whyEnded_.empty())
        fmt::print(stderr, "note: {}\n", summary);
    Json lesson = Json::object();
    lesson.set("format", 1)
        .set("title", title_)
        .set("summary", summary)
        .set("text", "README.md")
        .set("resources", resources_)
        .set("passes", passes_)
        .set("views", Json::arrayOf(views));
    writeFile(joinPath(folder_, "README.md"),
              summary + " Your edits of a kernel run on the same data at once, with no host code.\n");
    writeFile(joinPath(folder_, "lesson.json"), lesson.dump() + "\n");
}

} // namespace gpulab::program
