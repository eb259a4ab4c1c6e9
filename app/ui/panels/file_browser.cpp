#include "ui/panels/file_browser.h"

#include "base/files.h"
#include "base/platform/platform.h"
#include "lesson/workspace.h"

#include <imgui_stdlib.h>

namespace gpulab {

void FileBrowser::ask(FileQuestion question) {
    question_ = std::move(question);
    name_ = question_->start;
    confirmed_.clear();
    enter(isFolder(folder_) ? folder_ : absolutePath("."));
}

void FileBrowser::enter(const std::string& folder) {
    folder_ = folder;
    folders_ = folder == rootOf(folder) ? Names{} : Names{".."};
    files_.clear();
    problem_.clear();
    needsFocus_ = true;
    for (const std::string& name : listFolder(folder)) {
        const std::string path = joinPath(folder, name);
        if (!name.starts_with('.') && (isFolder(path) || question_->shows(path)))
            (isFolder(path) ? folders_ : files_).push_back(name);
    }
}

void FileBrowser::accept(Shell& shell) {
    const std::string path = name_.starts_with("~/") ? joinPath(platform::homeFolder(), name_.substr(2))
                                                     : joinPath(folder_, name_);
    needsFocus_ = true;
    const bool lessonFolder = question_->picksFolder
                                  ? question_->picksFolder(path)
                                  : !question_->saving && question_->shows("lesson.json") &&
                                        isFile(fileInAnyCase(path, "lesson.json"));
    if (isFolder(path) && !lessonFolder) {
        name_ = question_->saving ? question_->start : "";
        enter(path);
    } else if (!isFolder(folderOf(path)) || (!question_->saving && !lessonFolder && !isFile(path))) {
        problem_ = "There is no " + (question_->saving ? folderOf(path) : path);
    } else if (question_->saving && isShipped(path)) {
        problem_ = "That folder is part of gpulab. Choose one of your own.";
    } else if (question_->saving && isFile(path) && confirmed_ != path) {
        confirmed_ = path;
        problem_ = fmt::format("{} exists. {} again to replace it.", fileNameOf(path), question_->button);
    } else {
        folder_ = folderOf(path);
        const auto answer = std::exchange(question_, std::nullopt)->answer;
        shell.attempt([&] { answer(path); });
    }
}

void FileBrowser::drawEntries(Shell& shell) {
    Theme& theme = shell.theme;
    std::optional<std::string> entered;
    bool chosen = false;
    ImGui::BeginChild("entries", {0, -2 * ImGui::GetFrameHeightWithSpacing() - theme.px(4)}, true);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(folders_.size() + files_.size()));
    while (clipper.Step())
        for (std::size_t i = clipper.DisplayStart; i < static_cast<std::size_t>(clipper.DisplayEnd); ++i) {
            const bool folder = i < folders_.size();
            const std::string& name = folder ? folders_[i] : files_[i - folders_.size()];
            theme.needGlyphs(name);
            const ImVec2 start = ImGui::GetCursorScreenPos();
            if (ImGui::Selectable(fmt::format("##{}", i).c_str(), name == name_,
                                  ImGuiSelectableFlags_AllowDoubleClick |
                                      ImGuiSelectableFlags_DontClosePopups)) {
                const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
                if (folder && !twice)
                    entered = joinPath(folder_, name);
                if (!folder) {
                    chosen = twice && name == name_;
                    name_ = name;
                }
            }
            drawIcon(folder ? Icon::Folder : Icon::File,
                     start + ImVec2(theme.px(9), fontSize(theme.body) / 2), theme.px(12),
                     folder ? theme.colours.accent : theme.colours.dimText);
            drawText(theme.body, start + ImVec2(theme.px(24), 0), theme.colours.text, name);
        }
    if (entered)
        ImGui::SetScrollY(0);
    ImGui::EndChild();
    if (entered)
        enter(*entered);
    if (chosen)
        accept(shell);
}

void FileBrowser::draw(Shell& shell) {
    Theme& theme = shell.theme;
    if (!question_ || !beginDialogue(theme, "files", question_->title, {640, 480}))
        return;
    const std::string button = question_->button;
    theme.needGlyphs(folder_ + name_);
    label(theme.colours.dimText, elide(theme.body, folder_, ImGui::GetContentRegionAvail().x));
    drawEntries(shell);

    if (std::exchange(needsFocus_, false))
        ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    bool accepted =
        ImGui::InputTextWithHint("##name", "a name or a full path", &name_,
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::AlignTextToFramePadding();
    label(theme.colours.warning,
          elide(theme.body, problem_, ImGui::GetContentRegionAvail().x - theme.px(150)));
    alignRight(textWidth(theme.body, "Cancel" + button) + 4 * ImGui::GetStyle().FramePadding.x +
               ImGui::GetStyle().ItemSpacing.x);
    const bool cancelled = ImGui::Button("Cancel") || contains(shell.keys, KeyEvent{Key::Escape});
    ImGui::SameLine();
    accepted |= primaryButton(theme, button.c_str());
    if (accepted && question_)
        accept(shell);
    if (cancelled)
        question_.reset();
    if (!question_)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

} // namespace gpulab
