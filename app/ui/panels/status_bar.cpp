#include "ui/panels/status_bar.h"

#include "base/clock.h"
#include "base/paths.h"

namespace gpulab {
namespace {

void drawStatus(const Theme& theme, Playground& playground) {
    const auto item = [&](ImU32 colour, const std::string& text) {
        label(colour, text);
        ImGui::SameLine(0, theme.px(18));
    };
    ImGui::AlignTextToFramePadding();
    if (const std::optional<DeviceInfo>& device = playground.device())
        item(theme.colours.dimText, device->name.substr(0, device->name.find_first_of("(/")) +
                                        (device->software ? "(software, no GPU)" : ""));
    if (const std::string& openCl = playground.lesson().openClDevice; !openCl.empty())
        item(theme.colours.dimText, "OpenCL: " + elide(theme.small, openCl, theme.px(150)));
    if (const std::optional<Activity> slow = playground.slowActivity()) {
        item(theme.colours.warning, fmt::format("{} for {:.0f} s", slow->what, now() - slow->since));
        if (flatButton(theme, Icon::None, "Stop"))
            playground.stop();
        ImGui::SameLine();
    } else if (playground.stale()) {
        item(theme.colours.error, "stopped: see Problems");
    } else if (playground.reloadMs() > 0) {
        item(theme.colours.dimText, fmt::format("reloaded in {:.0f} ms", playground.reloadMs()));
    }
    if (playground.lesson().continuous)
        item(theme.colours.dimText,
             fmt::format("frame {}, {:.1f} s{}", playground.input().frame, playground.input().time,
                         playground.paused ? ", paused" : ""));

    if (Document* document = playground.documents.current()) {
        const std::string place =
            fmt::format("   {}:{}", document->editor().line(), document->editor().column());
        const std::string path = elide(theme.small, shortPath(document->path()),
                                       ImGui::GetContentRegionAvail().x - textWidth(theme.small, place));
        drawText(theme.small,
                 ImGui::GetCursorScreenPos() +
                     ImVec2(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight() / 2),
                 theme.colours.dimText, path + place, {1, 0.5F});
    }
}

} // namespace

bool StatusBar::expire() {
    return std::erase_if(toasts_, [](const Toast& toast) { return toast.until < now(); }) > 0;
}

void StatusBar::draw(Shell& shell, Playground* playground, const Box& box) {
    Theme& theme = shell.theme;
    const FontScope font(theme.small);
    fill(box, theme.colours.window);
    if (playground) {
        const Pane pane("status", box,
                        {theme.px(10), std::max(0.0F, (box.height() - ImGui::GetFrameHeight()) / 2)});
        drawStatus(theme, *playground);
    }

    for (const Diagnostic& notice : std::exchange(shell.notices, {}))
        toasts_.push_back({notice, now() + (notice.severity == Severity::Note ? 5 : 12)});
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    ImVec2 corner{box.max.x - theme.px(14), box.min.y - theme.px(10)};
    for (auto toast = toasts_.rbegin(); toast != toasts_.rend() && !shell.capturing; ++toast) {
        const Diagnostic& notice = toast->notice;
        const std::string text =
            notice.where.file.empty() ? notice.message : notice.where.file + ": " + notice.message;
        theme.needGlyphs(text);
        const ImVec2 padding{theme.px(12), theme.px(9)};
        const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, theme.px(460)) + padding * 2;
        list.AddRectFilled(corner - size, corner, theme.colours.raised, theme.px(6));
        list.AddRect(corner - size, corner, colourOf(theme, notice.severity), theme.px(6), 0, theme.px(1));
        list.AddText(theme.small, theme.small->FontSize, corner - size + padding, theme.colours.text,
                     text.c_str(), nullptr, theme.px(460));
        corner.y -= size.y + theme.px(6);
    }
}

} // namespace gpulab
