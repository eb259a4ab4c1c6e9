#include "child.h"

#include "base/clock.h"
#include "base/files.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

namespace gpulab::test {
namespace {

int start(const Words& command, const std::string& home, const Words& environment, const TempFolder& logs) {
    Words words{"env",
                "-C",
                home,
                "-u",
                "DISPLAY",
                "-u",
                "WAYLAND_DISPLAY",
                "XDG_DATA_HOME=" + home + "/data",
                "XDG_CONFIG_HOME=" + home + "/config",
                "XDG_STATE_HOME=" + home + "/state"};
    words.insert(words.end(), environment.begin(), environment.end());
    words.insert(words.end(), command.begin(), command.end());
    // scripts/test-windows puts its own in place.
    if (const char* other = std::getenv("GPULAB_TEST_PROGRAM"))
        std::ranges::replace(words, std::string(GPULAB_BINARY), std::string(other));
    std::vector<char*> arguments;
    for (std::string& word : words)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const std::string out = logs.write("out", "");
    const std::string err = logs.write("err", "");

    const int id = fork();
    if (id < 0)
        throw std::runtime_error("cannot start " + command[0]);
    if (id == 0) {
        // Even a test that crashes leaves nothing running.
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(open(out.c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
        dup2(open(err.c_str(), O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        execvp(arguments[0], arguments.data());
        _exit(127);
    }
    return id;
}

} // namespace

bool eventually(const std::function<bool()>& condition) {
    constexpr double limitSeconds = 40;
    constexpr int pollMicroseconds = 15'000;
    for (const double end = now() + limitSeconds; now() < end; usleep(pollMicroseconds))
        if (condition())
            return true;
    return false;
}

Child::Child(const Words& command, const std::string& home, const Words& environment)
    : id_(start(command, home, environment, logs_)) {}

Child::~Child() {
    if (status_)
        return;
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
}

std::optional<int> Child::status() {
    if (int raw = 0; !status_ && waitpid(id_, &raw, WNOHANG) == id_)
        status_ = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
    return status_;
}

std::string Child::out() const {
    return readFile(logs_.path("out"));
}

std::string Child::err() const {
    return readFile(logs_.path("err"));
}

Outcome runToEnd(const Words& command, const std::string& home, const Words& environment) {
    Child child(command, home, environment);
    eventually([&] { return child.status().has_value(); });
    return {child.status().value_or(-1), child.out(), child.err()};
}

} // namespace gpulab::test
