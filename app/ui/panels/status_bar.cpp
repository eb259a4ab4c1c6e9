#include "ui/panels/status_bar.h"

#include "base/clock.h"
#include "base/paths.h"

namespace gpulab {
namespace {

void drawStatus(const Theme& theme, LessonSession& session) {
    const auto item = [&](ImU32 colour, const std::string& text) {
        label(colour, text);
        ImGui::SameLine(0, theme.px(18));
    };
    ImGui::AlignTextToFramePadding();
    if (const std::optional<DeviceInfo>& device = session.device())
        item(theme.colours.dimText,
             std::string(trim(device->name.substr(0, device->name.find_first_of("(/")))) +
                 (device->isVirtual  ? " (on the CPU)"
                  : device->software ? " (software, no GPU)"
                                     : ""));
    if (const std::string& openCl = session.lesson().openClDevice; !openCl.empty())
        item(theme.colours.dimText, "OpenCL: " + elide(theme.small, openCl, theme.px(150)));
    if (session.lesson().profile == "es31") {
        label(theme.colours.accent, "profile: weakest ES 3.1 device");
        tooltip(theme, "What such a device would refuse is an error. Run > Profile changes this.");
        ImGui::SameLine(0, theme.px(18));
    }
    if (drawSlowActivity(theme, session)) {
        ImGui::SameLine();
    } else if (session.stale()) {
        item(theme.colours.error, "stopped: see Problems");
    } else if (session.reloadMs() > 0) {
        item(theme.colours.dimText, fmt::format("reloaded in {:.0f} ms", session.reloadMs()));
    }
    if (session.lesson().continuous)
        item(theme.colours.dimText,
             fmt::format("frame {}, {:.1f} s{}", session.playback.input().frame,
                         session.playback.input().time, session.playback.paused ? ", paused" : ""));

    if (Document* document = session.documents.current()) {
        const std::string cursor =
            fmt::format("   {}:{}", document->editor().line(), document->editor().column());
        const std::string path = elide(theme.small, shortPath(document->path()),
                                       ImGui::GetContentRegionAvail().x - textWidth(theme.small, cursor));
        drawText(theme.small,
                 ImGui::GetCursorScreenPos() +
                     ImVec2(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight() / 2),
                 theme.colours.dimText, path + cursor, {1, 0.5F});
    }
}

} // namespace

bool drawSlowActivity(const Theme& theme, LessonSession& session) {
    const std::optional<Activity> slow = session.worker.slowActivity();
    if (!slow)
        return false;
    label(theme.colours.warning, fmt::format("{} for {:.0f} s", slow->what, now() - slow->since));
    ImGui::SameLine(0, theme.px(18));
    if (flatButton(theme, Icon::None, "Stop"))
        session.stop();
    return true;
}

void drawStatusBar(const Theme& theme, LessonSession& session, Box& box) {
    const FontScope font(theme.small);
    const Box bar = box.cutBottom(theme.px(24));
    fill(bar, theme.colours.window);
    const Pane pane("status", bar,
                    {theme.px(10), std::max(0.0F, (bar.height() - ImGui::GetFrameHeight()) / 2)});
    drawStatus(theme, session);
}

void drawPinBanner(const Theme& theme, LessonSession& session, Box& box) {
    if (session.pin.files.empty())
        return;
    const Box banner = box.cutTop(ImGui::GetFrameHeight() + theme.px(12));
    fill(banner, faded(theme.colours.accent, 0.14F));
    const Pane pane("pinned", banner, {theme.px(12), theme.px(6)});
    if (ImGui::Button("Unpin"))
        unpin(session);
    ImGui::SameLine(0, theme.px(12));
    const std::optional<std::array<double, 2>>& ms = session.pin.ms;
    label(theme.colours.text,
          !ms ? "A version is pinned. Edit the kernel to compare with it."
              : fmt::format("A frame takes {} as pinned, and {} as edited: {:.2f} times as long, on {}.",
                            formatMilliseconds((*ms)[0]), formatMilliseconds((*ms)[1]),
                            (*ms)[1] / std::max((*ms)[0], 1e-9),
                            session.device() ? session.device()->name : "this device"));
}

void drawHeldBanner(const Theme& theme, LessonSession& session, Box& box) {
    if (!session.playback.held())
        return;
    const Box banner = box.cutTop(ImGui::GetFrameHeight() + theme.px(12));
    fill(banner, faded(theme.colours.warning, 0.18F));
    const Pane pane("held", banner, {theme.px(12), theme.px(6)});
    if (primaryButton(theme, "Run (F5)"))
        session.playback.release();
    ImGui::SameLine(0, theme.px(12));
    label(theme.colours.text,
          "Paused, because gpulab did not close properly. No kernel runs until you say so.");
}

} // namespace gpulab
