#include "base/clock.h"
#include "base/paths.h"
#include "base/scope_exit.h"
#include "ui/host/canvas.h"
#include "ui/host/glfw_window.h"
#include "ui/host/host.h"
#include "ui/host/trace.h"

namespace gpulab {
namespace {

/// The loop wakes this often to look at files and the worker; it draws only when something changed.
constexpr double idleSeconds = 0.015;
constexpr double busySeconds = 0.001;

/// A device that is lost again and again is not worth a flickering window.
constexpr int mostLossesInARow = 3;
constexpr double steadySeconds = 10;

/// Unlike fmt, this does not throw when the terminal has gone too.
void tell(Severity severity, const std::string& message) {
    if (!message.empty())
        std::fputs((toString({severity, {}, message}) + "\n").c_str(), stderr);
}

class WindowLoop {
public:
    WindowLoop(const LaunchOptions& options, std::unique_ptr<App> app)
        : window_(options.window.value_or(app->settings.window), options.window.has_value()),
          app_(std::move(app)), scale_(options.scale) {
        window_.connectClipboard(ImGui::GetIO());
    }

    Settings run() {
        GlfwWindow::whenDisplayIsLost([this] {
            const std::string kept = app_->keepUnsavedText();
            tell(Severity::Error, "the connection to the display was lost");
            tell(Severity::Note, kept);
            std::_Exit(static_cast<int>(Fault::Device));
        });
        const ScopeExit forget([] { GlfwWindow::whenDisplayIsLost({}); });
        try {
            while (!app_->quitting() && platform::caughtSignal() == 0)
                turn();
            if (!app_->quitting()) {
                finishTyping();
                tell(Severity::Note, app_->keepUnsavedText());
            }
        } catch (...) {
            tell(Severity::Note, app_->keepUnsavedText());
            throw;
        }
        Settings settings = app_->settings;
        settings.window = {static_cast<int>(window_.normalSize().x / window_.scale()),
                           static_cast<int>(window_.normalSize().y / window_.scale())};
        return settings;
    }

private:
    void turn() {
        const LessonSession* open = app_->session();
        const bool busy = open && (open->worker.waiting() || open->playback.playing() || !app_->settled());
        const double polledAt = now();
        GlfwWindow::pollEvents(window_.input.busy() ? 0 : busy || frameDue_ ? busySeconds : idleSeconds);
        closeAsked_ |= window_.takeCloseRequest();
        lookAfterContext();
        // Asking costs a round trip to the display.
        if (LessonSession* lesson = app_->session();
            lesson && (lesson->playback.unseen || lesson->playback.playing()))
            lesson->playback.unseen = !window_.visible();
        const bool news = app_->poll();
        // Text counts as unsaved only once its keys have been through a frame and a poll.
        if (!window_.input.busy() && std::exchange(closeAsked_, false))
            requestQuit();
        const bool damaged = window_.takeDamage();
        // The status bar counts the seconds of a slow kernel.
        const bool ticking =
            now() - drawnAt_ > 0.5 && app_->session() && app_->session()->worker.slowActivity();
        if (news || damaged || ticking || window_.input.busy() || frameDue_)
            frame(damaged);
        traceTurn(*app_, window_.input, polledAt);
    }

    void requestQuit() {
        app_->requestQuit();
        // A question in a minimised window would wait unseen.
        if (!app_->quitting())
            window_.restore();
        // A dialogue is hidden in its first frame, which must not pass for a settled one.
        quietFrames_ = 0;
        frameDue_ = true;
    }

    void finishTyping() {
        GlfwWindow::pollEvents(0);
        while (window_.input.busy())
            frame(false);
    }

