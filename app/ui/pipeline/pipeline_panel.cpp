#include "ui/pipeline/pipeline_panel.h"

#include "editor/lesson_schema.h"
#include "widgets/controls.h"
#include "widgets/lettering.h"

#include <fmt/format.h>
#include <imgui_stdlib.h>

namespace gpulab {

void PipelinePanel::drawOffers(Shell& shell, LessonSession& session) {
    if (LessonEditor pipeline(session); pipeline.canEdit())
        for (const Offer& offer : session.problems.offers)
            if (primaryButton(shell.theme, (offer.label + " (Ctrl+.)").c_str()))
                shell.attempt([&] { pipeline.accept(offer); });
}

void PipelinePanel::finishTyping(Shell& shell) {
    if (typed_)
        shell.attempt(std::exchange(typed_, nullptr));
}

void PipelinePanel::drawUses(const Theme& theme, const JsonPath& entry, const std::string& name) const {
    Names reads, writes;
    const bool isPass = entry[0] == "passes";
    for (const PassInfo& pass : session_.lesson().passes)
        for (const auto& [used, list] : {std::pair{&pass.reads, &reads}, {&pass.writes, &writes}})
            if (isPass && pass.name == name)
                *list = *used;
            else if (entry[0] == "resources" && contains(*used, name))
                list->push_back(pass.name);
    const FontScope font(theme.small);
    if (!reads.empty())
        wrapped(theme.colours.dimText, (isPass ? "reads " : "read by ") + join(reads, ", "));
    if (!writes.empty())
        wrapped(theme.colours.accent, (isPass ? "writes " : "written by ") + join(writes, ", "));
}

void PipelinePanel::drawForm(Shell& shell) {
    Theme& theme = shell.theme;
    const FontScope font(theme.small);
    const float left = ImGui::GetCursorPosX();
    const float keyWidth = ImGui::GetContentRegionAvail().x * 0.36F;
    for (auto& [key, text] : pipeline_.settingsOf(selected_)) {
        theme.needGlyphs(text);
        ImGui::AlignTextToFramePadding();
        label(theme.colours.dimText, elide(theme.small, key, keyWidth));
        if (ImGui::IsItemHovered())
            tooltip(theme, fmt::format("{}: {}\nEmpty the field to remove it.", key,
                                       schemaHelp(below(selected_, split(key, '.')))));
        ImGui::SameLine(left + keyWidth + theme.px(4));
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (ImGui::InputText(("##" + key).c_str(), &text))
            typed_ = [this, entry = selected_, setting = LessonEditor::Setting{key, text}] {
                pipeline_.set(entry, setting);
            };
        leftField_ |= ImGui::IsItemDeactivated();
    }
    if (flatButton(theme, Icon::Plus, "Key"))
        ImGui::OpenPopup("keys");
    if (beginPopupBelow("keys")) {
        const Json* given = jsonAt(pipeline_.json(), selected_);
        for (const Symbol& key : schemaKeys(selected_, given)) {
            const bool isTable = schemaAllows(below(selected_, {key.name}), "object");
            if (!isTable && jsonAt(*given, {key.name}))
                continue;
            if (ImGui::MenuItem(key.name.c_str()))
                askForKey(shell, key.name + (isTable ? "." : ""));
            tooltip(theme, key.description);
        }
        ImGui::EndPopup();
    }
    for (const Action& action : entryActions(shell)) {
        const std::string word =
            action.label.starts_with("Move") ? split(action.label, ' ').back() : split(action.label, ' ')[0];
        ImGui::SameLine(0, 0);
        if (ImGui::GetContentRegionAvail().x < textWidth(theme.small, word) + theme.px(14))
            ImGui::NewLine();
        if (action.enabled &&
            flatButton(theme, Icon::None,
                       std::string(1, static_cast<char>(std::toupper(word[0]))) + word.substr(1)))
            edit_ = action.run;
    }
    ImGui::Spacing();
}

void PipelinePanel::drawEntries(Shell& shell, const Json& list, const JsonPath& path) {
    Theme& theme = shell.theme;
    for (std::size_t i = 0; i < list.items.size(); ++i) {
        JsonPath entry = path;
        entry.push_back(list.is(Json::Kind::Array) ? std::to_string(i) : list.items[i].name);
        const std::string name = pipeline_.nameOf(entry);
        theme.needGlyphs(name);
        ImGui::PushID(join(entry, ".").c_str());
        if (ImGui::Selectable("##entry", entry == selected_))
            selected_ = entry == selected_ ? JsonPath{} : entry;
        const Box row = itemBox().inset(theme.px(4), 0);
        const ResourceInfo* resource = path[0] == "resources" ? session_.resource(name) : nullptr;
        const std::string note =
            !resource ? ""
            : resource->isTexture
                ? fmt::format("{}x{} {}", resource->shape.width, resource->shape.height, resource->typeName)
                : fmt::format("{} x {}", formatCount(resource->shape.count), resource->typeName);
        drawText(theme.small, {row.max.x, row.centre().y}, theme.colours.dimText, note, {1, 0.5F});
        drawText(theme.body, {row.min.x, row.centre().y}, theme.colours.text,
                 elide(theme.body, name, row.width() - textWidth(theme.small, note)), {0, 0.5F});
        ImGui::Indent(theme.px(10));
        drawUses(theme, entry, name);
        if (entry == selected_)
            drawForm(shell);
        if (const Json* inner = jsonAt(list.items[i], {"passes"}))
            drawEntries(shell, *inner, below(entry, {"passes"}));
        ImGui::Unindent(theme.px(10));
        ImGui::PopID();
    }
}

void PipelinePanel::draw(Shell& shell, Box box) {
    const Theme& theme = shell.theme;
    shell.header(box, PaneId::Lesson, [&] {
        shell.headerTitle("Pipeline");
        ImGui::SameLine();
        if (flatButton(theme, Icon::Reset, "##undo", "Undo the last change to lesson.json"))
            edit_ = [this] { pipeline_.undo(); };
        ImGui::SameLine(0, 0);
        if (flatButton(theme, Icon::Close, "##close", "Back to the lesson's text (Ctrl+K)"))
            shown = false;
    });
    const Pane pane("pipeline", box, {theme.px(12), theme.px(6)}, Pane::scrolling);
    const Json* lesson = nullptr;
    try {
        lesson = &pipeline_.json();
    } catch (const Error& error) {
        return wrapped(theme.colours.dimText, "Mend lesson.json first: " + error.diagnostics()[0].message);
    }
    for (const auto& [table, title] : {std::pair{"passes", "Passes"},
                                       {"resources", "Resources"},
                                       {"params", "Params"},
                                       {"views", "Views"},
                                       {"tasks", "Tasks"}}) {
        ImGui::PushID(table);
        {
            const FontScope font(theme.bold);
            ImGui::AlignTextToFramePadding();
            label(theme.colours.text, title);
        }
        ImGui::SameLine();
        if (flatButton(theme, Icon::Plus, "##add", "Add"))
            ImGui::OpenPopup("add");
        if (beginPopupBelow("add")) {
            drawActions(addActions(shell, table));
            ImGui::EndPopup();
        }
        if (const Json* entries = lesson->find(table))
            drawEntries(shell, *entries, {table});
        ImGui::Separator();
        ImGui::PopID();
    }
    if (std::exchange(leftField_, false) || edit_ || !ImGui::IsAnyItemActive())
        finishTyping(shell);
    if (edit_)
        shell.attempt(std::exchange(edit_, nullptr));
}

} // namespace gpulab
