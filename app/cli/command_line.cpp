#include "cli/command_line.h"

#include "base/paths.h"
#include "cli/commands.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cstring>

namespace gpulab {
namespace {

constexpr const char* pathHelp = "A lesson folder, a lesson.json, a shipped lesson's name, or a kernel file";

/// CLI11's own range lets NaN through.
CLI::Validator numberBetween(double low, double high) {
    return {[=](const std::string& text) {
                const std::optional<double> number = parseNumber(text);
                return number && *number >= low && *number <= high
                           ? ""
                           : fmt::format("'{}' is not a number from {} to {}", text, low, high);
            },
            ""};
}

void addRepeatable(CLI::App& app, const char* flag, Names& values, const char* form, const char* help) {
    app.add_option(flag, values, help)->type_name(form)->allow_extra_args(false);
}

void addLessonFlags(CLI::App& app, Options& options, bool needsPath) {
    app.add_option("PATH", options.path, pathHelp)->required(needsPath)->type_name("");
    app.add_flag("--solution", options.solution, "Use the files in solution/");
    addRepeatable(app, "--set", options.sets, "PARAM=VALUE", "Set a param");
    addRepeatable(app, "--input", options.inputs, "RESOURCE=FILE",
                  "Load a resource from an image or array file");
    app.add_option("--time", options.time, "The time of the first frame")
        ->type_name("SECONDS")
        ->check(numberBetween(-1e9, 1e9));
    app.add_option("--size", options.size, "The render size")->type_name("WxH");
    app.add_option("--device", options.device, "Part of a device's name, or 'software'")->type_name("NAME");
    app.add_option("--timeout", options.timeout, "How long one pass may take (30)")
        ->type_name("SECONDS")
        ->check(numberBetween(0.1, 1e9));
    app.add_option("--levels", options.graph.levels, "Stop a work graph after this many levels")
        ->type_name("N")
        ->check(CLI::Range(0, INT_MAX).description(""));
    app.add_option("--shuffle", options.graph.shuffle, "Shuffle a work graph's records; 0 for no shuffle")
        ->type_name("SEED")
        ->check(numberBetween(0, UINT32_MAX));
}

void addFramesFlag(CLI::App& app, Options& options) {
    app.add_option("--frames", options.frames, "How many frames to run (1)")
        ->type_name("N")
        ->check(CLI::Range(1, INT_MAX).description(""));
}

void addGuardFlag(CLI::App& app, Options& options) {
    app.add_flag("--no-guard", options.noGuard, "Run without the loop guard");
}

void addJsonFlag(CLI::App& app, Options& options) {
    app.add_flag("--json", options.json, "Report as JSON");
}

void addJobFlags(CLI::App& app, Options& options) {
    addLessonFlags(app, options, true);
    addFramesFlag(app, options);
    addRepeatable(app, "--save", options.saves, "RESOURCE=FILE",
                  "Write a resource to an image or array file");
    addRepeatable(app, "--print", options.prints, "RESOURCE", "Print a resource as one line of JSON");
    addJsonFlag(app, options);
}

void addWindowFlags(CLI::App& app, Options& options) {
    addLessonFlags(app, options, false);
    addGuardFlag(app, options);
    app.add_option("--window", options.window, "The window's size in pixels")->type_name("WxH");
    app.add_option("--scale", options.scale, "The size of text and controls; 2 is 200%")
        ->type_name("S")
        ->check(numberBetween(0.5, 4));
    app.add_option("--theme", options.theme, "The colours")
        ->type_name("")
        ->check(CLI::IsMember({"dark", "light"}));
}

Fault parseAndRun(int argc, char** argv) {
    Options options;
    Fault (*command)(const Options&) = openCommand;
    CLI::App app("A playground for GPU compute. With no subcommand, opens the window.", "gpulab");
    app.set_version_flag("--version", std::string("gpulab ") + version());
    app.require_subcommand(0, 1);
    addWindowFlags(app, options);
    const auto subcommand = [&](const char* name, Fault (*function)(const Options&),
                                const char* help) -> CLI::App& {
        return *app.add_subcommand(name, help)->callback([&command, function] { command = function; });
    };

    CLI::App& run = subcommand("run", runCommand, "Run a lesson without a display");
    addJobFlags(run, options);
    addGuardFlag(run, options);

    CLI::App& screenshot = subcommand("screenshot", screenshotCommand, "Draw the window off screen");
    addWindowFlags(screenshot, options);
    addFramesFlag(screenshot, options);
    screenshot.add_option("-o,--output", options.output, "The picture to write")
        ->type_name("FILE")
        ->required();
    screenshot.add_option("--part", options.part, "The window, the views side by side, or one view")
        ->type_name("")
        ->check(CLI::IsMember({"window", "views", "1", "2", "3", "4"}));

    CLI::App& bench = subcommand("bench", benchCommand, "Time each pass, without the loop guard");
    addJobFlags(bench, options);
    bench.add_option("--repeats", options.repeats, "How many frames to time")
        ->type_name("N")
        ->check(CLI::Range(1, 100000).description(""));
    bench
        .add_option("--sweep", options.sweep,
                    "Time each value of a param, as 1,2,5 or 10..50+10 or 32..1024*2")
        ->type_name("PARAM=VALUES");
    bench.add_option("--pass", options.pass, "The pass that a sweep judges; by default the whole frame")
        ->type_name("NAME")
        ->needs("--sweep");

    CLI::App& compile =
        subcommand("compile", compileCommand, "Check a kernel and show its interface, with no GPU");
    compile.add_option("FILE", options.path, "A .comp, .vert, .frag, .glsl, .hlsl or .cl file")
        ->required()
        ->type_name("");
    compile.add_option("--profile", options.profile, "The language to check against")
        ->type_name("")
        ->check(CLI::IsMember({"gl45"}));
    addRepeatable(compile, "-D", options.defines, "NAME=VALUE", "Define a macro");
    compile
        .add_option("--entry", options.entry, "In HLSL, the one kernel to check, or the graph's entry node")
        ->type_name("NAME");
    compile.add_option("--emit", options.emit, "Print the text that a driver gets")
        ->type_name("")
        ->check(CLI::IsMember({"glsl"}));
    addJsonFlag(compile, options);

    addJsonFlag(subcommand("list", listCommand, "List the shipped lessons"), options);
    CLI::App& info = subcommand("info", infoCommand, "Show devices, limits and versions");
    info.add_option("--device", options.device, "Part of a device's name, or 'software'")->type_name("NAME");
    addJsonFlag(info, options);

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& help) {
        app.exit(help);
        return Fault::None;
    } catch (const CLI::ParseError& error) {
        failInput({}, fmt::format("{}; see --help", error.what()));
    }
    return command(options);
}

} // namespace

int runCommandLine(int argc, char** argv) {
    try {
        if (argc == 3 && argv[1] == workerFlag)
            return serveParent(argv[2]);
        const Fault fault = parseAndRun(argc, argv);
        if (std::fflush(stdout) != 0)
            failInput({}, fmt::format("cannot write the output: {}", std::strerror(errno)));
        return static_cast<int>(fault);
    } catch (const Error& error) {
        printDiagnostics(error.diagnostics());
        return static_cast<int>(error.fault());
    } catch (const std::exception& error) {
        std::fprintf(stderr, "gpulab: error: %s\n", error.what());
        return static_cast<int>(Fault::Input);
    }
}

} // namespace gpulab
