#include "support/temp_folder.h"

#include "base/files.h"

#include <cstdlib>
#include <filesystem>

namespace gpulab::test {

TempFolder::TempFolder() : path_((std::filesystem::temp_directory_path() / "gpulab-test-XXXXXX").string()) {
    if (!mkdtemp(path_.data()))
        throw std::runtime_error("cannot make " + path_);
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string TempFolder::path(const std::string& name) const {
    return joinPath(path_, name);
}

std::string TempFolder::write(const std::string& name, const std::string& contents) const {
    std::string file = path(name);
    makeFolders(folderOf(file));
    writeFile(file, contents);
    return file;
}

} // namespace gpulab::test
