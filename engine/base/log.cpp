#include "base/log.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/platform/platform.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>
#include <fstream>
#include <mutex>
#include <sstream>

namespace gpulab {
namespace {

constexpr std::size_t logFileBytes = 1 << 20;
constexpr std::size_t olderLogFiles = 2;
constexpr std::size_t logMessageBytes = 4096;
constexpr double logLockSeconds = 0.2;

/// spdlog's rotating file belongs to one process. So it is opened anew for each message, under a lock on its
/// folder, and always sees the size and the rotations that other processes left.
class SharedFileSink : public spdlog::sinks::base_sink<std::mutex> {
    void sink_it_(const spdlog::details::log_msg& message) override {
        if (failed_)
            return;
        try {
            makeFolders(folderOf(path_));
            const platform::FileLock lock(folderOf(path_), logLockSeconds);
            spdlog::sinks::rotating_file_sink_st file(path_, logFileBytes, olderLogFiles);
            file.set_formatter(formatter_->clone());
            file.log(message);
        } catch (const std::exception&) {
            failed_ = true; // spdlog waits and retries, which would slow every message.
        }
    }
    void flush_() override {}

    std::string path_ = logPath();
    bool failed_ = false;
};

/// Never destroyed, since drivers' threads may still speak while the process ends.
std::atomic<spdlog::logger*> processLogger = nullptr;

void writeLog(spdlog::level::level_enum level, std::string_view message) {
    if (spdlog::logger* logger = processLogger)
        logger->log(level, message.substr(0, logMessageBytes));
}

} // namespace

void startLog(const std::string& role, bool verbose) {
    auto* logger = new spdlog::logger(role, std::make_shared<SharedFileSink>());
    if (verbose)
        logger->sinks().push_back(std::make_shared<spdlog::sinks::stderr_sink_mt>());
    logger->set_level(verbose ? spdlog::level::debug : spdlog::level::info);
    logger->set_pattern("%Y-%m-%d %H:%M:%S.%e [%n %P] %l: %v");
    logger->set_error_handler([](const std::string&) {});
    delete processLogger.exchange(logger);
}

bool logIsVerbose() {
    const spdlog::logger* logger = processLogger;
    return logger && logger->should_log(spdlog::level::debug);
}

void logDebug(std::string_view message) {
    writeLog(spdlog::level::debug, message);
}

void logInfo(std::string_view message) {
    writeLog(spdlog::level::info, message);
}

void logWarning(std::string_view message) {
    writeLog(spdlog::level::warn, message);
}

std::string logPath() {
    return userStatePath("gpulab.log");
}

std::string logTail(int lines) {
    // The newest file may have only just begun.
    std::string text;
    for (const std::string& path :
         {spdlog::sinks::rotating_file_sink_st::calc_filename(logPath(), 1), logPath()})
        if (isFile(path))
            text += (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
    std::size_t start = text.size();
    while (start > 0 && (text[start - 1] != '\n' || lines-- > 0))
        --start;
    return text.substr(start);
}

} // namespace gpulab
