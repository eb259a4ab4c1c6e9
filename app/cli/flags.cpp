#include "cli/flags.h"

#include "compiler/glsl/glsl_source.h"
#include "model/panes.h"

namespace gpulab {

CLI::Validator numberBetween(double low, double high) {
    return {[=](const std::string& text) {
                const std::optional<double> number = parseNumber(text);
                return number && *number >= low && *number <= high
                           ? ""
                           : fmt::format("'{}' is not a number from {} to {}", text, low, high);
            },
            ""};
}

CLI::Option* addRepeatable(CLI::App& app, const char* flag, Names& values, const char* form,
                           const char* help) {
    return app.add_option(flag, values, help)->type_name(form)->allow_extra_args(false);
}

CLI::Option* addDeviceFlag(CLI::App& app, std::string& device) {
    return app.add_option("--device", device, "Part of a device's name, 'software' or 'virtual'")
        ->type_name("NAME");
}

void addProfileFlag(CLI::App& app, std::string& profile) {
    app.add_option("--profile", profile, "Judge GLSL as OpenGL 4.5, or as the weakest OpenGL ES 3.1 device")
        ->type_name("")
        ->check(CLI::IsMember(profileNames()));
}

void addGpuFlag(CLI::App& app, std::string& card) {
    app.add_option("--gpu", card, "The card to predict for: h200 (the default), or a file from 'calibrate'")
        ->type_name("NAME");
}

void addAllowFlag(CLI::App& app, Names& folders) {
    addRepeatable(app, "--allow", folders, "FOLDER", "Let the lesson read files in a folder outside its own");
}

void addTimeoutFlag(CLI::App& app, double& seconds) {
    app.add_option("--timeout", seconds, "How long one pass may take (30)")
        ->type_name("SECONDS")
        ->check(numberBetween(0.1, 1e9));
}

void addOutputFlag(CLI::App& app, Options& options, const char* help) {
    app.add_option("-o,--output", options.output, help)->type_name("FILE")->required();
}

std::array<CLI::Option*, 8> addSetupFlags(CLI::App& app, Options& options) {
    return {
        addRepeatable(app, "--set", options.sets, "PARAM=VALUE", "Set a param"),
        addRepeatable(app, "--input", options.inputs, "RESOURCE=FILE",
                      "Load a resource from an image or array file"),
        app.add_option("--size", options.size, "The render size")->type_name("WxH"),
        addRepeatable(app, "-D", options.defines, "NAME=VALUE", "Define a macro in every kernel"),
        addRepeatable(app, "-I", options.includeFolders, "FOLDER", "Look for includes there too"),
        addRepeatable(app, "--entry", options.entries, "NAME",
                      "Run this kernel of a bare file; several run in order"),
        app.add_flag("--keep-state", options.keepsState, "Keep a bare kernel's buffers from frame to frame"),
        addDeviceFlag(app, options.device)};
}

void addLessonFlags(CLI::App& app, Options& options, bool needsPath) {
    app.add_option("PATH", options.path,
                   "A lesson folder, a lesson.json, a shipped lesson's name, or a kernel file")
        ->required(needsPath)
        ->type_name("");
    app.add_flag("--solution", options.solution, "Use the files in solution/");
    addSetupFlags(app, options);
    addAllowFlag(app, options.allowed);
    addProfileFlag(app, options.profile);
    app.add_option("--time", options.time, "The time of the first frame")
        ->type_name("SECONDS")
        ->check(numberBetween(-1e9, 1e9));
    addTimeoutFlag(app, options.timeout);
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

void addVerboseFlag(CLI::App& app, bool& verbose) {
    app.add_flag("--verbose", verbose, "Log more, and also to the standard error");
}

void addJobFlags(CLI::App& app, Options& options) {
    addLessonFlags(app, options, true);
    app.add_flag("--full-size", options.fullSize, "Take the size at which the lesson compares its passes");
    addFramesFlag(app, options);
    addRepeatable(app, "--save", options.saves, "RESOURCE=FILE",
                  "Write a resource to an image or array file");
    addRepeatable(app, "--print", options.prints, "RESOURCE", "Print a resource as one line of JSON");
    app.add_option("--pixel", options.pixel, "The pixel at which fragment shaders print, from the top left")
        ->type_name("X,Y");
    addJsonFlag(app, options);
}

void addWindowFlags(CLI::App& app, Options& options) {
    addLessonFlags(app, options, false);
    addGuardFlag(app, options);
    addGpuFlag(app, options.gpu);
    app.add_option("--window", options.window, "The window's size in pixels")->type_name("WxH");
    app.add_option("--scale", options.scale, "The size of text and controls; 2 is 200%")
        ->type_name("S")
        ->check(numberBetween(0.5, 4));
    app.add_option("--theme", options.theme, "The colours")
        ->type_name("")
        ->check(CLI::IsMember({"dark", "light"}));
    app.add_option("--task", options.task, "The task to start at")->type_name("ID");
    app.add_flag("--present", options.present, "Start in presenter mode");
    addRepeatable(app, "--panes", options.panes, "A,B", "The panes to present")
        ->delimiter(',')
        ->check(CLI::IsMember(namesOf(presenterPaneChoices)))
        ->needs("--present");
}

} // namespace gpulab
