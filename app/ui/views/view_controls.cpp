#include "lesson/lesson.h"
#include "ui/views/view_context.h"
#include "view/sheet.h"

namespace gpulab {
namespace {

std::size_t runsOf(const ViewContext& view) {
    const PassTiming* timing = view.session.timings().find(view.settings.probe.after);
    return timing ? timing->runs : 0;
}

/// The row of tools keeps to what suits captured vertices; the options have every mode.
void modeSwitch(ViewContext& view, const ResourceInfo& resource, bool all) {
    const ViewMode current = *view.settings.mode;
    const bool captured = resource.primitiveVertices > 0;
    const bool wire = captured || (all && !resource.isTexture && positionField(resource.shape.element));
    const bool numbers = all || !captured;
    std::vector<ViewMode> modes;
    Names names;
    for (const auto& [mode, name, offered] :
         {std::tuple{ViewMode::Image, resource.shape.width > 0 ? "Image" : "Heat", numbers},
          {ViewMode::Table, "Table", true},
          {ViewMode::Plot, "Plot", numbers},
          {ViewMode::Wireframe, "Wireframe", wire}})
        if (offered || mode == current) {
            modes.push_back(mode);
            names.emplace_back(name);
        }
    int chosen = static_cast<int>(std::ranges::find(modes, current) - modes.begin());
    if (segmented(view.theme(), "mode", names, chosen))
        view.settings.mode = modes[chosen];
}

/// Takes the rest of the line, or `width` if that is not negative.
void layerChoice(ViewContext& view, const Shape& shape, float width) {
    Selection& selection = view.settings.selection;
    const float right = ImGui::GetCursorPosX() + (width < 0 ? ImGui::GetContentRegionAvail().x : width);
    const bool isVolume = shape.kind == TextureKind::Volume;
    if (isVolume) {
        segmented(view.theme(), "axis", {"x", "y", "z"}, selection.axis);
        ImGui::SameLine();
    }
    const int layers = shape.sides()[isVolume ? selection.axis : 2];
    int chosen = isVolume && selection.projects ? 2 : selection.layer != allLayers;
    if (segmented(view.theme(), "layers", isVolume ? Names{"All", "One", "Max"} : Names{"All", "One"},
                  chosen)) {
        selection.layer = chosen == 0 ? allLayers : isVolume ? layers / 2 : 0;
        selection.projects = chosen == 2;
    }
    if (chosen != 1)
        return;
    selection.layer = std::min(selection.layer, layers - 1);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(std::max(right - ImGui::GetCursorPosX(), view.theme().px(30)));
    ImGui::SliderInt("##layer", &selection.layer, 0, layers - 1,
                     layerName(shape, selection.layer, selection.axis).c_str(), ImGuiSliderFlags_AlwaysClamp);
}

/// The last level of the texture that this is a level of; 0 without mip levels.
int lastLevelOf(const ViewContext& view, const ResourceInfo& resource) {
    const std::string& base = resource.level > 0 ? resource.levelOf : resource.name;
    return static_cast<int>(
        std::ranges::count(view.session.lesson().resources, base, &ResourceInfo::levelOf));
}

void levelSlider(ViewContext& view, const ResourceInfo& resource, float width) {
    ImGui::SetNextItemWidth(width);
    if (int level = resource.level; ImGui::SliderInt("##level", &level, 0, lastLevelOf(view, resource),
                                                     "level %d", ImGuiSliderFlags_AlwaysClamp)) {
        view.settings.probe.resource =
            levelName(resource.level > 0 ? resource.levelOf : resource.name, level);
        // A volume's slice keeps its place.
        if (int& layer = view.settings.selection.layer;
            layer > 0 && resource.shape.kind == TextureKind::Volume)
            layer = layer << resource.level >> level;
    }
}

/// Only where the wireframe cannot show everything at once.
void partSlider(ViewContext& view) {
    const std::uint64_t first = 0;
    const std::uint64_t count = primitivesOf(view).count();
    std::uint64_t chosen = view.settings.firstPrimitive;
    const std::size_t drawn = view.pictures.wireframe.drawn();
    if (count == 0 || (chosen == 0 && (drawn == 0 || drawn >= count)))
        return ImGui::NewLine();
    const std::uint64_t last = count - 1;
    if (ImGui::SliderScalar("##part", ImGuiDataType_U64, &chosen, &first, &last, "from %llu",
                            ImGuiSliderFlags_AlwaysClamp))
        view.settings.firstPrimitive = chosen;
    tooltip(view.theme(), "The first primitive to draw");
}

void goToField(ViewSettings& settings, std::size_t count) {
    std::array<char, 24> text{};
    const float room = ImGui::CalcItemWidth() - 2 * ImGui::GetStyle().FramePadding.x;
    const char* hint = textWidth(ImGui::GetFont(), "go to index") <= room ? "go to index" : "go to";
    if (!ImGui::InputTextWithHint("##go", hint, text.data(), text.size(),
                                  ImGuiInputTextFlags_EnterReturnsTrue))
        return;
    if (const std::optional<double> index = parseNumber(replaceAll(text.data(), ",", ""));
        index && *index >= 0) {
        settings.markedRow = static_cast<std::size_t>(std::min<double>(*index, count - 1));
        settings.firstRow = static_cast<double>(*settings.markedRow) - 2;
        settings.plotCount = 64;
        settings.plotFirst = static_cast<double>(*settings.markedRow) - 32;
    }
}

void row(const Theme& theme, const char* name) {
    ImGui::AlignTextToFramePadding();
    label(theme.colours.dimText, name);
    ImGui::SameLine(theme.px(84));
    ImGui::SetNextItemWidth(theme.px(230));
}

void fieldOption(ViewContext& view) {
    const std::vector<Field> fields =
        fieldsOf(view.session.resource(view.settings.probe.resource)->shape.element);
    std::size_t& chosen = view.settings.selection.field;
    if (fields.size() < 2)
        return;
    row(view.theme(), "Field");
    if (!beginCombo(view.theme(), "##field", fields[std::min(chosen, fields.size() - 1)].path))
        return;
    for (std::size_t i = 0; i < fields.size(); ++i)
        if (ImGui::Selectable(fields[i].path.c_str(), i == chosen))
            chosen = i;
    ImGui::EndCombo();
}

void colourOptions(ViewContext& view) {
    const Theme& theme = view.theme();
    ViewSettings& settings = view.settings;
    const int channels = static_cast<int>(view.summary().statistics.channels.size());
    if (channels > 1) {
        Names options{"RGBA", "RGB", "R", "G", "B", "A"};
        options.resize(2 + channels);
        int chosen = settings.display.channel - Display::rgba;
        row(theme, "Channels");
        if (segmented(theme, "channels", options, chosen))
            settings.display.channel = chosen + Display::rgba;
    }
    row(theme, "Colours");
    if (channels == 1 || settings.display.channel >= 0) {
        int map = static_cast<int>(settings.display.map);
        if (segmented(theme, "map", colourMapNames, map))
            settings.display.map = static_cast<ColourMap>(map);
    } else {
        label(theme.colours.dimText, "Choose one channel to map it");
    }

    const Display shown = displayOf(settings, view.summary());
    std::array range{shown.low, shown.high};
    row(theme, "Range");
    ImGui::SetNextItemWidth(theme.px(170));
    if (ImGui::InputScalarN("##range", ImGuiDataType_Double, range.data(), 2, nullptr, nullptr, "%.6g")) {
        settings.display.low = range[0];
        settings.display.high = range[1];
        settings.autoRange = false;
    }
    ImGui::SameLine();
    ImGui::Checkbox("Auto", &*settings.autoRange);
}

void compareOptions(ViewContext& view) {
    ViewSettings& settings = view.settings;
    const std::vector<ViewSettings>& views = view.session.views;
    if (views.size() < 2)
        return;
    if (settings.other == view.index || settings.other >= views.size())
        settings.other = view.index == 0 ? 1 : view.index - 1;
    int compare = static_cast<int>(settings.compare);
    row(view.theme(), "Compare");
    if (segmented(view.theme(), "compare", {"Off", "Difference", "Wipe"}, compare))
        settings.compare = static_cast<ViewSettings::Compare>(compare);
    if (settings.compare == ViewSettings::Compare::None)
        return;
    const auto name = [&](std::size_t i) {
        return fmt::format("view {}: {}", i + 1, views[i].probe.resource);
    };
    row(view.theme(), "With");
    if (!beginCombo(view.theme(), "##other", name(settings.other)))
        return;
    for (std::size_t i = 0; i < views.size(); ++i)
        if (i != view.index && ImGui::Selectable(name(i).c_str(), i == settings.other))
            settings.other = i;
    ImGui::EndCombo();
}

void momentItems(ViewContext& view) {
    Probe& probe = view.settings.probe;
    Names passes = namesOf(view.session.lesson().passes);
    passes.emplace_back();
    if (!view.session.pin.files.empty())
        passes.emplace_back(pinnedMoment);
    for (const std::string& pass : passes) {
        const PassTiming* timing = view.session.timings().find(pass);
        const std::string text = std::string(timing ? 3 * timing->depth : 0, ' ') + momentText({"", pass});
        if (ImGui::MenuItem(text.c_str(), nullptr, pass == probe.after))
            probe = {probe.resource, pass};
    }
}

} // namespace

void drawSourceMenus(ViewContext& view, float width) {
    const Theme& theme = view.theme();
    ViewSettings& settings = view.settings;
    const LessonInfo& lesson = view.session.lesson();
    // The name matters most: the moment shrinks to its arrow, and then joins the name's menu.
    const bool oneMenu = width < theme.px(130);
    const float nameWidth = oneMenu                        ? width
                            : settings.probe.after.empty() ? width - theme.px(22)
                                                           : std::max(theme.px(108), width * 0.6F);
    if (beginDropDown(theme, "resource", settings.probe.resource, nameWidth, theme.colours.text)) {
        for (const ResourceInfo& resource : lesson.resources) {
            if (resource.level > 0)
                continue;
            const Shape& shape = resource.shape;
            const std::string size = resource.isTexture ? fmt::format("{}x{}", shape.width, shape.height)
                                                        : formatCount(shape.count) + " x";
            if (ImGui::MenuItem(resource.name.c_str(), (size + " " + resource.typeName).c_str(),
                                resource.name == settings.probe.resource))
                settings = {.probe = {resource.name, settings.probe.after, settings.probe.iteration}};
        }
        if (oneMenu) {
            ImGui::Separator();
            momentItems(view);
        }
        ImGui::EndPopup();
    }
    if (oneMenu)
        return;
    const float rest = width - ImGui::GetItemRectSize().x;
    ImGui::SameLine(0, 0);
    std::string moment = momentText({"", settings.probe.after});
    if (settings.probe.after.empty() && textWidth(theme.body, moment) + theme.px(22) > rest)
        moment = "end";
    if (beginDropDown(theme, "moment", moment, rest, theme.colours.dimText)) {
        momentItems(view);
        ImGui::EndPopup();
    }
}

bool hasToolRow(const ViewContext& view) {
    const ResourceInfo* resource = view.session.resource(view.settings.probe.resource);
    return resource && view.settings.mode &&
           (!resource->isTexture || view.settings.mode != ViewMode::Image || runsOf(view) > 1 ||
            resource->shape.layers > 1 || lastLevelOf(view, *resource) > 0 ||
            view.settings.probe.iteration > 0);
}

void drawToolRow(ViewContext& view) {
    ViewSettings& settings = view.settings;
    const ResourceInfo& resource = *view.session.resource(settings.probe.resource);
    if (!resource.isTexture || settings.mode != ViewMode::Image) {
        modeSwitch(view, resource, false);
        ImGui::SameLine();
    }
    ImGui::SetNextItemWidth(-1);
    if (const int runs = static_cast<int>(runsOf(view)); runs > 1 || settings.probe.iteration > 0) {
        const int last = std::max(runs - 1, 0);
        int iteration = settings.probe.iteration < 0 ? last : settings.probe.iteration;
        if (ImGui::SliderInt("##iteration", &iteration, 0, last,
                             fmt::format("iteration %d (0 to {})", last).c_str(),
                             ImGuiSliderFlags_AlwaysClamp))
            settings.probe.iteration = iteration == last ? -1 : iteration;
    } else if (settings.mode == ViewMode::Wireframe) {
        partSlider(view);
    } else if (settings.mode == ViewMode::Image &&
               (resource.shape.layers > 1 || lastLevelOf(view, resource) > 0)) {
        // A volume's slice matters more. The view's options have both.
        const bool crowded = resource.shape.kind == TextureKind::Volume &&
                             ImGui::GetContentRegionAvail().x < view.theme().px(330);
        if (lastLevelOf(view, resource) > 0 && !crowded) {
            levelSlider(view, resource, resource.shape.layers > 1 ? view.theme().px(70) : -1);
            ImGui::SameLine();
        }
        if (resource.shape.layers > 1)
            layerChoice(view, resource.shape, -1);
    } else if (const float room = ImGui::GetContentRegionAvail().x;
               settings.mode != ViewMode::Image && room >= view.theme().px(48)) {
        ImGui::SetNextItemWidth(std::min(room, view.theme().px(130)));
        goToField(settings, resource.shape.count);
    }
}

void drawOptions(ViewContext& view) {
    const Theme& theme = view.theme();
    ViewSettings& settings = view.settings;
    const ResourceInfo& resource = *view.session.resource(settings.probe.resource);
    row(theme, "Show as");
    modeSwitch(view, resource, true);
    if (settings.mode != ViewMode::Wireframe) {
        fieldOption(view);
    } else if (resource.primitiveVertices == 0) {
        int kind = settings.corners - 1;
        row(theme, "Join as");
        if (segmented(theme, "corners", {"Points", "Lines", "Triangles"}, kind))
            settings.corners = kind + 1;
    }
    if (resource.shape.layers > 1) {
        row(theme, "Layers");
        layerChoice(view, resource.shape, theme.px(resource.shape.kind == TextureKind::Volume ? 320 : 230));
    }
    if (lastLevelOf(view, resource) > 0) {
        row(theme, "Mip level");
        levelSlider(view, resource, theme.px(230));
    }
    if (settings.mode == ViewMode::Image && !resource.isTexture) {
        int width = view.summary().width;
        row(theme, "Width");
        if (ImGui::InputInt("##width", &width))
            settings.selection.width = std::clamp(width, 1, 1 << 28);
    }
    if (settings.mode == ViewMode::Image) {
        colourOptions(view);
    } else {
        row(theme, "Go to");
        goToField(settings, resource.shape.count);
    }
    compareOptions(view);
    row(theme, "Also");
    ImGui::Checkbox("Histogram", &settings.histogram);
    if (settings.mode == ViewMode::Table) {
        ImGui::SameLine();
        ImGui::Checkbox("Hex", &settings.hex);
        ImGui::SameLine();
        ImGui::Checkbox("Padding", &settings.padding);
    }
}

} // namespace gpulab
