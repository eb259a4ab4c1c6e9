#include "support/temp_folder.h"

#include "base/files.h"

namespace gpulab::test {

TempFolder::TempFolder() : path_(makeTemporaryFolder("gpulab-test-")) {}

TempFolder::~TempFolder() {
    removeAll(path_);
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
