#include "ui/panels/params_panel.h"

#include <cmath>

namespace gpulab {
namespace {

bool choiceControl(const Theme& theme, Param& param) {
    int chosen = static_cast<int>(param.value[0]);
    const int before = chosen;
    if (segmentedWidth(theme, param.options) <= ImGui::GetContentRegionAvail().x) {
        segmented(theme, "choice", param.options, chosen);
    } else if (beginCombo(theme, "##choice", param.options[chosen])) {
        for (int i = 0; i < static_cast<int>(param.options.size()); ++i)
            if (ImGui::Selectable(param.options[i].c_str(), i == before))
                chosen = i;
        ImGui::EndCombo();
    }
    param.value[0] = chosen;
    return chosen != before;
}

bool colourControl(Param& param) {
    std::array<float, 4> colour{0, 0, 0, 1};
    std::copy(param.value.begin(), param.value.end(), colour.begin());
    if (!ImGui::ColorEdit4("##colour", colour.data(),
                           ImGuiColorEditFlags_DisplayHex |
                               (param.value.size() == 3 ? ImGuiColorEditFlags_NoAlpha : 0)))
        return false;
    std::copy_n(colour.begin(), param.value.size(), param.value.begin());
    return true;
}

/// Drops the digits of a dragged value that no hand could have meant. `span` is that of its bounds.
double tidy(double value, double span) {
    const int digits =
        4 + static_cast<int>(std::clamp(std::ceil(std::log10(std::abs(value) / span)), 0.0, 10.0));
    return parseNumber(fmt::format("{:.{}g}", value, digits)).value_or(value);
}

/// How far from zero a slider without a bound reaches: twice its value at first, and further once it is
/// let go at an end.
double reachOf(const Param& param) {
    double largest = 0;
    for (const double value : param.value)
        largest = std::max(largest, std::abs(value));
    float& reach = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("reach"));
    if (reach == 0 || (largest >= reach && !ImGui::IsAnyItemActive()))
        reach = static_cast<float>(param.type != Param::Type::Float ? std::max(2 * largest, 10.0)
                                   : largest > 0                    ? 2 * largest
                                                                    : 1);
    return reach;
}

/// A typed value may lie past the ends of a slider, but not past the param's own bounds.
bool numberControl(Param& param) {
    const bool whole = param.type != Param::Type::Float;
    const double min = param.min.value_or(param.type == Param::Type::Uint ? 0 : whole ? INT32_MIN : -1e30);
    const double max = param.max.value_or(param.type == Param::Type::Uint ? UINT32_MAX
                                          : whole                         ? INT32_MAX
                                                                          : 1e30);
    const double reach = reachOf(param);
    const double left = param.min.value_or(std::max(min, std::min(max, 0.0) - reach));
    const double right = param.max.value_or(std::min(max, std::max(min, 0.0) + reach));
    const bool wide =
        param.max && max > 1000 * std::max(min, whole ? 1.0 : 0.0) && (whole ? min >= 0 : min > 0);
    // A logarithmic slider reaches only as close to zero as its format has digits.
    const std::string format =
        whole ? "%.0f" : fmt::format("%.{:.0f}g", wide ? std::max(6.0, std::ceil(-std::log10(min))) : 6.0);
    const ImGuiSliderFlags flags =
        (wide ? ImGuiSliderFlags_Logarithmic : 0) | (whole ? 0 : ImGuiSliderFlags_NoRoundToFormat);
    const std::vector<double> before = param.value;
    bool changed = false;
    const float indent = ImGui::GetCursorPosX();
    for (std::size_t first = 0; first < param.value.size(); first += 4) {
        ImGui::PushID(static_cast<int>(first));
        ImGui::SetCursorPosX(indent);
        ImGui::SetNextItemWidth(-1);
        double* values = &param.value[first];
        const int count = static_cast<int>(std::min<std::size_t>(4, param.value.size() - first));
        changed |= ImGui::SliderScalarN("##value", ImGuiDataType_Double, values, count, &left, &right,
                                        format.c_str(), flags);
        ImGui::PopID();
    }
    for (double& value : param.value)
        value = std::clamp(value, min, max);
    for (std::size_t i = 0; i < before.size(); ++i) {
        double& value = param.value[i];
        if (whole)
            value = std::round(value);
        else if (value != before[i] && ImGui::IsMouseDown(ImGuiMouseButton_Left))
            value = std::clamp(tidy(value, max - min), min, max);
    }
    return changed;
}

bool control(const Theme& theme, Param& param) {
    ImGui::SetNextItemWidth(-1);
    if (param.type == Param::Type::Choice)
        return choiceControl(theme, param);
    if (param.type == Param::Type::Colour)
        return colourControl(param);
    if (param.type != Param::Type::Switch)
        return numberControl(param);
    bool on = param.value[0] != 0;
    const bool changed = ImGui::Checkbox("##switch", &on);
    param.value[0] = on;
    return changed;
}

/// Kernels run in the order in which they are ticked.
void kernelPicker(const Theme& theme, const LessonInfo& lesson, Names& chosen) {
    Names running = chosen;
    std::erase_if(running, [&](const std::string& entry) { return !contains(lesson.entries, entry); });
    if (running.empty())
        running = {contains(lesson.entries, "main") ? "main" : lesson.entries[0]};
    ImGui::SetNextItemWidth(-1);
    if (!beginCombo(theme, "##kernels", join(running, ", then ")))
        return;
    for (const std::string& entry : lesson.entries)
        if (bool runs = contains(running, entry); ImGui::Checkbox(entry.c_str(), &runs)) {
            chosen = running;
            if (std::erase(chosen, entry) == 0)
                chosen.push_back(entry);
        }
    ImGui::EndCombo();
}

} // namespace

