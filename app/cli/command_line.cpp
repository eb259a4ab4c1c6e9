#include "cli/command_line.h"

#include "base/files.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/platform/platform.h"
#include "cli/check.h"
#include "cli/export.h"
#include "cli/flags.h"
#include "cli/new.h"
#include "lesson/catalog.h"
#include "program/execute.h"
#include "worker/job.h"

#include <sstream>
#include <system_error>

namespace gpulab {
namespace {

void describeScreenshot(CLI::App& screenshot, Options& options) {
    addWindowFlags(screenshot, options);
    addFramesFlag(screenshot, options);
    addOutputFlag(screenshot, options, "The picture to write");
    screenshot
        .add_option("--part", options.part, "The window, the views side by side, one view, or the timings")
        ->type_name("")
        ->check(CLI::IsMember({"window", "views", "1", "2", "3", "4", "timings"}));
}

void addSanitizerFlags(CLI::App& run, Options& options) {
    run.add_flag("--sanitize", options.sanitize, "Simulate the kernels, and report races and other faults");
    run.add_flag("--first-nan", options.firstNan, "Also report the operation that first makes a NaN")
        ->needs("--sanitize");
    run.add_option("--max-groups", options.mostGroups, "Check at most this many groups of each dispatch")
        ->type_name("N")
        ->check(CLI::Range(1, INT_MAX).description(""))
        ->needs("--sanitize");
}

void describeBench(CLI::App& bench, Options& options) {
    addJobFlags(bench, options);
    bench.add_option("--repeats", options.repeats, "How many frames to time")
        ->type_name("N")
        ->check(CLI::Range(1, 100000).description(""));
    bench
        .add_option("--sweep", options.sweeps,
                    "Time each value of a param, as 1,2,5 or 10..50+10 or 32..1024*2; twice for a heat map")
        ->allow_extra_args(false)
        ->type_name("PARAM=VALUES");
    bench.add_option("--pass", options.pass, "The pass that a sweep judges; by default the whole frame")
        ->type_name("NAME")
        ->needs("--sweep");
}

void describeCalibrate(CLI::App& calibrate, Options& options) {
    calibrate.add_option("-o,--output", options.output, "The card's file; by default named after the GPU")
        ->type_name("FILE");
    addDeviceFlag(calibrate, options.device);
    calibrate
        .add_option("--from", options.measuredCard, "Fit anew to this card's measurements; needs no GPU")
        ->type_name("CARD");
}

void describeCompile(CLI::App& compile, Options& options) {
    compile.add_option("FILE", options.path, "A .comp, .vert, .geom, .frag, .glsl, .hlsl or .cl file")
        ->required()
        ->type_name("");
    compile
        .add_option("STAGES", options.morePaths, "A draw's other stages, to check them against each other")
        ->type_name("");
    addProfileFlag(compile, options.profile);
    addRepeatable(compile, "-D", options.defines, "NAME=VALUE", "Define a macro");
    compile
        .add_option("--entry", options.entry, "In HLSL, the one kernel to check, or the graph's entry node")
        ->type_name("NAME");
    compile.add_option("--emit", options.emit, "Print the text that a driver gets")
        ->type_name("")
        ->check(CLI::IsMember({"glsl"}));
    addJsonFlag(compile, options);
}

void describeCheck(CLI::App& check, CheckOptions& options) {
    check.add_option("PATH", options.paths, "Lessons, or learners' copies of one")->required()->type_name("");
    addRepeatable(check, "--task", options.tasks, "ID", "Check only this task");
    check.add_option("--lesson", options.lesson, "The original, whose checks and solution judge every PATH")
        ->type_name("ORIGINAL");
    check.add_flag("--solution", options.solution, "Use the files in solution/");
    check.add_flag("--author", options.author, "Prove that each starter fails and each solution passes")
        ->excludes("--solution")
        ->excludes("--lesson");
    check.add_option("--seed", options.seed, "The fresh seed of an earlier run with --lesson")
        ->type_name("N")
        ->check(numberBetween(1, INT_MAX));
    check.add_option("--csv", options.csv, "Also write a table of marks")->type_name("FILE");
    check.add_flag("--json", options.json, "Report as JSON");
    check.add_option("--junit", options.junit, "Also write a JUnit report")->type_name("FILE");
    addAllowFlag(check, options.allowed);
    addProfileFlag(check, options.profile);
    addDeviceFlag(check, options.device);
    addTimeoutFlag(check, options.timeout);
}

void describeNew(CLI::App& app, NewOptions& options, Options& from) {
    app.add_option("DIR", options.folder, "The folder to make")->required()->type_name("");
    app.add_option("--template", options.templateName,
                   "glsl (the default), fragment, hlsl, opencl, cuda, graph or empty")
        ->type_name("NAME");
    app.add_option("--from", from.path, "A kernel file to make the lesson of")
        ->type_name("FILE")
        ->excludes("--template");
    for (CLI::Option* flag : addSetupFlags(app, from))
        flag->needs("--from");
}

void describeAnimate(CLI::App& app, Options& options, AnimateOptions& animate) {
    addLessonFlags(app, options, true);
    addGuardFlag(app, options);
    addOutputFlag(app, options, "A .gif, or a .png whose name gets each frame's number");
    app.add_option("--frames", animate.frames, "How many frames (100, or every run or level)")
        ->type_name("N")
        ->check(CLI::Range(1, 100000).description(""));
    app.add_option("--rate", animate.rate, "Frames a second (25, or 2 for runs and levels)")
        ->type_name("FPS")
        ->check(numberBetween(0.01, 1000));
    app.add_option("--scale", animate.scale, "Pixels to a texel (1)")
        ->type_name("S")
        ->check(numberBetween(0.01, 256));
    app.add_option("--view", animate.view, "A view's number, or RESOURCE[@PASS]")->type_name("VIEW");
    app.add_option("--map", animate.map, "The colour map")
        ->type_name("")
        ->check(CLI::IsMember(colourMapNames));
    app.add_option("--range", animate.range, "The values at the ends of the map")->type_name("LOW,HIGH|auto");
    app.add_option("--over-pass", animate.overPass, "One frame after each run of a pass in a loop")
        ->type_name("PASS");
    app.add_flag("--over-levels", animate.overLevels, "One frame for each level of a work graph")
        ->excludes("--over-pass");
}

/// A mistyped subcommand would otherwise pass for the window's PATH.
void refuseUnknownSubcommand(const CLI::App& app, const std::string& word, bool moreWords) {
    Names commands;
    for (const CLI::App* each : app.get_subcommands({}))
        commands.push_back(each->get_name());
    if (!isIdentifier(word) || contains(commands, word) || isFile(word) || isFolder(word) ||
        namesShippedLesson(word))
        return;
    const auto isNear = [&](const Names& known) { return suggestion(word, known).ends_with('?'); };
    if (moreWords || (isNear(commands) && !isNear(namesOf(shippedLessons()))))
        failInput({}, fmt::format("there is no subcommand '{}'{}", word, suggestion(word, commands)));
}

void describeExec(CLI::App& exec, program::ExecuteRequest& request, Options& options) {
    exec.add_option("files", request.build.files,
                    "The program's .cu, .cpp and .c files. Its arguments follow --")
        ->required();
    exec.add_option("-I", request.build.includeFolders, "Look for includes there too")
        ->type_name("FOLDER")
        ->allow_extra_args(false);
    exec.add_option("-D", request.build.defines, "Define a macro")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    CLI::Option* sanitize =
        exec.add_flag("--sanitize", request.sanitizes, "Check every launch for races and other faults");
    exec.add_flag("--first-nan", request.findsFirstNan, "Also report the operation that first makes a NaN")
        ->needs(sanitize);
    exec.add_flag("--profile", request.profiles, "Predict each kernel's time on a real card, and say why");
    exec.add_option("--record", request.recordFolder, "Write the launches as a lesson")->type_name("FOLDER");
    exec.add_option("--timeout", request.secondsPerLaunch,
                    "Stop a launch on the virtual GPU that loops for longer")
        ->type_name("SECONDS")
        ->check(CLI::PositiveNumber);
    addGpuFlag(exec, options.gpu);
    addDeviceFlag(exec, request.device);
}

Fault parseAndRun(int argc, char** argv, const WindowHost& host) {
    Options options;
    CheckOptions check;
    NewOptions fresh;
    AnimateOptions animate;
    program::ExecuteRequest exec;
    using Command = std::function<Fault(const Options&)>;
    Command command = [&](auto&) { return openCommand(options, host); };
    CLI::App app("A playground for GPU compute. With no subcommand, opens the window.", "gpulab");
    app.set_version_flag("--version", std::string("gpulab ") + version());
    app.require_subcommand(0, 1);
    addWindowFlags(app, options);
    const auto subcommand = [&](const char* name, const char* help, const Command& function) -> CLI::App& {
        return *app.add_subcommand(name, help)->callback([&command, function] { command = function; });
    };

    CLI::App& run = subcommand("run", "Run a lesson without a display", runCommand);
    addJobFlags(run, options);
    addGuardFlag(run, options);
    addSanitizerFlags(run, options);
    describeCheck(subcommand("check", "Run the tasks' checks", [&](auto&) { return checkCommand(check); }),
                  check);
    CLI::App& pack =
        subcommand("pack", "Make a students' edition of a lesson, without its solution", packCommand);
    pack.add_option("LESSON", options.path, "A lesson with tasks and a solution")->required()->type_name("");
    addOutputFlag(pack, options, "The .zip to write");
    addDeviceFlag(pack, options.device);
    describeBench(subcommand("bench", "Time each pass, without the loop guard", benchCommand), options);
    CLI::App& profile = subcommand(
        "profile", "Predict each pass's time on a real card, and say why; needs no GPU", profileCommand);
    describeBench(profile, options);
    addGpuFlag(profile, options.gpu);
    describeCalibrate(
        subcommand("calibrate", "Measure this machine's GPU, as a card for 'profile'", calibrateCommand),
        options);
    describeExec(subcommand("exec", "Compile a CUDA program and run it, with your rights; needs no GPU",
                            [&](auto&) -> Fault {
                                exec.card =
                                    sim::loadCard(options.gpu.empty() ? sim::defaultCardName : options.gpu);
                                program::execute(exec);
                            }),
                 exec, options);
    describeCompile(
        subcommand("compile", "Check a kernel and show its interface; needs no GPU", compileCommand),
        options);
    describeScreenshot(subcommand("screenshot", "Draw the window off screen",
                                  [&](auto&) { return screenshotCommand(options, host); }),
                       options);
    describeAnimate(subcommand("animate", "Write a view's frames as a GIF or numbered PNGs",
                               [&](auto&) { return animateCommand(options, animate); }),
                    options, animate);

    CLI::App& handout = subcommand("handout", "Write a lesson as one HTML file", handoutCommand);
    addLessonFlags(handout, options, true);
    addFramesFlag(handout, options);
    addOutputFlag(handout, options, "The page to write");

    describeNew(subcommand("new", "Start a lesson, from a template or a kernel file",
                           [&](auto&) { return newCommand(fresh, options); }),
                fresh, options);
    addJsonFlag(subcommand("list", "List the shipped lessons", listCommand), options);
    CLI::App& info = subcommand("info", "Show devices, limits and versions", infoCommand);
    addDeviceFlag(info, options.device);
    addJsonFlag(info, options);
    bool verbose = false;
    addVerboseFlag(app, verbose);
    // On Windows too, `/a` is a path.
    app.allow_windows_style_options(false);
    for (CLI::App* each : app.get_subcommands({}))
        addVerboseFlag(*each->allow_windows_style_options(false), verbose);

    if (argc > 1)
        refuseUnknownSubcommand(app, argv[1], argc > 2 && argv[2][0] != '-');
    try {
        // What follows is the program's, even if it looks like a flag of ours.
        char** const own = argc > 1 && argv[1] == std::string_view("exec")
                               ? std::find(argv, argv + argc, std::string_view("--"))
                               : argv + argc;
        exec.arguments.assign(std::min(own + 1, argv + argc), argv + argc);
        app.parse(static_cast<int>(own - argv), argv);
    } catch (const CLI::Success& help) {
        std::ostringstream text;
        app.exit(help, text);
        fmt::print("{}", text.str());
        return Fault::None;
    } catch (const CLI::ParseError& error) {
        failInput({}, fmt::format("{}; see --help", error.what()));
    }
    startLog(app.get_subcommands().empty() ? "window" : app.get_subcommands()[0]->get_name(), verbose);
    logInfo(fmt::format("gpulab {} started as: {}", version(), join(Names(argv, argv + argc), " ")));
    options.path = platform::pathsMeantBy(options.path)[0];
    for (Names* paths : {&check.paths, &options.morePaths, &exec.build.files})
        for (const std::string& word : std::exchange(*paths, {}))
            std::ranges::copy(platform::pathsMeantBy(word), std::back_inserter(*paths));
    Names inputs{options.path};
    for (const std::string& input : options.inputs)
        inputs.push_back(input.substr(input.find('=') + 1));
    const Diagnostics replaced = warningOfReplacedInput(options.output, inputs);
    const Fault fault = command(options);
    if (fault == Fault::None)
        printDiagnostics(replaced);
    return fault;
}

/// Does not throw, since the standard error may be what cannot be written.
int report(const Error& error) {
    logWarning(fmt::format("ending with status {}: {}", static_cast<int>(error.fault()), error.what()));
    for (const Diagnostic& diagnostic : error.diagnostics())
        std::fputs((toString(diagnostic) + "\n").c_str(), stderr);
    platform::alertIfUnseen(error.what());
    return static_cast<int>(error.fault());
}

bool outputHasFailed() {
    return std::ferror(stdout) || std::ferror(stderr);
}

} // namespace

int runCommandLine(int argc, char** argv, const WindowHost& host) {
    platform::prepareStreams();
    try {
        if ((argc == 3 || argc == 4) && argv[1] == workerFlag) {
            startLog("worker", argc == 4);
            logInfo(fmt::format("started, for the device '{}'", *argv[2] ? argv[2] : "default"));
            return serveParent(argv[2]);
        }
        const Fault fault = parseAndRun(argc, argv, host);
        flushOutput();
        logInfo(fmt::format("ending with status {}", static_cast<int>(fault)));
        return static_cast<int>(fault);
    } catch (const Error& error) {
        return report(error);
    } catch (const std::bad_alloc&) {
        return report({Fault::Input, {}, "the machine ran out of memory"});
    } catch (const std::system_error& error) {
        platform::endIfBrokenPipe(error.code());
        return report(
            {Fault::Input,
             {},
             outputHasFailed() ? "cannot write the output: " + error.code().message() : error.what()});
    } catch (const std::exception& error) {
        return report({Fault::Input, {}, error.what()});
    }
}

} // namespace gpulab
