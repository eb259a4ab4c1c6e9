#include "cli/options.h"

#include "base/files.h"
#include "base/platform/platform.h"

namespace gpulab {
namespace {

std::optional<std::array<int, 2>> parsePixel(const std::string& text) {
    if (text.empty())
        return std::nullopt;
    const Names parts = split(text, ',');
    std::array<int, 2> pixel{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double at = parts.size() == 2 ? parseNumber(parts[axis]).value_or(-1) : -1;
        if (!fits(Scalar::I32, at) || at < 0 || at >= limits::imageSide)
            failInput({}, fmt::format("--pixel takes X,Y, each from 0 to {}, not '{}'", limits::imageSide - 1,
                                      text));
        pixel[axis] = static_cast<int>(at);
    }
    return pixel;
}

} // namespace

Probe parseProbe(const std::string& text) {
    const std::size_t at = text.find('@');
    Probe probe{text.substr(0, at), at == std::string::npos ? "" : text.substr(at + 1)};
    if (const std::size_t colon = probe.after.rfind(':'); colon != std::string::npos)
        if (const auto iteration = parseNumber(probe.after.substr(colon + 1));
            iteration && *iteration >= 0 && fits(Scalar::I32, *iteration)) {
            probe.iteration = static_cast<int>(*iteration);
            probe.after.erase(colon);
        }
    return probe;
}

std::pair<std::string, std::string> splitAssignment(const std::string& text, std::string_view usage) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == text.size())
        failInput({}, fmt::format("'{}' does not have the form {}", text, usage));
    return {text.substr(0, equals), text.substr(equals + 1)};
}

std::optional<std::array<int, 2>> parseSize(const std::string& text, std::string_view flag) {
    if (text.empty())
        return std::nullopt;
    const Names sides = split(toLower(text), 'x');
    std::array<int, 2> size{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double side = sides.size() == 2 ? parseNumber(sides[axis]).value_or(0) : 0;
        if (!fits(Scalar::I32, side) || side < 1 || side > limits::imageSide)
            failInput({}, fmt::format("{} takes WIDTHxHEIGHT, each from 1 to {}, not '{}'", flag,
                                      limits::imageSide, text));
        size[axis] = static_cast<int>(side);
    }
    return size;
}

Names allowedFolders(const Names& flags) {
    Names folders;
    for (const std::string& folder : flags) {
        if (!isFolder(folder))
            failInput({}, fmt::format("--allow takes a folder, and '{}' is none", folder));
        folders.push_back(absolutePath(folder));
    }
    for (const std::string& folder : split(platform::environment(allowVariable), platform::listSeparator()))
        if (!folder.empty())
            folders.push_back(absolutePath(folder));
    return folders;
}

std::map<std::string, std::string> definesOf(const Options& options) {
    std::map<std::string, std::string> defines;
    for (const std::string& define : options.defines) {
        const auto [name, value] =
            splitAssignment(contains(define, '=') ? define : define + "=1", "-D NAME=VALUE");
        if (!isIdentifier(name))
            failInput({}, fmt::format("-D: '{}' cannot be the name of a macro", name));
        defines[name] = value;
    }
    return defines;
}

LoadRequest loadRequestOf(const Options& options) {
    LoadRequest request{
        .path = options.path,
        .solution = options.solution,
        .render = parseSize(options.size, "--size"),
        .guard = !options.noGuard,
        .profile = options.profile,
        .allowed = allowedFolders(options.allowed),
        .loopLimit = {.seconds = options.timeout, .remedy = "If it is only slow, --timeout allows more"}};
    request.fullSize = options.fullSize;
    request.defines = definesOf(options);
    request.entries = options.entries;
    request.keepsState = options.keepsState;
    for (const std::string& folder : options.includeFolders) {
        if (!isFolder(folder))
            failInput({}, fmt::format("-I takes a folder, and '{}' is none", folder));
        request.includeFolders.push_back(absolutePath(folder));
    }
    for (const std::string& set : options.sets) {
        const auto [name, value] = splitAssignment(set, "--set PARAM=VALUE");
        request.params[name] = value;
    }
    for (const std::string& input : options.inputs) {
        const auto [name, file] = splitAssignment(input, "--input RESOURCE=FILE");
        request.inputs[name] = file;
    }
    return request;
}

Job jobOf(Job::Kind kind, const Options& options) {
    Job job{kind, loadRequestOf(options), options.frames, options.time, options.repeats};
    job.graph = options.graph;
    job.pixel = parsePixel(options.pixel);
    if (options.sanitize)
        job.simulation = SimRequest{.firstNan = options.firstNan, .mostGroups = options.mostGroups};
    for (const std::string& save : options.saves) {
        const auto [name, file] = splitAssignment(save, "--save RESOURCE=FILE");
        for (const Output& earlier : job.outputs)
            if (isSameFile(earlier.file, file))
                failInput({file}, fmt::format("--save would write both '{}' and '{}' to this file",
                                              earlier.probe.resource, name));
        job.outputs.push_back({parseProbe(name), file});
    }
    for (const std::string& name : options.prints)
        job.outputs.push_back({parseProbe(name)});
    return job;
}

} // namespace gpulab
