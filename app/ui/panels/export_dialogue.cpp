#include "ui/panels/export_dialogue.h"

#include "base/files.h"
#include "export/animation.h"
#include "export/animation_file.h"
#include "export/background_export.h"
#include "export/handout.h"
#include "ui/panels/dialogue.h"

namespace gpulab {
namespace {

/// A handout of a running lesson shows at most this many frames' worth of its past.
constexpr int mostHandoutFrames = 120;

ExportSource sourceOf(const LessonSession& session) {
    ExportSource source{session.request, session.worker.deviceName(), session.worker.hangSeconds(), 0,
                        session.inspection.controls};
    source.load.unsaved = session.documents.overrides();
    return source;
}

ExportView exportView(const LessonSession& session, std::size_t index) {
    return {session.views.at(index), subtracted(session.views.at(index), session.views)};
}

std::string labelOf(const Motion& motion) {
    return motion.kind == Motion::Kind::Time ? "time"
           : motion.kind == Motion::Kind::Levels
               ? fmt::format("the graph's {} levels", motion.steps)
               : fmt::format("the {} runs of {}", motion.steps, motion.pass);
}

void field(const Theme& theme, const char* name) {
    ImGui::AlignTextToFramePadding();
    label(theme.colours.dimText, name);
    ImGui::SameLine(theme.px(150));
    ImGui::SetNextItemWidth(-1);
}

/// The buttons at a dialogue's foot. Gives the answer, once there is one.
std::optional<bool> drawButtons(const Shell& shell, const char* yes, const char* no) {
    ImGui::SetCursorPosY(std::max(ImGui::GetCursorPosY(),
                                  ImGui::GetWindowHeight() - ImGui::GetFrameHeight() - shell.theme.px(14)));
    const Answer answer = drawAnswers(shell, yes, nullptr, no);
    // The key that opened the dialogue must not answer it too.
    if (answer == Answer::None || ImGui::IsWindowAppearing())
        return std::nullopt;
    return answer == Answer::Yes;
}

} // namespace

struct ExportDialogue::State {
    enum class Stage { Closed, Choosing, Replacing, Working, Failed };
    Stage stage = Stage::Closed;

    ExportView view;
    std::array<int, 2> size{}; ///< Of an image; 0 for a plot.
    std::vector<Motion> motions;
    AnimationRequest animation;
    double start = 0;
    int format = 0;

    std::optional<BackgroundExport> work;
    std::pair<std::string, double> progress;
    std::optional<bool> wasPaused;
    std::string problem;

    void choose(const Motion& motion) {
        animation.motion = motion;
        animation.frames = std::min(motion.defaultFrames(), mostAnimationFrames);
        animation.rate = motion.defaultRate();
    }

    void startWork(std::function<Diagnostics(const ExportProgress&)> task) {
        work.emplace(std::move(task));
        progress = work->progress();
        stage = Stage::Working;
    }

    void startAnimation() {
        startWork(
            [request = animation](const ExportProgress& hear) { return exportAnimation(request, hear); });
    }

    /// The file browser knows nothing of the numbered files.
    std::string frameInTheWay() const {
        for (int frame = 0; extensionOf(animation.file) == ".png" && frame < animation.frames; ++frame)
            if (std::string path = numberedPath(animation.file, frame, animation.frames); isFile(path))
                return path;
        return "";
    }

    void askForFile(Shell& shell, const LessonSession& session) {
        animation.source = sourceOf(session);
        animation.source.time = start;
        animation.chooseView = [shown = view](const LessonInfo&) { return shown; };
        shell.fileQuestion = {"Export an animation (.gif, or .png for numbered pictures)",
                              "Export",
                              view.settings.probe.resource + (format == 0 ? ".gif" : ".png"),
                              true,
                              isAnimationFile,
                              [this](const std::string& file) {
                                  checkAnimationFile(file, animation.rate);
                                  animation.file = file;
                                  problem = frameInTheWay();
                                  if (problem.empty())
                                      startAnimation();
                                  else
                                      stage = Stage::Replacing;
                              }};
    }

    void drawFields(const Theme& theme) {
        field(theme, "Animate over");
        if (beginCombo(theme, "##motion", labelOf(animation.motion))) {
            for (const Motion& motion : motions)
                if (ImGui::Selectable(labelOf(motion).c_str(), motion == animation.motion))
                    choose(motion);
            ImGui::EndCombo();
        }
        field(theme, "Frames");
        if (ImGui::IsWindowAppearing())
            ImGui::SetKeyboardFocusHere();
        ImGui::InputInt("##frames", &animation.frames, 0);
        field(theme, "Frames a second");
        ImGui::InputDouble("##rate", &animation.rate, 0, 0, "%g");
        field(theme, "Start time, seconds");
        ImGui::InputDouble("##start", &start, 0, 0, "%g");
        field(theme, "Scale");
        ImGui::InputDouble("##scale", &animation.scale, 0, 0, "%g");
        field(theme, "As");
        segmented(theme, "format", {"GIF", "Numbered PNGs"}, format);

        const int steps = animation.motion.steps;
        animation.frames = std::clamp(animation.frames, 1, steps > 0 ? steps : mostAnimationFrames);
        animation.rate = std::clamp(animation.rate, 0.01, format == 0 ? 50.0 : 1000.0);
        animation.scale = std::clamp(animation.scale, 0.01, 256.0);
        start = std::clamp(start, -1e9, 1e9);
    }

