#pragma once

#include "worker/worker.h"

namespace gpulab {

/// The command line's flags, as typed.
struct Options {
    std::string path;
    bool solution = false;
    Names sets;
    Names inputs;
    Names allowed;
    Names saves;
    Names prints;
    int frames = 1;
    double time = 0;
    std::string size;
    std::string device;
    bool json = false;
    bool noGuard = false;
    std::string profile; ///< Empty for the default.
    double timeout = defaultHangSeconds;
    GraphControls graph;
    std::string pixel;

    bool sanitize = false;
    bool firstNan = false;
    std::uint64_t mostGroups = 0;

    std::size_t repeats = 0;
    Names sweeps;
    std::string pass;
    bool fullSize = false;
    std::string gpu; ///< Empty for the default.
    std::string measuredCard;

    std::string output;
    std::string window;
    double scale = 0;
    std::string theme;
    std::string part = "window";
    std::string task;
    bool present = false;
    Names panes;

    Names morePaths; ///< The other stages that `compile` checks with the first.
    Names defines;
    Names includeFolders;
    Names entries;
    bool keepsState = false;
    std::string emit;
    std::string entry;
};

/// Splits `NAME=VALUE`. `usage` is the form to show in an error, as `--set PARAM=VALUE`.
std::pair<std::string, std::string> splitAssignment(const std::string& text, std::string_view usage);
std::optional<std::array<int, 2>> parseSize(const std::string& text, std::string_view flag);
/// `RESOURCE`, `RESOURCE@PASS` or `RESOURCE@PASS:ITERATION`.
Probe parseProbe(const std::string& text);
/// The folders of --allow and of the environment, made absolute.
Names allowedFolders(const Names& flags);
std::map<std::string, std::string> definesOf(const Options& options);
LoadRequest loadRequestOf(const Options& options);
Job jobOf(Job::Kind kind, const Options& options);

} // namespace gpulab
