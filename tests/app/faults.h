#pragma once

#include "base/files.h"
#include "child.h"

#include <unistd.h>

#include <filesystem>

namespace gpulab::test {

/// Runs gpulab with tests/mock/faults.cpp, and without root's power to write to read-only folders.
///
/// These strike once: window-lost, window-memory, worker-lost, draw-loses-device.
/// These last until they are mended: window-gone, small-device (no texture over 1,000 wide), disk-full.
class Faults {
public:
    Faults() = default;
    Faults(const Faults&) = delete;
    ~Faults() {
        for (const std::string& folder : readOnly_)
            std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
    }

    void cause(const std::string& fault) const { switches_.write(fault, ""); }
    void mend(const std::string& fault) const { std::filesystem::remove(switches_.path(fault)); }
    bool hasStruck(const std::string& fault) const { return !isFile(switches_.path(fault)); }

    void makeReadOnly(const std::string& folder) {
        using std::filesystem::perms;
        makeFolders(folder);
        std::filesystem::permissions(readOnly_.emplace_back(folder), perms::owner_read | perms::owner_exec);
    }

    /// A shell script, in which `$gpulab` is the program.
    Words command(const std::string& script) const {
        // Through the working folder, since LD_PRELOAD cannot hold a path with a space.
        Words words{
            "bash", "-c",
            R"(ln -sf "$0" mock.so; ln -sf "$1" gpulab; gpulab="env LD_PRELOAD=./mock.so ./gpulab"; )" +
                script,
            GPULAB_MOCK_FAULTS, GPULAB_BINARY};
        if (geteuid() == 0)
            words.insert(words.begin(),
                         {"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"});
        return words;
    }

    Words environment() const {
        // AddressSanitizer wants to be the first library.
        const char* options = std::getenv("ASAN_OPTIONS");
        return {"MOCK_FAULTS=" + switches_.path(), "LC_ALL=C.UTF-8",
                fmt::format("ASAN_OPTIONS={}:verify_asan_link_order=0", options ? options : "")};
    }

private:
    TempFolder switches_;
    Names readOnly_;
};

} // namespace gpulab::test
