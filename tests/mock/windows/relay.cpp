// Stands in for clang.exe and llvm-symbolizer.exe under Wine, and has relay.sh run Linux's own. Wine can
// start a Linux program but not wait for it, so the two talk through files.
#include "base/files.h"
#include "base/platform/platform.h"
#include "base/platform/windows/win32.h"

#include <iostream>
#include <span>
#include <sstream>

int main(int argc, char** argv) {
    using namespace gpulab;
    platform::prepareStreams();
    const std::string folder = makeTemporaryFolder("relay-");
    std::string words = fileNameOf(platform::executablePath()) + '\0' + absolutePath(".") + '\0';
    for (const char* word : std::span(argv + 1, argc - 1))
        words += std::string(word) + '\0';
    writeFile(folder + "/words", words);
    writeFile(folder + "/in", (std::ostringstream() << std::cin.rdbuf()).str());

    std::wstring command = platform::wide(fmt::format(R"(/bin/bash "{}" "{}")", GPULAB_RELAY, folder));
    STARTUPINFOW start{sizeof start};
    PROCESS_INFORMATION made{};
    if (!CreateProcessW(nullptr, command.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr, &start, &made))
        return 127;
    while (!isFile(folder + "/status"))
        Sleep(5);
    std::cout << readFile(folder + "/out");
    std::cerr << readFile(folder + "/err");
    const int status = std::stoi(readFile(folder + "/status"));
    removeAll(folder);
    return status;
}
