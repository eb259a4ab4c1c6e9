#include "base/log.h"
#include "base/platform/platform.h"
#include "compiler/clang/clang.h"
#include "compiler/glsl/glslang_check.h"
#include "device/model/model_gpu.h"
#include "runtime/build/kernel_compiler.h"
#include "runtime/calibration.h"
#include "runtime/check/check.h"
#include "runtime/devices.h"
#include "worker/job.h"
#include "worker/session.h"
#include "worker/worker.h"

#include <thread>

namespace gpulab {
namespace {

/// Measuring waits this long, so that it neither delays the next edit nor competes with drawing the last.
constexpr double idleDelaySeconds = 0.08;

constexpr std::size_t printedBytes = 64 << 10;

class Server {
public:
    explicit Server(std::string deviceName) : deviceName_(std::move(deviceName)) {}

    void run() {
        for (;;) {
            channel_.setActivity("", {});
            try {
                if (!serveOne())
                    return;
            } catch (const Error& error) {
                refuse(error);
            } catch (const std::bad_alloc&) {
                const Activity step = channel_.activity();
                refuse({Fault::Input, step.where,
                        "the machine ran out of memory" + (step.what.empty() ? "" : " while " + step.what)});
            } catch (const std::exception& error) {
                // Else it would pass for a kernel's crash.
                refuse({Fault::Kernel, channel_.activity().where,
                        fmt::format("a fault in gpulab itself: {}", error.what())});
            }
        }
    }

private:
    /// Answers a request, or does idle work. False once the parent has gone.
    bool serveOne() {
        std::optional<Reply> reply;
        if (session_ && session_->hasIdleWork() &&
            !channel_.wait(session_->playing() ? 0 : idleDelaySeconds)) {
            reply = session_->idle([&] { return channel_.wait(0); });
        } else {
            Request request;
            if (!channel_.receive([&](std::string_view bytes) { request = decodeRequest(bytes); }))
                return false;
            reply =
                std::visit([&](const auto& each) -> std::optional<Reply> { return handle(each); }, request);
        }
        reportOpenGlObjects();
        if (reply)
            channel_.send(encode(*reply));
        return true;
    }

    void refuse(const Error& error) {
        JobResult result{error.fault(), error.diagnostics()};
        // OpenCL's errors know no place.
        if (Location& where = result.diagnostics[0].where;
            error.fault() == Fault::Device && where.file.empty())
            where = channel_.activity().where;
        channel_.send(encode(Reply(result)));
    }

    Devices& devices() {
        if (!devices_) {
            channel_.setActivity("opening the device", {});
            devices_.emplace(deviceName_);
            logInfo(fmt::format("opened {} ({})", devices_->info().name, devices_->info().version));
            devices_->onActivity = tell_;
        }
        return *devices_;
    }

    /// They stay, so that the next edit compiles only what has changed.
    Devices& modelOf(const sim::Card& card) {
        if (!model_ || model_->model()->card() != card)
            model_.emplace(card, deviceName_).onActivity = tell_;
        return *model_;
    }

    Session& session() { return session_ ? *session_ : session_.emplace(devices()); }

    Snapshot handle(const SessionState& state) {
        takePrinted(0); // Repeats for timing have printed the same again.
        Snapshot snapshot =
            session().update(state, [&](const Snapshot& loaded) { channel_.send(encode(Reply(loaded))); });
        if (snapshot.printed)
            *snapshot.printed += takePrinted(printedBytes);
        return snapshot;
    }

    JobResult handle(const Job& job) {
        if (job.background)
            platform::runInBackground();
        if (job.kind == Job::Kind::Compile)
            return {.diagnostics = compileOnDriver(job.stages, job.defines, devices())};
        if (job.kind == Job::Kind::Calibrate)
            return {.card = fitCard(job.card ? *job.card : measureCard(devices()), tell_)};
        if (job.kind == Job::Kind::Bench)
            return bench(job);
        if (job.kind != Job::Kind::ListDevices)
            return runJob(job, job.kind == Job::Kind::Profile ? modelOf(*job.card) : devices(),
                          [&](const SimProgress& progress) {
                              channel_.send(encode(Reply(progress)));
                              return !channel_.wait(0); // Nothing but a Cancel is sent meanwhile.
                          });
        channel_.setActivity("listing the devices", {});
        JobResult result{.devices = listOpenGl()};
        result.devices.push_back(virtualGpuInfo());
        result.benchmark.device = devices().info().name;
        if (const Device* openCl = devices().openCl())
            result.openCl = openCl->info();
        if (!clangPath().empty())
            result.cuda = devices().cuda().info();
        return result;
    }

    /// Only the virtual GPU can count a pass's operations, which tell whether arithmetic binds it.
    JobResult bench(Job job) {
        JobResult result = runJob(job, devices(), {});
        if (result.fault != Fault::None)
            return result;
        job.kind = Job::Kind::Profile;
        job.card = sim::Card{};
        job.outputs.clear();
        job.impatient = true;
        takeOperations(result.benchmark.timings, runJob(job, modelOf(*job.card), {}).benchmark.timings);
        return result;
    }

    TaskResult handle(const CheckStep& step) {
        takePrinted(0); // A report is no place for what kernels print.
        return checkStep(step.request, step.task, step.step, devices(), step.seeksBadAccess);
    }

    static std::optional<Reply> handle(const Cancel&) { return std::nullopt; }

    JobResult handle(const AskStart&) { return {.start = session().startState()}; }

    JobResult handle(const Export& request) {
        JobResult result;
        const std::shared_ptr<const Data> data = session().read(request.output.probe);
        channel_.setActivity("", {});
        deliver(request.output, *data, session().inputs(), result);
        return result;
    }

    WorkerChannel channel_ = WorkerChannel::toParent();
    std::jthread preparation_{prepareGlslChecks}; ///< Takes about as long as opening the device.
    std::string deviceName_;
    std::function<void(const std::string&, const Location&)> tell_ =
        [this](const std::string& what, const Location& where) { channel_.setActivity(what, where); };
    std::optional<Devices> devices_, model_;
    std::optional<Session> session_;
};

} // namespace

int serveParent(const std::string& device) {
    Server(device).run();
    return 0;
}

} // namespace gpulab