float paramsHeight(const Theme& theme, const LessonSession& session) {
    std::size_t rows = session.request.inputs.size() + (session.lesson().entries.size() > 1) +
                       session.lesson().couldKeepState;
    for (const Param& param : session.lesson().params)
        rows += (param.value.size() + 3) / 4;
    const float extra = ImGui::GetFrameHeightWithSpacing() - ImGui::GetFontSize();
    return rows == 0 ? 0 : ImGui::GetFrameHeight() + rows * (fontSize(theme.small) + extra);
}

void drawParams(Shell& shell, LessonSession& session) {
    Theme& theme = shell.theme;
    LoadRequest& request = session.request;
    shell.headerTitle("Parameters");
    if (!request.params.empty() || !request.inputs.empty()) {
        alignRight(ImGui::GetFrameHeight());
        if (flatButton(theme, Icon::Reset, "##defaults", "Back to the lesson's own parameters and inputs")) {
            request.params.clear();
            request.inputs.clear();
        }
    }

    const FontScope font(theme.small);
    const auto nameOf = [](const Param& param) { return param.label.empty() ? param.name : param.label; };
    float nameWidth = theme.px(session.lesson().couldKeepState ? 70 : 44);
    for (const Param& param : session.lesson().params)
        nameWidth = std::max(nameWidth, textWidth(theme.small, nameOf(param)));
    nameWidth = std::min(nameWidth, ImGui::GetContentRegionAvail().x * 0.42F);
    const auto name = [&](const std::string& text, const std::string& help) {
        theme.needGlyphs(text + help);
        ImGui::AlignTextToFramePadding();
        label(theme.colours.text, elide(theme.small, text, nameWidth));
        tooltip(theme, help);
        ImGui::SameLine(nameWidth + theme.px(20));
    };

    if (session.lesson().entries.size() > 1) {
        name("Kernels", "Those of the file that run, in the order that you tick them");
        kernelPicker(theme, session.lesson(), request.entries);
    }
    if (session.lesson().couldKeepState) {
        name("Keep state", "Each frame starts from what the one before wrote, so a simulation moves");
        ImGui::Checkbox("##state", &request.keepsState);
    }
    for (Param param : session.lesson().params) {
        // The control follows the hand, even while the worker is behind.
        try {
            if (const auto set = request.params.find(param.name); set != request.params.end())
                assign(param, set->second);
        } catch (const Error&) {
            request.params.erase(param.name); // An edit changed the param's type or range.
        }
        ImGui::PushID(param.name.c_str());
        const bool number = param.type < Param::Type::Switch;
        name(nameOf(param), param.name + (param.help.empty() ? "" : ": " + param.help) +
                                (number ? "\nCtrl+click the value to type one." : ""));
        if (control(theme, param))
            request.params[param.name] = valueText(param);
        ImGui::PopID();
    }
    for (const auto& [resource, file] : request.inputs) {
        name(resource, file);
        label(theme.colours.dimText, elide(theme.small, fileNameOf(file), ImGui::GetContentRegionAvail().x));
    }
}

} // namespace gpulab
