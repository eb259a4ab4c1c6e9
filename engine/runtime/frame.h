#pragma once

#include "runtime/build/build.h"
#include "runtime/devices.h"
#include "runtime/timings.h"

#include <set>

namespace gpulab {

class Simulation;
struct Launch;

/// A copy of a resource that a frame takes on its way.
struct Capture {
    Probe probe;
    std::optional<Storage> copy;
    bool taken = false;
    std::weak_ptr<const Data> hostCopy;
};

/// One run through a build's passes.
class Frame {
public:
    Frame(Build& build, Devices& devices, std::vector<Capture>& captures, Simulation* simulation = nullptr);
    ~Frame();

    /// Runs every pass and waits for the device. Throws if a pass fails or the loop guard stops one.
    Timings runAll();

    bool measured = false;    ///< It runs only for its timings.
    bool knownToEnd = false;  ///< It is measured, and has run to its end from this very state.
    bool hasCompiled = false; ///< Then its times hold a driver's late compiling.

    // For the passes:
    LessonScope& scope() { return build_.scope; }
    Devices& devices() { return devices_; }
    const Build& build() const { return build_; }
    Printer* printer() { return build_.printer.get(); }
    /// Null unless this frame is simulated.
    Simulation* simulation() { return simulation_; }
    /// Inside `on`, in a simulated frame: offers a dispatch to the simulator. False if the driver must run
    /// it.
    bool simulate(const Launch& launch);
    void run(Pass& pass);
    /// Counts a run or an iteration, and takes the captures that are due after it.
    void finishRun(const Pass& pass);
    /// Does work for a pass, on that device's clock. With `writes`, all that follows sees the kernels'
    /// results.
    void on(Device& device, const Pass& pass, const std::function<void()>& work, bool writes = false);
    /// Keeps work inside `on` off the clock.
    void untimed(const std::function<void()>& work);
    /// Inside `on`: the kernel without its loop guard, where that is safe.
    const Pipeline& pipelineOf(const Pass& pass, const Kernel& kernel);
    /// Starts the loop guard's clock anew.
    void watch(const Pass& pass);
    /// Inside `on`: the work since the last lap was this node's, or else the pass's own.
    void lap(const Pass& pass, std::optional<std::size_t> node);
    /// Waits for the device, and stops the clocks until the next work. Throws if the loop guard stopped a
    /// kernel.
    void await(Device& device);
    /// An error that lets the frame run to its end, so that its results can be looked at.
    void noteMistake(const Error& error);
    /// Moves the pass, and throws RunAgain; or CannotRun.
    [[noreturn]] void runAgainOnVirtualGpu(Pass& pass, const std::string& why);
    const std::optional<Error>& mistakes() const { return mistakes_; }

private:
    void bringResources(const Pass& pass);
    /// The next work starts a new lap on every clock.
    void skipClocks();
    void finishWork();
    double secondsAllowed(const Device& device) const;
    void checkGuard(Device& device);
    void warnOfRoundedGroups(const PassSpec& spec);
    Timings collectTimings(double wallSeconds);
    /// They go by account, as the times do. Only a predicted frame has any.
    std::vector<sim::Profile> collectProfiles() const;
    void addProfiles(std::vector<sim::Profile> profiles, Timings& timings) const;
    void insertNodes(const std::vector<double>& accounts, const std::vector<sim::Profile>& profiles,
                     std::vector<PassTiming>& passes) const;

    Build& build_;
    Devices& devices_;
    std::vector<Capture>& captures_;
    Simulation* simulation_;
    Device* current_ = nullptr; ///< That did the latest work.
    std::set<Device*> watched_; ///< Those that have run guarded loops since they were last asked.
    std::vector<PassTiming> timings_;
    PassTiming copies_;
    std::vector<Pass*> ran_; ///< By index.
    /// The stopwatch has an account for each pass, and then for each node. By pass, its first node's.
    std::map<std::size_t, std::size_t> nodeAccounts_;
    std::size_t accounts_;
    std::optional<Error> mistakes_;
    std::size_t runs_ = 0;
    bool once_ = false; ///< Inside a `once` pass.
    bool guarded_ = false;
};

} // namespace gpulab
