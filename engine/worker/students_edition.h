#pragma once

#include "worker/check_run.h"

namespace gpulab {

/// Packs a lesson into a zip file, with the solution's results in place of the solution.
class StudentsEdition {
public:
    StudentsEdition(const std::string& lesson, std::string zipFile, const std::string& device);
    StudentsEdition(const StudentsEdition&) = delete;
    StudentsEdition& operator=(const StudentsEdition&) = delete;
    ~StudentsEdition();

    /// Waits at most that long. True once the file is written. Throws if a task is not sound.
    bool poll(double seconds);

private:
    std::string zipFile_;
    std::string answers_; ///< A temporary folder.
    CheckRun run_;
};

/// Unpacks a zipped lesson into a folder of its own below `parent`, unless it is there already.
/// Returns its lesson.json.
std::string unpackLesson(const std::string& zipFile, const std::string& parent);

} // namespace gpulab
