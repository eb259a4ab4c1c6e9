#include "cli/check.h"

#include "base/files.h"
#include "cli/check_report.h"
#include "cli/commands.h"
#include "cli/marks.h"
#include "cli/options.h"
#include "cli/output.h"
#include "lesson/catalog.h"
#include "lesson/submissions.h"
#include "lesson/task.h"
#include "runtime/check/compare.h"
#include "runtime/check/submission.h"
#include "worker/check_run.h"
#include "worker/students_edition.h"

#include <fmt/format.h>
#include <random>
#include <thread>

namespace gpulab {
namespace {

using Say = std::function<void(const std::string&)>;

/// Checks several folders at once, and tells of them in their order.
class Marking {
public:
    Marking(const CheckOptions& options, std::uint32_t seed, std::vector<CheckReport>& reports, Say say)
        : options_(options), seed_(seed), reports_(reports), say_(std::move(say)), folders_(reports.size()),
          workers_(std::clamp(std::thread::hardware_concurrency(), 1U, mostWorkers)) {}

    bool done() const { return told_ == folders_.size(); }

    /// True if a report was completed.
    bool step() {
        startMore();
        for (std::size_t i = told_; i < started_; ++i)
            if (folders_[i].isRunning())
                poll(folders_[i]);
        const std::size_t before = told_;
        while (told_ < started_ && tell(folders_[told_], reports_[told_]))
            folders_[told_++] = {};
        return told_ > before;
    }

private:
    static constexpr unsigned mostWorkers = 8;

    struct Folder {
        std::unique_ptr<CheckRun> run;
        std::optional<Error> error;
        std::size_t worker = 0;
        std::optional<std::size_t> tasksTold;
        Diagnostics shown;

        bool isRunning() const { return run && run->running(); }
    };

    void startMore() {
        for (; started_ < folders_.size(); ++started_) {
            std::vector<bool> busy(workers_.size());
            for (std::size_t i = told_; i < started_; ++i)
                if (folders_[i].isRunning())
                    busy[folders_[i].worker] = true;
            const auto free = static_cast<std::size_t>(std::ranges::find(busy, false) - busy.begin());
            if (free == busy.size())
                return;
            Folder& folder = folders_[started_];
            folder.worker = free;
            try {
                const CheckRequest request = requestFor(options_.paths[started_]);
                // A measured time must not depend on what runs beside it.
                if (contains(busy, true) && (timed_ || isTimed(request)))
                    return;
                timed_ = isTimed(request);
                folder.run = std::make_unique<CheckRun>(
                    request, options_.tasks, options_.device,
                    options_.timeout > 0 ? options_.timeout : defaultHangSeconds, &workers_[free]);
            } catch (const Error& error) {
                folder.error = error;
            }
        }
    }

    CheckRequest requestFor(const std::string& path) const {
        HandedIn work = findHandedIn(path, options_.lesson.empty() ? "" : locateLesson(options_.lesson));
        return {.path = work.path,
                .original = options_.lesson,
                .unsaved = std::move(work.missing),
                .solution = options_.solution,
                .profile = options_.profile,
                .allowed = allowedFolders(options_.allowed),
                .loopSeconds = options_.timeout,
                .seed = seed_,
                .asAuthor = options_.author};
    }

    static bool isTimed(const CheckRequest& request) {
        return std::ranges::any_of(Submission(request).yours.tasks, [](const TaskSpec& task) {
            return task.check->speed && task.check->speed->within > 0;
        });
    }

    static void poll(Folder& folder) try { folder.run->poll(0.002); } catch (const Error& error) {
        folder.error = error;
        folder.run->cancel();
    }

