#include "cli/check.h"

#include "base/files.h"
#include "cli/check_report.h"
#include "cli/options.h"
#include "cli/output.h"
#include "runtime/check/submission.h"
#include "worker/check_run.h"

#include <system_error>

namespace gpulab {
namespace {

/// Each path gets a worker of its own, so that one learner's kernel cannot harm the next one's.
CheckReport checkPath(const std::string& path, const CheckOptions& options,
                      const std::function<void(const std::string&)>& say) {
    CheckReport report{path};
    try {
        CheckRun run({.path = path,
                      .original = options.lesson,
                      .solution = options.solution,
                      .profile = options.profile,
                      .allowed = allowedFolders(options.allowed),
                      .loopSeconds = options.timeout},
                     options.tasks, options.device,
                     options.timeout > 0 ? options.timeout : defaultHangSeconds);
        report.lessonFile = run.lessonFile();
        say(fmt::format("{}, by the checks in {}\n", path, report.lessonFile));
        Diagnostics shown;
        while (run.running())
            if (run.poll(0.1) && run.results().size() > report.tasks.size()) {
                TaskResult& task = report.tasks.emplace_back(run.results().back());
                task.evidence.reset();
                report.fault = std::max(report.fault, task.fault);
                say(reportText(task));
                // One compile error fails many tasks.
                const auto known = static_cast<std::ptrdiff_t>(shown.size());
                addUnique(shown, task.diagnostics);
                printDiagnostics({shown.begin() + known, shown.end()});
            }
    } catch (const Error& error) {
        report.fault = error.fault();
        report.problems = error.diagnostics();
        printDiagnostics(report.problems);
    }
    say(fmt::format("{}: {}\n{}", path, summaryText(report), &path == &options.paths.back() ? "" : "\n"));
    return report;
}

} // namespace

Fault checkCommand(const CheckOptions& options) {
    // Mistakes in the command line are refused before a long run, not after it.
    if (isFile(options.junit) && extensionOf(options.junit) != ".xml")
        failInput({options.junit},
                  "--junit would replace this file; give the report a name that ends in .xml");
    if (!options.lesson.empty()) {
        const Submission original({.path = options.lesson, .allowed = allowedFolders(options.allowed)});
        for (const std::string& id : options.tasks)
            original.task(id);
    }

    // Output that nobody takes must not cost the JUnit report.
    std::exception_ptr outputFailure;
    const auto say = [&](const std::string& text) {
        try {
            if (!options.json)
                fmt::print("{}", text);
            flushOutput();
        } catch (const std::system_error&) {
            if (options.junit.empty())
                throw;
            outputFailure = std::current_exception();
        }
    };
    // The report is whole at every moment, so however the run ends, a folder that it did not reach is an
    // error.
    std::vector<CheckReport> reports;
    for (const std::string& path : options.paths)
        reports.push_back(
            {.path = path, .problems = {{Severity::Error, {path}, "the run ended before this was checked"}}});
    const auto writeJunit = [&] {
        if (!options.junit.empty())
            writeFile(options.junit, junitXml(reports));
    };
    writeJunit();
    for (std::size_t i = 0; i < reports.size(); ++i) {
        reports[i] = checkPath(options.paths[i], options, say);
        writeJunit();
    }
    if (outputFailure)
        std::rethrow_exception(outputFailure);
    if (options.json)
        printJson(toJson(reports));
    return statusOf(reports);
}

} // namespace gpulab