    void lookAfterContext() {
        const GlfwWindow::Trouble trouble = GlfwWindow::takeTrouble();
        if (trouble == GlfwWindow::Trouble::OutOfMemory && !std::exchange(toldOfMemory_, true))
            warn("The window's graphics device ran out of memory, so pictures may be missing. Try smaller "
                 "resources, or close other programs");
        if (trouble != GlfwWindow::Trouble::ContextLost)
            return;
        losses_ = now() - std::exchange(lostAt_, now()) < steadySeconds ? losses_ + 1 : 1;
        if (losses_ > mostLossesInARow)
            failDevice("the window's graphics device keeps getting lost. To do without it: "
                       "LIBGL_ALWAYS_SOFTWARE=1 gpulab --device software");
        canvas_.leaveContext();
        window_.reopen();
        canvas_.enterContext();
        warn("The graphics device was reset, so the window was opened anew. Your text is as you left it");
    }

    void warn(std::string message) {
        app_->shell.notices.push_back({Severity::Warning, {}, std::move(message)});
    }

    void frame(bool damaged) {
        const bool hadInput = window_.input.busy();
        InputQueue::Frame input = window_.input.feed(ImGui::GetIO());
        frameDue_ = false;
        drawnAt_ = now();
        // Keys that came just before it was minimised still count.
        const bool visible = window_.visible();
        if (!visible && !hadInput)
            return;
        if (visible)
            size_ = window_.size();
        for (const InputEvent& drop : input.drops)
            app_->drop(drop.path, drop.position);
        app_->shell.keys = std::move(input.keys);
        app_->shell.heldKeys = input.held;

        const float scale = scale_ ? static_cast<float>(*scale_) : window_.scale();
        const bool changed = canvas_.build(*app_, size_, scale);
        // What the frame asked for goes to the worker before we spend time drawing.
        if (LessonSession* open = app_->session())
            open->send();
        // While events queue up, showing every step would only put us further behind.
        unshown_ |= changed || damaged;
        if (visible && unshown_ && (!window_.input.busy() || now() - presentedAt_ > 0.04)) {
            canvas_.render(*app_);
            window_.present();
            tracePresented(*app_);
            unshown_ = false;
            presentedAt_ = now();
        }
        window_.setTitle(app_->title());
        window_.setFullScreen(app_->shell.fullScreen);
        window_.setCursor(ImGui::GetMouseCursor());

        if (const std::optional<Shot> shot = app_->takeShot())
            if (app_->shell.attempt([&] { canvas_.capture(*app_, size_, scale, *shot); }))
                app_->shell.notify("Saved " + shot->file);
        // ImGui settles a layout over a few frames; a held button may scroll.
        quietFrames_ = changed || hadInput ? 0 : quietFrames_ + 1;
        frameDue_ =
            quietFrames_ < 2 || unshown_ || ImGui::IsAnyMouseDown() || app_->shell.theme.glyphsPending();
    }

    GlfwWindow window_;
    Canvas canvas_;
    std::unique_ptr<App> app_; ///< Last, since its pictures must go before the context.
    std::optional<double> scale_;
    ImVec2 size_{640, 400}; ///< When it was last visible.
    bool closeAsked_ = false;
    bool frameDue_ = true;
    int quietFrames_ = 0;
    bool unshown_ = false;
    double drawnAt_ = 0;
    double presentedAt_ = 0;
    double lostAt_ = 0;
    int losses_ = 0;
    bool toldOfMemory_ = false;
};

} // namespace

void runWindow(const LaunchOptions& options) {
    const std::string file = userConfigPath("settings.json");
    std::string notice;
    Settings settings = loadSettings(file, notice);
    settings.dark = options.dark.value_or(settings.dark);
    // The worker compiles while the window opens.
    auto app = std::make_unique<App>(options, settings, true);
    if (!notice.empty())
        app->shell.notices.push_back({Severity::Warning, {}, notice});
    platform::catchEndingSignals();
    settings = WindowLoop(options, std::move(app)).run();
    try {
        saveSettings(settings, file);
    } catch (const Error& error) {
        tell(Severity::Warning, fmt::format("the layout and the recent list were not stored in {}: {}",
                                            shortPath(file), error.diagnostics()[0].message));
    }
    if (platform::caughtSignal() != 0)
        platform::endBySignal(platform::caughtSignal());
}

} // namespace gpulab