    /// True once all is told.
    bool tell(Folder& folder, CheckReport& report) {
        if (folder.run && !folder.tasksTold) {
            report.lessonFile = folder.run->lessonFile();
            folder.tasksTold = 0;
            say_(fmt::format("{}, by the checks in {}{}\n", report.path, report.lessonFile,
                             folders_.size() > 1 ? fmt::format(" ({} of {})", told_ + 1, folders_.size())
                                                 : ""));
        }
        while (folder.tasksTold && *folder.tasksTold < folder.run->results().size()) {
            TaskResult& task = report.tasks.emplace_back(folder.run->results()[(*folder.tasksTold)++]);
            report.fault = std::max(report.fault, task.fault);
            say_(reportText(task));
            task.evidence.reset();
            // One compile error fails many tasks.
            const auto known = std::ssize(folder.shown);
            addUnique(folder.shown, task.diagnostics);
            printDiagnostics({folder.shown.begin() + known, folder.shown.end()});
        }
        if (folder.isRunning())
            return false;
        report.problems = folder.error ? folder.error->diagnostics() : Diagnostics{};
        report.fault = folder.error ? folder.error->fault() : report.fault;
        printDiagnostics(report.problems);
        say_(fmt::format("{}: {}\n{}", report.path, summaryText(report), folders_.size() > 1 ? "\n" : ""));
        return true;
    }

    const CheckOptions& options_;
    std::uint32_t seed_;
    std::vector<CheckReport>& reports_;
    Say say_;
    std::vector<Folder> folders_;
    std::vector<std::unique_ptr<Worker>> workers_;
    std::size_t started_ = 0;
    std::size_t told_ = 0;
    bool timed_ = false; ///< Of the folder that was started last.
};

/// Mistakes in the command line are refused before a long run, not after it.
void checkOptions(const CheckOptions& options) {
    for (const auto& [flag, file, extension] :
         {std::tuple{"--junit", options.junit, ".xml"}, {"--csv", options.csv, ".csv"}})
        if (isFile(file) && extensionOf(file) != extension)
            failInput({file},
                      fmt::format("{} would replace this file; give the report a name that ends in {}", flag,
                                  extension));
    if (!options.lesson.empty()) {
        const Submission original({.path = options.lesson, .allowed = allowedFolders(options.allowed)});
        for (const std::string& id : options.tasks)
            original.task(id);
    } else if (options.paths.size() > 1 && !options.author && !options.solution) {
        refuseDifferingCopies(options.paths);
    }
}

} // namespace

Fault checkCommand(const CheckOptions& options) {
    checkOptions(options);
    const std::uint32_t seed = options.seed > 0 || options.lesson.empty()
                                   ? options.seed
                                   : 1'000'000 + std::random_device()() % 999'000'000;
    // Output that nobody takes must not cost the reports.
    std::exception_ptr outputFailure;
    const auto say = [&](const std::string& text) {
        try {
            if (!options.json)
                fmt::print("{}", text);
            flushOutput();
        } catch (const std::system_error&) {
            if (options.junit.empty() && options.csv.empty())
                throw;
            outputFailure = std::current_exception();
        }
    };

    // The reports are whole at every moment, so however the run ends, a folder that it did not reach is an
    // error.
    std::vector<CheckReport> reports;
    for (const std::string& path : options.paths)
        reports.push_back({.path = path,
                           .problems = {{Severity::Error, {path}, "the run ended before this was checked"}},
                           .seed = seed});
    const auto writeReports = [&] {
        if (!options.junit.empty())
            writeFile(options.junit, junitXml(reports));
        if (!options.csv.empty())
            writeFile(options.csv, marksCsv(reports));
    };
    writeReports();
    for (Marking marking(options, seed, reports, say); !marking.done();)
        if (marking.step())
            writeReports();
    if (reports.size() > 1 && !options.author && !options.solution)
        say(classSummary(reports));
    if (seed > 0)
        say(fmt::format("Cases with random data also ran on a fresh seed; --seed {} repeats it.\n", seed));
    if (outputFailure)
        std::rethrow_exception(outputFailure);
    if (options.json)
        printJson(toJson(reports));
    return statusOf(reports);
}

Fault packCommand(const Options& options) {
    for (StudentsEdition edition(options.path, options.output, options.device); !edition.poll(0.1);)
        continue;
    return Fault::None;
}

} // namespace gpulab
