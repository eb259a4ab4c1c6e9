#pragma once

#include "base/diagnostic.h"
#include "base/text.h"

namespace gpulab {

/// A lesson named a file that it may not use.
class Refusal : public Error {
public:
    Refusal(Location where, std::string message, std::string folder)
        : Error(Fault::Input, std::move(where), std::move(message)), folder_(std::move(folder)) {}

    /// What the user would have to allow.
    const std::string& folder() const { return folder_; }

private:
    std::string folder_;
};

/// The files that a lesson may read, and that the editor may write for it. Every path that a lesson names
/// is judged here, by where it leads once all links are followed.
class Boundary {
public:
    /// Admits everything. This is for a bare kernel, which the user chose.
    Boundary() = default;
    /// Admits the lesson's folder, the shipped includes, and the folders or files in `allowed`.
    Boundary(const std::string& lessonFolder, Names allowed);
    /// Adds one plain file.
    void admit(const std::string& file);

    bool confines() const { return !roots_.empty(); }
    bool admits(const std::string& path) const;
    /// Throws a Refusal that points at `namedAt`, or without that at the path itself.
    void require(const std::string& path, const Location& namedAt = {}) const;

private:
    Names roots_;
};

/// Whether `path` leads to `folder` or below it, even if there is no file there yet.
bool leadsInto(const std::string& path, const std::string& folder);

/// Holds folders to allow, separated as in PATH.
constexpr const char* allowVariable = "GPULAB_ALLOW";

} // namespace gpulab
