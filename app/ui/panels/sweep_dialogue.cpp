#include "ui/panels/sweep_dialogue.h"

#include "lesson/sweep_values.h"
#include "ui/panels/dialogue.h"

#include <imgui_stdlib.h>

namespace gpulab {

void SweepDialogue::open(LessonSession& session) {
    open_ = true;
    // A running lesson would compete with the benchmark for the device.
    wasPaused_ = std::exchange(session.playback.paused, true);
    const std::vector<Param>& params = session.lesson().params;
    if (!findNamed(params, param_))
        choose(*std::find_if(params.begin(), params.end(), canSweep));
}

void SweepDialogue::choose(const Param& param) {
    param_ = param.name;
    values_ = defaultSweep(param);
    sweep_.reset();
}

void SweepDialogue::start(const LessonSession& session) {
    Job job{.load = session.request, .time = session.playback.input().time, .repeatSeconds = 0.3};
    std::erase_if(job.load.inputs, [&](const auto& input) { return !session.resource(input.first); });
    std::erase_if(job.load.params,
                  [&](const auto& param) { return !findNamed(session.lesson().params, param.first); });
    problem_.clear();
    try {
        std::vector<Sweep::Axis> axes{{param_, sweepValues(values_)}};
        if (!secondParam_.empty())
            axes.push_back({secondParam_, sweepValues(secondValues_)});
        sweep_.emplace(job, axes, session.worker.deviceName(), session.worker.hangSeconds());
    } catch (const Error& error) {
        problem_ = error.diagnostics()[0].message;
    }
}

void SweepDialogue::drawChoices(const Theme& theme, const LessonSession& session) {
    const auto field = [&](const char* name, float width) {
        ImGui::AlignTextToFramePadding();
        label(theme.colours.dimText, name);
        ImGui::SameLine();
        ImGui::SetNextItemWidth(width);
    };
    const float room = ImGui::GetContentRegionAvail().x;
    ImGui::BeginDisabled(sweep_ && sweep_->running());
    field("Vary", room * 0.2F);
    if (beginCombo(theme, "##param", param_)) {
        for (const Param& param : session.lesson().params)
            if (canSweep(param) && ImGui::Selectable(param.name.c_str(), param.name == param_))
                choose(param);
        ImGui::EndCombo();
    }
    ImGui::SameLine();
    field("over", room * 0.3F);
    if (ImGui::IsWindowAppearing())
        ImGui::SetKeyboardFocusHere();
    ImGui::InputText("##values", &values_, ImGuiInputTextFlags_AutoSelectAll);
    tooltip(theme, "A list, as 1,2,5; steps, as 10..50+10; or doubling, as 32..1024*2.");
    ImGui::EndDisabled();
    ImGui::SameLine();
    field("and time", -1);
    if (beginCombo(theme, "##pass", pass_.empty() ? "the whole frame" : pass_)) {
        if (ImGui::Selectable("the whole frame", pass_.empty()))
            pass_.clear();
        for (const PassInfo& pass : session.lesson().passes)
            if (ImGui::Selectable(pass.name.c_str(), pass.name == pass_))
                pass_ = pass.name;
        ImGui::EndCombo();
    }
    field("And", room * 0.2F);
    if (beginCombo(theme, "##second", secondParam_.empty() ? "nothing else" : secondParam_)) {
        if (ImGui::Selectable("nothing else", secondParam_.empty()))
            secondParam_.clear();
        for (const Param& param : session.lesson().params)
            if (canSweep(param) && param.name != param_ &&
                ImGui::Selectable(param.name.c_str(), param.name == secondParam_)) {
                secondParam_ = param.name;
                secondValues_ = defaultSweep(param);
            }
        ImGui::EndCombo();
    }
    if (secondParam_.empty())
        return;
    ImGui::SameLine();
    field("over", room * 0.3F);
    ImGui::InputText("##second values", &secondValues_, ImGuiInputTextFlags_AutoSelectAll);
}

void SweepDialogue::drawHeatMap(const Theme& theme, Box box) const {
    const Palette& colours = theme.colours;
    const Sweep::Axis& across = sweep_->axes()[0];
    const Sweep::Axis& down = sweep_->axes()[1];
    const float line = fontSize(theme.small) + theme.px(6);
    drawText(theme.small, box.cutTop(line).min, colours.dimText,
             fmt::format("Times worse than the best: {} across, {} down", across.param, down.param));
    box.cutBottom(line);
    box.cutLeft(theme.px(64));
    const ImVec2 size{box.width() / across.values.size(), box.height() / down.values.size()};
    for (std::size_t i = 0; i < sweep_->points().size() && !box.empty(); ++i) {
        const Sweep::Point& point = sweep_->points()[i];
        const std::size_t column = i % across.values.size();
        const std::size_t row = i / across.values.size();
        const ImVec2 corner = box.min + ImVec2(size.x * column, size.y * row);
        const Box cell = Box{corner, corner + size}.inset(1, 1);
        if (row == 0)
            drawText(theme.small, {cell.centre().x, box.max.y + theme.px(3)}, colours.dimText,
                     elide(theme.small, point.values[0], size.x), {0.5F, 0});
        if (column == 0 && size.y >= fontSize(theme.small))
            drawText(theme.small, {box.min.x - theme.px(6), cell.centre().y}, colours.dimText,
                     elide(theme.small, point.values[1], theme.px(58)), {1, 0.5F});
        const std::optional<double> times = sweep_->shortfall(point, pass_);
        ImGui::SetCursorScreenPos(corner);
        ImGui::Dummy(size);
        tooltip(theme, sweep_->nameOf(point) + ": " +
                           (times            ? formatMilliseconds(Sweep::timingOf(point, pass_)->ms)
                            : point.failed() ? point.result.diagnostics[0].message
                                             : "the pass did not run"));
        if (!times) {
            drawIcon(Icon::Close, cell.centre(), theme.px(12), colours.dimText);
            continue;
        }
        // Full colour at eight times the best.
        fill(cell,
             *times <= 1
                 ? faded(colours.good, 0.6F)
                 : faded(colours.error, std::min(0.05F + static_cast<float>(std::log2(*times)) / 4, 0.8F)),
             theme.px(2));
        if (const std::string text = fmt::format("{:.2f}", *times);
            textWidth(theme.small, text) < size.x && size.y >= fontSize(theme.small))
            drawText(theme.small, cell.centre(), colours.text, text, {0.5F, 0.5F});
    }
}

void SweepDialogue::drawPlot(const Theme& theme, Box box) const {
    const Palette& colours = theme.colours;
    fill(box, colours.code, theme.px(6));
    if (!sweep_)
        return drawText(theme.small, box.centre(), colours.dimText,
                        "Each value is timed without the loop guard.", {0.5F, 0.5F});
    box = box.inset(theme.px(10), theme.px(8));
    if (sweep_->axes().size() > 1)
        return drawHeatMap(theme, box);
    const bool byRate = sweep_->judgedByRate(pass_);
    const auto figure = [&](const PassTiming& timing, double ms) {
        return byRate ? timing.bytes / ms * 1e3 : ms;
    };
    drawText(theme.small, box.cutTop(2.4F * fontSize(theme.small)).min, colours.dimText,
             byRate ? "The amount of data varies, so this is traffic: higher is better"
                    : "Time: lower is better");
    const Box axis = box.cutBottom(fontSize(theme.small) + theme.px(4));
    double tallest = 1e-12;
    for (const Sweep::Point& point : sweep_->points())
        if (const PassTiming* timing = Sweep::timingOf(point, pass_); timing && timing->lowMs > 0)
            tallest = std::max({tallest, figure(*timing, timing->lowMs), figure(*timing, timing->highMs)});

    const Sweep::Point* best = sweep_->best(pass_);
    const float slot = box.width() / sweep_->size();
    float labelledUpTo = 0;
    for (std::size_t i = 0; i < sweep_->size() && !box.empty(); ++i) {
        const float x = box.min.x + (i + 0.5F) * slot;
        const std::string& value = sweep_->axes()[0].values[i];
        if (const float half = textWidth(theme.small, value) / 2; x - half > labelledUpTo) {
            drawText(theme.small, {x, axis.max.y}, colours.dimText, value, {0.5F, 1});
            labelledUpTo = x + half + theme.px(6);
        }
        if (i >= sweep_->points().size())
            continue;
        const Sweep::Point& point = sweep_->points()[i];
        const PassTiming* timing = Sweep::timingOf(point, pass_);
        ImGui::SetCursorScreenPos({x - slot / 2, box.min.y});
        ImGui::Dummy({slot, box.height()});
        if (!timing || timing->lowMs <= 0) {
            drawIcon(Icon::Close, {x, box.max.y - theme.px(8)}, theme.px(12),
                     point.failed() ? colours.error : colours.dimText);
            tooltip(theme, point.failed() ? point.result.diagnostics[0].message : "The pass did not run.");
            continue;
        }
        tooltip(theme, fmt::format("{} = {}: {} ({} to {})", sweep_->axes()[0].param, value,
                                   formatMilliseconds(timing->ms), formatMilliseconds(timing->lowMs),
                                   formatMilliseconds(timing->highMs)));
        const auto y = [&](double ms) {
            return box.max.y - static_cast<float>(figure(*timing, ms) / tallest) * box.height();
        };
        const float half = std::min(slot * 0.36F, theme.px(36));
        fill({{x - half, y(timing->ms)}, {x + half, box.max.y}},
             &point == best ? colours.accent : faded(colours.dimText, 0.5F), theme.px(2));
        ImGui::GetWindowDrawList()->AddLine({x, y(timing->lowMs)}, {x, y(timing->highMs)}, colours.text,
                                            theme.px(1));
        const std::string text =
            byRate ? formatRate(timing->bytesPerSecond()) : formatMilliseconds(timing->ms);
        if (&point == best || textWidth(theme.small, text) < slot)
            drawText(theme.small, {x, std::min(y(timing->lowMs), y(timing->highMs)) - theme.px(2)},
                     &point == best ? colours.accent : colours.dimText, text, {0.5F, 1});
    }
}

std::string SweepDialogue::verdict() const {
    const Sweep::Point* best = sweep_->best(pass_);
    const std::size_t done = sweep_->points().size();
    const std::string progress =
        done < sweep_->size() ? fmt::format("{} of {} done. ", done, sweep_->size()) : "";
    if (best)
        return fmt::format("{}Best: {}", progress, sweep_->nameOf(*best));
    return done > 0 && sweep_->points()[0].failed() ? sweep_->points()[0].result.diagnostics[0].message
                                                    : progress;
}

void SweepDialogue::draw(Shell& shell, LessonSession& session) {
    const Theme& theme = shell.theme;
    if (!open_ || !beginDialogue(theme, "sweep", "Sweep a parameter", {760, 480}))
        return;
    drawChoices(theme, session);
    const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(0, theme.px(4));
    const Box plot{corner, corner + ImGui::GetContentRegionAvail() -
                               ImVec2(0, ImGui::GetFrameHeight() + theme.px(20))};
    drawPlot(theme, plot);
    const bool running = sweep_ && sweep_->running();
    if (running)
        fill({{plot.min.x, plot.max.y + theme.px(3)},
              {plot.min.x + plot.width() * (sweep_->points().size() + 0.1F) / sweep_->size(),
               plot.max.y + theme.px(7)}},
             theme.colours.accent);

    ImGui::SetCursorScreenPos({plot.min.x, plot.max.y + theme.px(14)});
    if (primaryButton(theme, running ? "Cancel" : "Start") ||
        (!running && contains(shell.keys, KeyEvent{Key::Enter})))
        running ? sweep_->cancel() : start(session);
    const Sweep::Point* best = sweep_ ? sweep_->best(pass_) : nullptr;
    ImGui::SameLine();
    ImGui::BeginDisabled(!best);
    const bool use =
        (ImGui::Button("Use the best") || contains(shell.keys, KeyEvent{Key::Enter, true})) && best;
    ImGui::EndDisabled();
    tooltip(theme, "Set the parameter to it (Ctrl+Enter)");
    for (std::size_t i = 0; use && i < best->values.size(); ++i)
        session.request.params[sweep_->axes()[i].param] = best->values[i];
    ImGui::SameLine();
    const bool close = ImGui::Button("Close") || contains(shell.keys, KeyEvent{Key::Escape}) || use;
    ImGui::SameLine(0, theme.px(14));
    label(problem_.empty() ? theme.colours.text : theme.colours.error,
          elide(theme.body, !problem_.empty() || !sweep_ ? problem_ : verdict(),
                ImGui::GetContentRegionAvail().x));
    if (close) {
        if (sweep_)
            sweep_->cancel();
        session.playback.paused = wasPaused_;
        open_ = false;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace gpulab
