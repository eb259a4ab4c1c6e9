#include "base/clock.h"
#include "base/paths.h"
#include "ui/host/canvas.h"
#include "ui/host/glfw_window.h"

namespace gpulab {
namespace {

/// The loop wakes this often to look at files and the worker; it draws only when something changed.
constexpr double idleSeconds = 0.015;
constexpr double busySeconds = 0.001;

/// With GPULAB_TRACE set, reports each presented frame on stderr for the benchmarks.
void trace(const App& app) {
    static const bool wanted = !platform::environment("GPULAB_TRACE").empty();
    if (!wanted)
        return;
    const Playground* open = app.playground();
    const Timings* timings = open && open->timings().shown() ? &*open->timings().shown() : nullptr;
    const ViewData* first = open ? &open->viewData(0) : nullptr;
    const std::uint64_t picture =
        first ? first->overviewVersion + (first->content.rows || first->content.plot) : 0;
    fmt::print(stderr, "presented {:.6f} picture {} shown_ms {}\n", now(), picture,
               timings ? timings->total.ms : 0);
}

class WindowLoop {
public:
    WindowLoop(const LaunchOptions& options, std::unique_ptr<App> app)
        : window_(options.window.value_or(app->settings.window), options.window.has_value()),
          app_(std::move(app)), scale_(options.scale) {
        window_.connectClipboard(ImGui::GetIO());
    }

    Settings run() {
        while (!app_->quitting()) {
            const Playground* open = app_->playground();
            const bool busy = open && (open->waiting() || open->playing());
            GlfwWindow::pollEvents(window_.input.busy() ? 0 : busy || frameDue_ ? busySeconds : idleSeconds);
            if (window_.takeCloseRequest()) {
                app_->requestQuit();
                // A dialogue is hidden in its first frame, which must not pass for a settled one.
                quietFrames_ = 0;
                frameDue_ = true;
            }
            const bool news = app_->poll();
            const bool damaged = window_.takeDamage();
            // The status bar counts the seconds of a slow kernel.
            const bool ticking =
                now() - drawnAt_ > 0.5 && app_->playground() && app_->playground()->slowActivity();
            if (news || damaged || ticking || window_.input.busy() || frameDue_)
                frame(damaged);
        }
        Settings settings = app_->settings;
        settings.window = {static_cast<int>(window_.normalSize().x / window_.scale()),
                           static_cast<int>(window_.normalSize().y / window_.scale())};
        return settings;
    }

private:
    void frame(bool damaged) {
        const bool hadInput = window_.input.busy();
        InputQueue::Frame input = window_.input.feed(ImGui::GetIO());
        frameDue_ = false;
        drawnAt_ = now();
        if (!window_.visible())
            return;
        for (const InputEvent& drop : input.drops)
            app_->drop(drop.path, drop.position);
        app_->shell.keys = std::move(input.keys);
        app_->shell.heldKeys = input.held;

        const ImVec2 size = window_.size();
        const float scale = scale_ ? static_cast<float>(*scale_) : window_.scale();
        const bool changed = canvas_.build(*app_, size, scale);
        // What the frame asked for goes to the worker before we spend time drawing.
        if (Playground* open = app_->playground())
            open->send();
        // While events queue up, showing every step would only put us further behind.
        unshown_ |= changed || damaged;
        if (unshown_ && (!window_.input.busy() || now() - presentedAt_ > 0.04)) {
            canvas_.render(*app_);
            window_.present();
            trace(*app_);
            unshown_ = false;
            presentedAt_ = now();
        }
        window_.setTitle(app_->title());
        window_.setFullScreen(app_->shell.fullScreen);
        window_.setCursor(ImGui::GetMouseCursor());

        if (const std::optional<Shot> shot = app_->takeShot())
            if (app_->shell.attempt([&] { canvas_.capture(*app_, size, scale, *shot); }))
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
    bool frameDue_ = true;
    int quietFrames_ = 0;
    bool unshown_ = false;
    double drawnAt_ = 0;
    double presentedAt_ = 0;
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
    saveSettings(WindowLoop(options, std::move(app)).run(), file);
}

} // namespace gpulab
