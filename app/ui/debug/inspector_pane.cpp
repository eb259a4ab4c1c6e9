#include "ui/debug/debugger.h"

#include "sim/kernel.h"

#include <fmt/format.h>

#include <cmath>

namespace gpulab {
namespace {

std::string dispatchName(const DispatchId& id) {
    return id.pass + (id.run > 0 ? fmt::format(", run {}", id.run + 1) : "") +
           (id.node.empty() ? "" : fmt::format(": {}, level {}", id.node, id.level));
}

std::uint64_t volumeOf(const std::array<std::uint32_t, 3>& size) {
    return std::uint64_t{size[0]} * size[1] * size[2];
}

/// True if the user entered another number.
bool indexField(const Theme& theme, const char* name, std::uint64_t& index, std::uint64_t count,
                const std::optional<sim::Uint3>& coordinates = {}) {
    const std::uint64_t before = index;
    const std::uint64_t last = std::max<std::uint64_t>(count, 1) - 1;
    ImGui::SameLine();
    label(theme.colours.dimText, name);
    ImGui::SameLine(0, theme.px(4));
    ImGui::PushID(name);
    ImGui::SetNextItemWidth(textWidth(theme.body, "0" + std::to_string(last)) + theme.px(14));
    const bool entered = ImGui::InputScalar("##index", ImGuiDataType_U64, &index, nullptr, nullptr, nullptr,
                                            ImGuiInputTextFlags_EnterReturnsTrue);
    ImGui::PopID();
    if (coordinates)
        tooltip(theme, fmt::format("({}). Enter a number from 0 to {}; x runs fastest.",
                                   fmt::join(*coordinates, ", "), formatCount(last)));
    index = std::min(index, last);
    return entered && index != before;
}

/// One triangle for a step, and two for going `far`.
bool transportButton(const Theme& theme, const Action& action, float direction, bool far) {
    ImGui::BeginDisabled(!action.enabled);
    const bool clicked = flatButton(theme, Icon::None, "  ##" + action.label,
                                    fmt::format("{} ({})", action.label, shortcutText(action.shortcut)));
    const ImVec2 centre = itemBox().centre();
    const auto at = [&](float x, float y) {
        return centre + ImVec2(x * direction, y * direction) * theme.px(6);
    };
    const ImU32 colour = ImGui::GetColorU32(theme.colours.text);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (far)
        for (const float x : {-1.0F, 0.1F})
            list.AddTriangleFilled(at(x, -0.8F), at(x + 1.1F, 0), at(x, 0.8F), colour);
    else
        list.AddTriangleFilled(at(-0.6F, -0.9F), at(0.8F, 0), at(-0.6F, 0.9F), colour);
    ImGui::EndDisabled();
    ImGui::SameLine(0, theme.px(2));
    return clicked;
}

/// The thread's whole life, with a tick wherever it touches memory.
void drawTimeline(const Theme& theme, ThreadInspector& inspector, float width) {
    ImGui::InvisibleButton("timeline", {std::max(width, 1.0F), ImGui::GetFrameHeight()});
    const Box box = itemBox().inset(theme.px(8), 0);
    const auto& steps = inspector.trace().steps;
    const auto last = static_cast<float>(std::max<std::size_t>(steps.size(), 2) - 1);
    if (ImGui::IsItemActive() && !box.empty())
        inspector.seek(static_cast<std::size_t>(
            std::lround(std::clamp((ImGui::GetMousePos().x - box.min.x) / box.width(), 0.0F, 1.0F) * last)));
    tooltip(theme, "Drag through the thread's steps. Ticks are its accesses to memory.");
    const auto x = [&](std::size_t step) {
        return static_cast<float>(
            static_cast<int>(box.min.x + box.width() * static_cast<float>(step) / last));
    };
    const float y = box.centre().y;
    const float now = x(inspector.cursor().position());
    float drawn = 0;
    for (std::size_t step = 0; step < steps.size(); ++step)
        if (!steps[step].events.empty() && x(step) > drawn + 1) {
            drawn = x(step);
            fill({{drawn, y - theme.px(6)}, {drawn + theme.px(1), y + theme.px(6)}}, theme.colours.dimText);
        }
    fill({{box.min.x, y - theme.px(2)}, {box.max.x, y + theme.px(2)}}, theme.colours.raised, theme.px(2));
    fill({{box.min.x, y - theme.px(2)}, {now, y + theme.px(2)}}, theme.colours.accent, theme.px(2));
    ImGui::GetWindowDrawList()->AddCircleFilled({now, y}, theme.px(6), theme.colours.accent);
}

} // namespace

void Debugger::drawInspectorHeader(Shell& shell) {
    Theme& theme = shell.theme;
    const DispatchInfo dispatch = inspector.dispatch();
    const sim::ThreadId thread = inspector.trace().thread;
    const Names tabs{"Thread", "Accesses"};
    ImGui::AlignTextToFramePadding();
    segmented(theme, "tab", tabs, tab_);
    ImGui::SameLine();
    theme.needGlyphs(dispatch.id.pass);
    if (beginDropDown(theme, "dispatch", dispatchName(dispatch.id),
                      std::max(theme.px(60), ImGui::GetContentRegionAvail().x - theme.px(270)),
                      theme.colours.text)) {
        for (const DispatchInfo& each : inspector.dispatches())
            if (ImGui::MenuItem(dispatchName(each.id).c_str(), nullptr, each.id == dispatch.id))
                shell.attempt([&] { inspector.switchTo(each.id, 0, 0); });
        ImGui::EndPopup();
    }
    std::uint64_t group = thread.groupIndex;
    std::uint64_t lane = thread.lane;
    bool changed = false;
    if (thread.isPixel) {
        constexpr std::uint64_t side = sim::tileSide;
        std::uint64_t x = thread.thread[0], y = thread.thread[1];
        changed |= indexField(theme, "pixel x", x, dispatch.groups[0] * side);
        changed |= indexField(theme, "y", y, dispatch.groups[1] * side);
        group = y / side * dispatch.groups[0] + x / side;
        lane = sim::laneInTile(x % side, y % side);
    } else {
        changed |= indexField(theme, "group", group, volumeOf(dispatch.groups), thread.group);
        changed |= indexField(theme, "thread", lane, volumeOf(inspector.trace().groupSize), thread.thread);
    }
    if (changed)
        shell.attempt([&] { inspector.switchTo(dispatch.id, group, static_cast<std::uint32_t>(lane)); });
    alignRight(ImGui::GetFrameHeight());
    if (flatButton(theme, Icon::Close, "##close", "Stop inspecting (Ctrl+Shift+X)"))
        stopInspecting(shell);
}

void Debugger::drawStepping(Shell& shell, const Box& box) {
    const Theme& theme = shell.theme;
    const Pane pane("stepping", box, {theme.px(8), theme.px(3)});
    if (inspector.busy()) {
        if (drawSimProgress(theme, inspector.step(), inspector.progress()))
            inspector.cancel();
        return;
    }
    if (inspector.stale()) {
        if (primaryButton(theme, "Record again"))
            shell.attempt([&] { inspector.refresh(); });
        ImGui::SameLine();
        return label(theme.colours.warning, "Out of date: the lesson has changed since.");
    }
    const std::vector<Action> actions = stepActions();
    for (std::size_t i = 0; i < 4; ++i)
        if (transportButton(theme, actions[i], i < 2 ? -1 : 1, i == 0 || i == 3))
            actions[i].run();
    for (const auto& [action, text] : {std::pair{&actions[4], "Into"}, {&actions[5], "Out"}}) {
        ImGui::BeginDisabled(!action->enabled);
        if (flatButton(theme, Icon::None, text,
                       fmt::format("{} ({})", action->label, shortcutText(action->shortcut))))
            action->run();
        ImGui::EndDisabled();
        ImGui::SameLine(0, theme.px(2));
    }
    const std::string total = formatCount(inspector.trace().steps.size());
    drawTimeline(theme, inspector,
                 ImGui::GetContentRegionAvail().x - theme.px(6) -
                     textWidth(theme.small, fmt::format("step {0} of {0}", total)));
    drawText(theme.small, {box.max.x - theme.px(8), box.centre().y}, theme.colours.dimText,
             fmt::format("step {} of {}", formatCount(inspector.cursor().position() + 1), total), {1, 0.5F});
}

void Debugger::drawInspector(Shell& shell, Box box) {
    const Theme& theme = shell.theme;
    if (inspector.shown())
        shell.header(box, PaneId::Inspector, [&] { drawInspectorHeader(shell); });
    if (!inspector.shown())
        return;
    if (tab_ == 0 || inspector.busy() || inspector.stale()) {
        drawStepping(shell, box.cutTop(shell.headerHeight()));
        fill(box.cutTop(theme.px(1)), theme.colours.border);
    }
    if (box.empty())
        return;
    if (tab_ == 0)
        threadView_.draw(shell, inspector, box);
    else
        accessView_.draw(shell, inspector, box);
}

} // namespace gpulab
