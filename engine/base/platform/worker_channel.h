#pragma once

#include "base/diagnostic.h"

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

/// Starting the worker and talking to it.
namespace gpulab {

/// The argument that makes this binary a worker. The device's name follows it, and then maybe --verbose.
constexpr std::string_view workerFlag = "--worker";

/// From the first call on, this process's standard output, where kernels print, goes to memory.
/// Gives the start of what was printed since the last call.
std::string takePrinted(std::size_t mostBytes);

struct Activity {
    std::string what; ///< Such as "running pass 'blur'"; empty when idle.
    Location where;
    double since = 0;
};

struct WorkerExit {
    enum class Kind { Crashed, Killed, Stopped };
    Kind kind;
    std::string cause; ///< Such as "Segmentation fault".
};

/// One end of the channel. A message travels in shared memory of its own, and only its handle goes through
/// a socket or pipe, so neither side ever waits for the other to read, and no message arrives in part.
class WorkerChannel {
public:
    /// Starts a worker, which ends when this end is destroyed.
    static WorkerChannel startWorker(const std::string& device);
    /// The worker's own end.
    static WorkerChannel toParent();
    WorkerChannel(const WorkerChannel&) = delete;
    ~WorkerChannel();

    void send(std::string_view message) const;
    /// Whether a message, or the other side's end, is there to be received. Negative seconds wait for ever.
    bool wait(double seconds) const;
    /// Hands over the next message. False if the other side has gone.
    bool receive(const std::function<void(std::string_view)>& take) const;

    /// The worker's current step lies in memory that outlives a crash.
    void setActivity(const std::string& what, const Location& where);
    Activity activity() const;
    int workerId() const { return child_; }
    /// Ends the worker if it still runs.
    WorkerExit reap();

private:
    /// A reader may catch the text half written, which at worst garbles a status line for one frame.
    struct SharedActivity {
        std::atomic<double> since;
        int line;
        std::array<char, 256> what;
        std::array<char, 2048> file;
    };
    struct Link; ///< The system's handles.

    WorkerChannel(std::unique_ptr<Link> link, int child);

    std::unique_ptr<Link> link_;
    int child_;
    SharedActivity* activity_;
};

} // namespace gpulab
