#include "ui/panels/lesson_prose.h"

#include "base/clock.h"

namespace gpulab {
namespace {

void showInView(LessonSession& session, const Probe& probe) {
    const PassTiming* timing = session.timings().find(probe.after);
    showLinkedView(session.views, session.lesson().views, probe, timing && timing->runs > 1).pointedOutAt =
        now();
}

void follow(Shell& shell, Tutor& tutor, const LessonLink& link) {
    using Kind = LessonLink::Kind;
    LessonSession& session = tutor.session();
    if (link.kind == Kind::Set || link.kind == Kind::View) {
        session.comparison.reset();
        if (shell.maximised == PaneId::Lesson)
            shell.maximised = PaneId::None;
    }
    switch (link.kind) {
    case Kind::Source:
        shell.jumpTo = link.where;
        if (!link.find.empty())
            shell.notify(fmt::format("{} has no line with '{}'", fileNameOf(link.where.file), link.find));
        break;
    case Kind::Set:
        for (const auto& [name, value] : link.params)
            session.request.params[name] = value;
        shell.notify(describe(link));
        break;
    case Kind::View: showInView(session, link.probe); break;
    case Kind::Task:
        tutor.select(std::ranges::find(tutor.tasks(), link.name, &TaskInfo::id) - tutor.tasks().begin());
        break;
    case Kind::Lesson: shell.openPath = link.name; break;
    case Kind::Web:
        ImGui::SetClipboardText(link.name.c_str());
        shell.notify("Copied the link " + link.name);
        break;
    }
}

} // namespace

void drawProse(Shell& shell, Tutor& tutor, MarkdownView& view, const std::string& markdown,
               float rightMargin) {
    const auto image = [&](const std::string& source) {
        const std::string path = fileInProse(tutor.session().lesson().textFolder, source);
        if (!tutor.session().problems.admitForProse(path, source))
            return MarkdownImage{};
        const Picture& picture = shell.pictures.get(path);
        tutor.session().problems.warnOfFigure(source, shell.pictures.problem(path));
        return MarkdownImage{picture.id(), picture.size()};
    };
    const auto tip = [&](const std::string& link) {
        try {
            return describe(tutor.resolve(link));
        } catch (const Error& error) {
            return error.diagnostics()[0].message;
        }
    };
    view.setText(markdown);
    if (const std::optional<std::string> link = view.draw(shell.theme, image, tip, rightMargin))
        shell.attempt([&] { follow(shell, tutor, tutor.resolve(*link)); });
}

} // namespace gpulab
