#include "runtime/debug/oclgrind.h"

#include "base/platform/platform.h"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <random>

namespace gpulab {
namespace {

/// Oclgrind is slow to write a message, and a fault in a kernel repeats for every thread.
constexpr std::size_t mostMessages = 2000;
/// Beyond this it would be taken for a hang, so only the first and last group run.
constexpr std::uint64_t mostOclgrindThreads = 1 << 17;

constexpr const char* logIsFull = "races that are harmless or intended fill its log; try fewer threads";
/// Up to here, a launch that has filled the log is worth repeating without a limit on it.
constexpr std::uint64_t mostThreadsUnlimited = 1 << 14;

/// Oclgrind takes its settings from the environment when a context is made. It counts messages for the
/// whole process, and falls silent at its limit; so a context that has used up its share is replaced.
class OclgrindContext {
public:
    /// Null if Oclgrind is not installed.
    static OclgrindContext* get() {
        static auto* context = new OclgrindContext; // Oclgrind's own statics may go first at exit.
        if (context->written_ + mostMessages / 2 > context->limit_)
            context->open();
        return context->device ? context : nullptr;
    }

    /// Unoptimised, so that every access stays, at its own line.
    const Pipeline& programOf(const MappedSource& source) {
        std::shared_ptr<const Pipeline>& program = programs_[source.file + source.text];
        Diagnostics errors;
        if (!program)
            program = device->build({{{.code = source}}}, errors);
        if (!program)
            throw Error(Fault::Kernel, errors);
        return *program;
    }

    OclgrindLog takeLog(const OclgrindSubject& subject) {
        log_.clear();
        OclgrindLog log = parseOclgrindLog(std::string(std::istreambuf_iterator<char>(log_), {}), subject);
        written_ += log.messages;
        if (written_ >= limit_ && log.failure.empty() && log.report.findings.empty())
            log.failure = logIsFull;
        return log;
    }

    std::unique_ptr<Device> device;

private:
    void open() {
        programs_.clear();
        // Messages past the limit count too, so the next limit cannot be known: it is lifted.
        limit_ = written_ >= limit_ && limit_ > 0 ? INT32_MAX : written_ + mostMessages;
        std::error_code ignored;
        // Oclgrind would follow a link that another user put under a name that they can guess.
        std::random_device random;
        const std::filesystem::path file = std::filesystem::temp_directory_path(ignored) /
                                           fmt::format("gpulab-oclgrind-{:x}{:x}.log", random(), random());
        platform::setEnvironment("OCLGRIND_LOG", file.string());
        platform::setEnvironment("OCLGRIND_MAX_ERRORS", std::to_string(limit_));
        // Its check for unwritten memory stays off: in 21.10 it crashes on ordinary vector code.
        platform::setEnvironment("OCLGRIND_DATA_RACES", "1");
        platform::setEnvironment("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -w");
        device = openOpenCl("Oclgrind");
        log_ = std::ifstream(file);
        std::filesystem::remove(file, ignored);
        if (!log_ || (device && !device->info().name.starts_with("Oclgrind")))
            device.reset();
    }

    std::map<std::string, std::shared_ptr<const Pipeline>> programs_;
    std::ifstream log_;
    std::size_t written_ = 0;
    std::size_t limit_ = 0;
};

} // namespace

CompilerLog oclgrindCompiler() {
    if (!OclgrindContext::get())
        return {};
    return
        [](const std::string& text) { return OclgrindContext::get()->device->capabilities().compiler(text); };
}

sim::SanitizerReport checkWithOclgrind(const OclgrindLaunch& launch) {
    using State = sim::Coverage::State;
    const OclgrindSubject& subject = launch.subject;
    const std::uint64_t groups = subject.groups[0] * subject.groups[1] * subject.groups[2];
    const std::uint64_t threads = groups * subject.groupSize[0] * subject.groupSize[1] * subject.groupSize[2];
    const bool quick = groups > 2 && (threads > mostOclgrindThreads ||
                                      (launch.mostGroups > 0 && launch.mostGroups < groups));
    sim::Coverage coverage{subject.pass, quick ? State::Partial : State::Complete, quick ? 2 : groups, groups,
                           launch.where};
    coverage.excused = launch.mostGroups > 0 && launch.mostGroups < groups;
    const auto giveUp = [&](State state, std::string reason) {
        coverage = {subject.pass, state, 0, groups, launch.where, std::move(reason)};
    };
    sim::SanitizerReport report;
    if (OclgrindContext* context = OclgrindContext::get()) {
        try {
            platform::setEnvironment("OCLGRIND_QUICK", quick ? "1" : "0");
            const Pipeline& program = context->programOf(subject.source);
            launch.run(*context->device, program,
                       findEntry(program.entries, launch.entry, subject.source.file, launch.where));
        } catch (const Error& error) {
            giveUp(State::Unsupported, "Oclgrind cannot run it: " + error.diagnostics()[0].message);
        }
        OclgrindLog log = context->takeLog(subject);
        if (log.failure == logIsFull && threads <= mostThreadsUnlimited)
            return checkWithOclgrind(launch);
        report = std::move(log.report);
        if (!log.failure.empty())
            giveUp(State::GaveUp, "Oclgrind stopped: " + log.failure);
    } else {
        giveUp(State::NotChecked, "OpenCL needs Oclgrind (on Debian: sudo apt install oclgrind)");
    }
    report.add(coverage);
    return report;
}

} // namespace gpulab
