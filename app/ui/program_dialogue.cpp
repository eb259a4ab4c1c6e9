#include "ui/program_dialogue.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/platform/platform.h"
#include "compiler/shader.h"
#include "lesson/permissions.h"
#include "ui/panels/dialogue.h"

namespace gpulab {

std::string ProgramDialogue::openProgram() const {
    if (!navigator_.showsLesson())
        return "";
    const std::string path = absolutePath(navigator_.session()->request.path);
    return languageOf(path) == Language::Cuda           ? path
           : !file_.empty() && path == recordedLesson() ? file_
                                                        : "";
}

std::string ProgramDialogue::recordingFolder() const {
    return userStatePath(fmt::format("recordings/{:016x}", stableHash(file_)));
}

std::string ProgramDialogue::recordedLesson() const {
    return joinPath(recordingFolder(), "lesson.json");
}

void ProgramDialogue::ask() {
    file_ = openProgram();
    stage_ = Stage::Asking;
}

void ProgramDialogue::start() {
    platform::removeEntry(recordedLesson());
    Names command{platform::executablePath(), "exec", "--record", recordingFolder(), file_};
    if (navigator_.usesVirtualGpu())
        command.insert(command.end(), {"--device", virtualDeviceName});
    program_.emplace(command, folderOf(file_));
    output_.clear();
    stage_ = Stage::Running;
}

bool ProgramDialogue::poll() {
    if (!program_)
        return false;
    constexpr std::size_t mostBytes = 32 << 10;
    const std::optional<int> status = program_->status();
    const std::string before = std::exchange(output_, program_->output(mostBytes));
    if (status) {
        status_ = *status;
        stage_ = Stage::Ended;
        program_.reset();
    }
    return status || output_ != before;
}

void ProgramDialogue::showLaunches() {
    rememberFolder(recordingFolder(), realPath(folderOf(file_)), shell_.notices);
    shell_.openPath = recordedLesson();
}

void ProgramDialogue::draw() {
    const Theme& theme = shell_.theme;
    const std::string name = fileNameOf(file_);
    const std::string title = stage_ == Stage::Asking    ? fmt::format("Run {} as a program?", name)
                              : stage_ == Stage::Running ? fmt::format("Running {}…", name)
                              : status_ == 0             ? name + " has ended"
                                             : fmt::format("{} has ended with status {}", name, status_);
    if (!beginDialogue(theme, "program", title, {stage_ == Stage::Asking ? 480.0F : 760.0F, 0}))
        return;
    if (stage_ == Stage::Asking) {
        wrapped(theme.colours.dimText,
                "Its host code runs with your rights: it can read, change and send your files. "
                "Run only what you trust. Your edits are saved first.");
    } else {
        ImGui::BeginChild("output", {0, theme.px(300)}, true, ImGuiWindowFlags_HorizontalScrollbar);
        {
            const FontScope font(theme.mono);
            ImGui::TextUnformatted(output_.data(), output_.data() + output_.size());
        }
        if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY())
            ImGui::SetScrollHereY(1);
        ImGui::EndChild();
    }
    ImGui::Spacing();
    const bool isRecorded = stage_ == Stage::Ended && isFile(recordedLesson());
    const Answer answer = drawAnswers(shell_,
                                      stage_ == Stage::Asking ? "Run"
                                      : isRecorded            ? "Show its launches"
                                                              : nullptr,
                                      nullptr,
                                      stage_ == Stage::Asking    ? "Cancel"
                                      : stage_ == Stage::Running ? "Stop"
                                                                 : "Close");
    if (answer != Answer::None) {
        program_.reset();
        stage_ = Stage::Closed;
        if (answer == Answer::Yes && (isRecorded || navigator_.saveAll()))
            shell_.attempt([&] { isRecorded ? showLaunches() : start(); });
        if (stage_ == Stage::Closed)
            ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace gpulab
