#pragma once

#include <string>

namespace gpulab::test {

/// A new empty folder, removed with all that it holds at the end.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    ~TempFolder();

    const std::string& path() const { return path_; }
    std::string path(const std::string& name) const;
    /// Makes any folders on the way, and returns the file's path.
    std::string write(const std::string& name, const std::string& contents) const;

private:
    std::string path_;
};

} // namespace gpulab::test
