#include "ui/panels/gallery.h"

#include "base/files.h"
#include "base/paths.h"

#include <cmath>

namespace gpulab {
namespace {

void drawCard(Shell& shell, const CatalogEntry& lesson, std::size_t number, float width) {
    Theme& theme = shell.theme;
    const float pictureHeight = std::round(width * 9 / 16);
    if (ImGui::InvisibleButton(lesson.name.c_str(), {width, pictureHeight + theme.px(100)}))
        shell.openPath = lesson.name;
    const bool hovered = ImGui::IsItemHovered();
    if (hovered)
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    const Box card{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float rounding = theme.px(8);
    fill(card, hovered ? theme.colours.hover : theme.colours.raised, rounding);
    Box rest = card;
    const Box top = rest.cutTop(pictureHeight);
    if (const Picture& picture = shell.pictures.get(lesson.picture); picture.id())
        list.AddImageRounded(picture.id(), top.min, top.max, {0, 0}, {1, 1}, IM_COL32_WHITE, rounding,
                             ImDrawFlags_RoundCornersTop);
    list.AddRect(card.min, card.max, hovered ? theme.colours.accent : theme.colours.border, rounding, 0,
                 theme.px(1));

    rest = rest.inset(theme.px(12), theme.px(10));
    theme.needGlyphs(lesson.title + lesson.summary);
    drawText(theme.bold, rest.cutTop(theme.bold->FontSize + theme.px(6)).min, theme.colours.text,
             elide(theme.bold, fmt::format("{}  {}", number, lesson.title), rest.width()));
    const ImVec4 clip{rest.min.x, rest.min.y, rest.max.x, card.max.y};
    list.AddText(theme.small, theme.small->FontSize, rest.min, theme.colours.dimText, lesson.summary.c_str(),
                 nullptr, rest.width(), &clip);
}

void section(const Theme& theme, const char* title) {
    ImGui::Dummy({0, theme.px(14)});
    const FontScope font(theme.heading);
    label(theme.colours.text, title);
    ImGui::Dummy({0, theme.px(2)});
}

} // namespace

void startKernel(Shell& shell, const KernelTemplate& kind) {
    shell.attempt([&] {
        std::string path;
        for (int number = 1; path.empty() || isFile(path); ++number)
            path = userDataPath(fmt::format("kernels/kernel-{}{}", number, extensionOf(kind.file)));
        makeFolders(folderOf(path));
        writeFile(path, readFile(shippedPath(std::string("shaders/templates/") + kind.file)));
        shell.openPath = path;
    });
}

void askToOpen(Shell& shell) {
    shell.fileQuestion = {
        "Open a lesson or a kernel",
        "Open",
        "",
        false,
        [](const std::string& path) { return isKernelFile(path) || extensionOf(path) == ".json"; },
        [&shell](const std::string& path) { shell.openPath = path; }};
}

void drawGallery(Shell& shell, const std::vector<CatalogEntry>& lessons, const Names& recent,
                 const Box& box) {
    Theme& theme = shell.theme;
    const Pane pane("gallery", box,
                    {std::max(theme.px(32), std::round((box.width() - theme.px(1280)) / 2)), theme.px(26)},
                    Pane::scrolling);
    {
        const FontScope font(theme.title);
        label(theme.colours.text, "Learn GPU compute by changing it");
    }
    wrapped(theme.colours.dimText,
            "Open a lesson, edit its kernel, and watch the textures, buffers and timings follow.");

    section(theme, "Lessons");
    const float gap = theme.px(16);
    const float room = ImGui::GetContentRegionAvail().x + gap;
    const auto columns = static_cast<std::size_t>(std::max(1.0F, room / theme.px(270)));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
    for (std::size_t i = 0; i < lessons.size(); ++i) {
        if (i % columns != 0)
            ImGui::SameLine();
        drawCard(shell, lessons[i], i + 1, std::max(1.0F, std::floor(room / columns - gap)));
    }
    ImGui::PopStyleVar();

    ImGui::BeginGroup();
    section(theme, "Your own");
    for (const KernelTemplate& kind : kernelTemplates)
        if (flatButton(theme, Icon::Plus, kind.label))
            startKernel(shell, kind);
    if (flatButton(theme, Icon::Folder, "Open a file, or drop one here"))
        askToOpen(shell);
    ImGui::EndGroup();
    if (recent.empty())
        return;
    ImGui::SameLine(0, theme.px(72));
    ImGui::BeginGroup();
    section(theme, "Recent");
    for (const std::string& path : recent) {
        theme.needGlyphs(path);
        if (flatButton(theme, Icon::File, shortPath(path)))
            shell.openPath = path;
    }
    ImGui::EndGroup();
}

} // namespace gpulab
