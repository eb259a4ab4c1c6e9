#include "ui/debug/debugger.h"

namespace gpulab {

bool Debugger::poll(Shell& shell) {
    bool news = false;
    shell.attempt([&] {
        news = sanitizer.poll();
        news |= background.poll();
        news |= inspector.poll();
    });
    if (const std::string failure = inspector.takeFailure(); !failure.empty()) {
        // The click may have been meant for `printf`, whose output is answer enough.
        revealPrinted_ = shell.marked && session_.pixel && !session_.printed().empty();
        if (!revealPrinted_)
            shell.notify(failure);
    }
    return news;
}

Diagnostics Debugger::unaskedFindings() const {
    return sanitizer.shown() && !sanitizer.snapshot().stale() ? Diagnostics{} : background.findings();
}

Diagnostics Debugger::marks() const {
    Diagnostics all = sanitizer.marks();
    addUnique(all, unaskedFindings());
    return all;
}

void Debugger::prepare(Shell& shell) {
    if (const auto where = inspector.takeMove(); where && shell.maximised != PaneId::Inspector)
        shell.attempt([&] { session_.documents.open(where->file).editor().goTo(where->line, 0); });
    if (!inspector.shown() && shell.maximised == PaneId::Inspector)
        shell.maximised = PaneId::None;
    const bool stepping = inspector.shown() && !inspector.stale();
    for (const auto& document : session_.documents.all()) {
        LineMarks& marks = document->editor().marks();
        const bool here = stepping && inspector.cursor().where().file == document->path();
        marks.current = here ? inspector.cursor().where().line : 0;
        marks.clickable = inspector.shown();
    }
    if (shell.picking && std::erase(shell.keys, KeyEvent{Key::Escape}) > 0)
        shell.picking = false;
}

void Debugger::takePick(Shell& shell) {
    const std::optional<Pick> pick = std::exchange(shell.picked, std::nullopt);
    if (!pick)
        return;
    shell.picking = false;
    shell.marked = pick;
    session_.playback.paused = true;
    session_.pixel = pick->texel;
    if (shell.maximised == PaneId::Views)
        shell.maximised = PaneId::None;
    shell.attempt([&] { inspector.findWriter(pick->probe, pick->element); });
}

void Debugger::sanitize(Shell& shell) {
    shell.attempt([&] { sanitizer.start(); });
    if (shell.maximised != PaneId::Problems)
        shell.maximised = PaneId::None;
}

void Debugger::showAccesses(Shell& shell, const std::string& pass, const Location& line) {
    shell.marked.reset();
    shell.maximised = PaneId::None;
    tab_ = 1;
    accessView_.wanted = line;
    shell.attempt([&] { inspector.inspectPass(pass, line); });
}

void Debugger::stopInspecting(Shell& shell) {
    inspector.close();
    shell.marked.reset();
    session_.pixel.reset();
}

std::vector<Action> Debugger::stepActions() {
    const bool on = inspector.shown();
    const bool back = on && inspector.cursor().position() > 0;
    const bool forth = on && inspector.cursor().position() + 1 < inspector.trace().steps.size();
    const auto alt = [](Key key, bool shift = false) { return KeyEvent{key, false, shift, true}; };
    return {{"Continue back", alt(Key::Home), [this] { inspector.resume(-1); }, back},
            {"Step back", alt(Key::Left), [this] { inspector.stepOver(-1); }, back},
            {"Step forward", alt(Key::Right), [this] { inspector.stepOver(1); }, forth},
            {"Continue", alt(Key::End), [this] { inspector.resume(1); }, forth},
            {"Step into a call", alt(Key::Right, true), [this] { inspector.stepInto(1); }, forth},
            {"Step out of the call", alt(Key::End, true), [this] { inspector.stepOut(); },
             forth && inspector.cursor().stack().size() > 1},
            {"Step back into a call", alt(Key::Left, true), [this] { inspector.stepInto(-1); }, back}};
}

Menu Debugger::menu(Shell& shell) {
    const bool loaded = session_.loads() > 0 && !session_.problems.loadFailed();
    std::vector<Action> passes;
    for (const PassInfo& pass : session_.lesson().passes)
        if (const PassTiming* timing = session_.timings().find(pass.name);
            !pass.isGraph && pass.isPredictable &&
            (!session_.timings().shown() || (timing && timing->runs > 0) || session_.stale()))
            passes.push_back({pass.name, {}, [this, &shell, name = pass.name] {
                                  shell.marked.reset();
                                  shell.attempt([&] { inspector.inspectPass(name); });
                              }});
    const auto clearBreakpoints = [this] {
        for (const auto& document : session_.documents.all())
            document->editor().marks().breakpoints.clear();
    };
    Document* document = session_.documents.current();
    Menu menu{
        "Debug",
        {{sanitizer.running() ? "Stop sanitizing" : "Sanitize",
          {Key::F7, false, true},
          [this, &shell] { sanitizer.running() ? sanitizer.cancel() : sanitize(shell); },
          loaded || sanitizer.running()},
         toggle("Sanitize after each edit", {}, &background.enabled),
         toggle("Look for the first NaN too", {}, &sanitizer.firstNan),
         {"Dismiss the findings", {}, [this] { sanitizer.dismiss(); }, sanitizer.shown()},
         {},
         toggle("Pick a texel or element (or Shift+click it)", withCtrl('I', true), &shell.picking, loaded),
         submenu("Inspect a pass", passes, loaded),
         {"Show the group's accesses", withCtrl('A', true), [this] { tab_ = 1 - tab_; }, inspector.shown(),
          tab_ == 1},
         {"Stop inspecting", withCtrl('X', true), [this, &shell] { stopInspecting(shell); },
          inspector.shown() || inspector.busy() || shell.marked},
         {}}};
    for (Action& action : stepActions())
        menu.actions.push_back(std::move(action));
    menu.actions.insert(
        menu.actions.end(),
        {{},
         {"Toggle a breakpoint", withCtrl('B'),
          [document] { document->editor().marks().toggle(document->editor().line()); }, document != nullptr},
         {"Clear the breakpoints", withCtrl('B', true), clearBreakpoints}});
    return menu;
}

PaneBoxes Debugger::arrange(const Theme& theme, Box box) {
    PaneBoxes boxes;
    Box left = split(theme, "debug editor", box, Axis::X, editorShare_);
    const bool roomy = sanitizer.shown() || !session_.printed().empty();
    boxes[PaneId::Editor] = split(theme, "debug code", left, Axis::Y, roomy ? codeShare : bareCodeShare_);
    boxes[PaneId::Problems] = left;
    boxes[PaneId::Views] = split(theme, "debug views", box, Axis::Y, viewsShare_);
    boxes[PaneId::Inspector] = box;
    return boxes;
}

bool drawSimProgress(const Theme& theme, const std::string& step, double progress) {
    ImGui::PushID("progress");
    const bool cancelled = flatButton(theme, Icon::Close, "Cancel");
    ImGui::PopID();
    ImGui::SameLine();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    Box box{corner, corner + ImVec2(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight())};
    Box bar = box.cutBottom(theme.px(3));
    fill(bar, theme.colours.raised, theme.px(2));
    fill(bar.cutLeft(bar.width() * static_cast<float>(progress)), theme.colours.accent, theme.px(2));
    drawText(theme.small, {box.min.x, box.centre().y}, theme.colours.dimText,
             elide(theme.small, step, box.width()), {0, 0.5F});
    ImGui::NewLine();
    return cancelled;
}

} // namespace gpulab