    std::string summary(const LessonSession& session) const {
        std::string text = session.lesson().continuous ? "" : "This lesson is still: time changes nothing. ";
        text += fmt::format("It lasts {:.1f} seconds", animation.frames / animation.rate);
        if (size[0] > 0)
            text += fmt::format(" at {:.0f} × {:.0f}", std::max(1.0, size[0] * animation.scale),
                                std::max(1.0, size[1] * animation.scale));
        return text +
               (view.settings.mode == ViewMode::Table ? ", with the table's values as an image." : ".");
    }

    void drawChoices(Shell& shell, const LessonSession& session) {
        const Theme& theme = shell.theme;
        if (motions.empty()) {
            wrapped(theme.colours.text,
                    "This lesson is still: it uses no time, frame or persistent resource, and has no loop or "
                    "work graph to step through. For one picture, choose Export > The view as displayed.");
            if (drawButtons(shell, nullptr, "Close").has_value())
                stage = Stage::Closed;
            return;
        }
        drawFields(theme);
        wrapped(theme.colours.dimText, summary(session));
        const std::optional<bool> answer = drawButtons(shell, "Export…", "Cancel");
        if (answer)
            stage = Stage::Closed;
        if (answer == true)
            askForFile(shell, session);
    }

    void drawProgress(Shell& shell, LessonSession& session) {
        const Theme& theme = shell.theme;
        label(theme.colours.dimText, progress.first);
        ImGui::PushStyleColor(ImGuiCol_PlotHistogram, theme.colours.accent);
        ImGui::ProgressBar(static_cast<float>(progress.second), {-1, theme.px(8)}, "");
        ImGui::PopStyleColor();
        if (drawButtons(shell, nullptr, "Cancel").has_value())
            work->cancel();
        if (!work->finished())
            return;
        try {
            addUnique(shell.notices, work->take());
            stage = Stage::Closed;
        } catch (const Error& error) {
            problem = toString(error.diagnostics()[0]);
            shell.theme.needGlyphs(problem);
            stage = Stage::Failed;
        }
        work.reset();
        session.playback.paused = std::exchange(wasPaused, std::nullopt).value_or(session.playback.paused);
    }

    void drawQuestion(const Shell& shell) {
        const bool failed = stage == Stage::Failed;
        wrapped(failed ? shell.theme.colours.error : shell.theme.colours.text,
                failed ? problem : fileNameOf(problem) + " exists, and perhaps more of the series.");
        const std::optional<bool> answer =
            drawButtons(shell, failed ? nullptr : "Replace", failed ? "Close" : "Cancel");
        if (answer)
            stage = Stage::Closed;
        if (answer == true)
            startAnimation();
    }
};

ExportDialogue::ExportDialogue() : state_(std::make_unique<State>()) {}

ExportDialogue::~ExportDialogue() = default;

bool ExportDialogue::isOpen() const {
    return state_->stage != State::Stage::Closed;
}

void ExportDialogue::askForAnimation(const LessonSession& session, std::size_t view) {
    State& state = *state_;
    state.view = exportView(session, view);
    const std::optional<ViewSummary>& summary = session.viewData(view).content.summary;
    const bool image = summary && !state.view.isDrawing();
    state.size = image ? std::array{summary->width, summary->height} : std::array{0, 0};
    state.motions = motionsOf(session.lesson(), session.timings().shown().value_or(Timings{}).passes,
                              session.inspection.graphs());
    if (!state.motions.empty() &&
        (state.animation.frames == 0 || !contains(state.motions, state.animation.motion)))
        state.choose(state.motions[0]);
    state.stage = State::Stage::Choosing;
}

void ExportDialogue::askForHandout(Shell& shell, LessonSession& session) {
    const auto start = [&state = *state_, &session](const std::string& file) {
        HandoutRequest request{sourceOf(session), file,
                               std::min(session.playback.input().frame + 1, mostHandoutFrames)};
        request.source.time = session.playback.input().time - (request.frames - 1) / framesPerSecond;
        for (std::size_t i = 0; i < session.views.size(); ++i)
            request.views.push_back(exportView(session, i));
        // A running lesson would compete with the timings for the device.
        state.wasPaused = std::exchange(session.playback.paused, true);
        state.startWork([request](const ExportProgress& hear) { return exportHandout(request, hear); });
    };
    shell.fileQuestion = {"Export a handout (.html)",
                          "Export",
                          "handout.html",
                          true,
                          [](const std::string& path) { return extensionOf(path) == ".html"; },
                          start};
}

bool ExportDialogue::poll() {
    if (!state_->work)
        return false;
    const auto before = std::exchange(state_->progress, state_->work->progress());
    return before != state_->progress || state_->work->finished();
}

void ExportDialogue::draw(Shell& shell, LessonSession& session) {
    using Stage = State::Stage;
    State& state = *state_;
    const std::string title = state.stage == Stage::Choosing ? "Animate " + state.view.settings.probe.resource
                              : state.stage == Stage::Replacing ? "Replace the pictures?"
                              : state.stage == Stage::Working   ? "Exporting"
                                                                : "The export failed";
    const float height = state.stage == Stage::Working                              ? 160
                         : state.stage == Stage::Choosing && !state.motions.empty() ? 330
                                                                                    : 200;
    if (!isOpen() || !beginDialogue(shell.theme, "share", title, {460, height}))
        return;
    if (state.stage == Stage::Choosing)
        state.drawChoices(shell, session);
    else if (state.stage == Stage::Working)
        state.drawProgress(shell, session);
    else
        state.drawQuestion(shell);
    if (!isOpen())
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

} // namespace gpulab
