#include "ui/debug/debugger.h"

#include "lesson/catalog.h"
#include "ui/pipeline/pipeline_panel.h"

namespace gpulab {
namespace {

std::string placeName(const Location& where) {
    return fileNameOf(where.file) + (where.line > 0 ? fmt::format(":{}", where.line) : "");
}

void linkTo(Shell& shell, const Location& where) {
    if (ImGui::IsItemHovered() && !where.file.empty())
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsItemClicked() && !where.file.empty())
        shell.jumpTo = where;
}

void drawProblem(Shell& shell, const Diagnostic& problem) {
    Theme& theme = shell.theme;
    const std::string location =
        problem.where.file.empty() ? toString(problem.severity) : placeName(problem.where);
    theme.needGlyphs(location + problem.message);
    ImGui::BeginGroup();
    label(colourOf(theme, problem.severity), location);
    ImGui::SameLine();
    wrapped(theme.colours.text, problem.message);
    ImGui::EndGroup();
    linkTo(shell, problem.where);
}

const char* findingTitle(sim::FindingKind kind) {
    switch (kind) {
    case sim::FindingKind::OutOfBounds: return "Out of bounds";
    case sim::FindingKind::Race: return "Race";
    case sim::FindingKind::Unwritten: return "Uninitialised";
    case sim::FindingKind::DivergentBarrier: return "Divergent barrier";
    case sim::FindingKind::DivisionByZero: return "Division by zero";
    case sim::FindingKind::Nan: return "First NaN";
    case sim::FindingKind::WrongMask: return "Wrong mask";
    case sim::FindingKind::BadPointer: return "Bad pointer";
    case sim::FindingKind::Assertion: return "Failed assert";
    }
    return "Fault";
}

/// Whether the file is the kernel of passes that were all left out of the frame.
bool didNotRun(const std::string& file, const LessonInfo& lesson, const sim::SanitizerReport& report) {
    bool isKernel = false;
    for (const PassInfo& pass : lesson.passes) {
        if (pass.where.file != file || !isKernelFile(file))
            continue;
        isKernel = true;
        if (std::ranges::count(report.coverage, pass.name, &sim::Coverage::pass) > 0)
            return false;
    }
    return isKernel;
}

} // namespace

void Debugger::drawProblemsHeader(Shell& shell) {
    const Theme& theme = shell.theme;
    const Diagnostics diagnostics = session_.diagnostics();
    const std::size_t findings = sanitizer.shown() && !sanitizer.snapshot().stale()
                                     ? sanitizer.result().report.findings.size()
                                     : static_cast<std::size_t>(std::ranges::count(
                                           background.findings(), Severity::Error, &Diagnostic::severity));
    const std::size_t count = diagnostics.size() + findings;
    shell.headerTitle("Problems");
    if (count > 0 || !sanitizer.shown()) {
        ImGui::SameLine();
        label(count == 0 ? theme.colours.dimText
                         : colourOf(theme, findings > 0 ? Severity::Error : diagnostics[0].severity),
              count == 0 ? "none" : std::to_string(count));
    }
    const float button = ImGui::GetFrameHeight();
    alignRight(button * (1 + sanitizer.shown()) + textWidth(theme.body, "Sanitize") + theme.px(8));
    ImGui::BeginDisabled(session_.loads() == 0 || session_.problems.loadFailed());
    if (flatButton(theme, Icon::Search, "Sanitize",
                   "Look for races, accesses out of bounds and more, in a simulator (Shift+F7)"))
        sanitize(shell);
    ImGui::EndDisabled();
    ImGui::SameLine(0, 0);
    if (sanitizer.shown() && flatButton(theme, Icon::Close, "##dismiss", "Dismiss the findings"))
        sanitizer.dismiss();
}

void Debugger::drawFinding(Shell& shell, std::size_t index) {
    Theme& theme = shell.theme;
    const SimResult& result = sanitizer.result();
    const sim::Finding& finding = result.report.findings[index];
    const bool stale = sanitizer.snapshot().stale();
    const ImU32 colour = stale ? theme.colours.dimText : theme.colours.error;
    theme.needGlyphs(finding.message + finding.pass);
    ImGui::Spacing();
    const ImVec2 top = ImGui::GetCursorScreenPos();
    ImGui::Indent(theme.px(10));
    label(colour, findingTitle(finding.kind));
    linkTo(shell, finding.where());
    ImGui::SameLine();
    wrapped(theme.colours.dimText,
            fmt::format("in pass '{}', {}", finding.pass,
                        finding.count == 1 ? "once" : formatCount(finding.count) + " times"));
    const std::string title = toLower(findingTitle(finding.kind)) + ": ";
    wrapped(stale ? theme.colours.dimText : theme.colours.text,
            finding.message.substr(finding.message.starts_with(title) ? title.size() : 0));
    linkTo(shell, finding.where());
    const bool inspectable = !stale && index < result.foundIn.size() && !result.foundIn[index].pass.empty();
    for (const sim::Act& act : finding.acts) {
        ImGui::PushID(&act);
        ImGui::AlignTextToFramePadding();
        label(colour, placeName(act.where));
        linkTo(shell, act.where);
        ImGui::SameLine();
        const float button = inspectable ? textWidth(theme.small, "Inspect") + theme.px(16) : 0;
        const std::string deed =
            fmt::format("{} {} {}", toString(act.by), act.verb,
                        finding.element.empty()
                            ? (act.verb == "reaches" || act.verb == "misses" ? "this barrier" : "here")
                            : finding.element);
        label(theme.colours.dimText,
              elide(theme.small, deed, ImGui::GetContentRegionAvail().x - button - theme.px(8)));
        tooltip(theme, deed);
        if (inspectable) {
            alignRight(button);
            if (ImGui::Button("Inspect", {button, 0})) {
                shell.marked.reset();
                DispatchId dispatch = result.foundIn[index];
                dispatch.node = act.node;
                inspector.inspect(sanitizer.snapshot(), dispatch, act, finding.element);
            }
        }
        ImGui::PopID();
    }
    ImGui::Unindent(theme.px(10));
    fill({top, {top.x + theme.px(3), ImGui::GetItemRectMax().y}}, colour, theme.px(2));
}

void Debugger::drawSanitizer(Shell& shell) {
    Theme& theme = shell.theme;
    const Palette& colours = theme.colours;
    if (sanitizer.running() && drawSimProgress(theme, sanitizer.step(), sanitizer.progress()))
        return sanitizer.cancel();
    const sim::SanitizerReport& report = sanitizer.result().report;
    const bool stale = sanitizer.snapshot().stale();
    if (stale)
        wrapped(colours.warning, "Out of date: the lesson has changed since. Sanitize again with Shift+F7.");
    if (!sanitizer.running()) {
        const std::string frame =
            session_.lesson().continuous ? fmt::format(", frame {}", sanitizer.snapshot().frame()) : "";
        wrapped(stale                     ? colours.dimText
                : sanitizer.clean()       ? colours.good
                : report.findings.empty() ? colours.warning
                                          : colours.text,
                fmt::format("Sanitizer{}{}: {}.", frame, sanitizer.result().cancelled ? ", cancelled" : "",
                            summary(report)));
    }
    for (std::size_t index = 0; index < report.findings.size(); ++index)
        drawFinding(shell, index);
    if (sanitizer.running())
        return;
    if (const Document* open = session_.documents.current();
        open && !stale && didNotRun(open->path(), session_.lesson(), report))
        wrapped(colours.warning,
                fileNameOf(open->path()) + " did not run with these parameters, so it was not checked.");
    ImGui::Spacing();
    for (const Diagnostic& failure : sanitizer.failures())
        if (!contains(session_.diagnostics(), failure))
            drawProblem(shell, failure);
    for (const sim::Finding& race : report.intendedRaces)
        drawProblem(shell, toDiagnostics(race).front());
    // What was left out comes first.
    for (const bool complete : {false, true})
        for (const sim::Coverage& pass : report.coverage) {
            if (complete != (pass.state == sim::Coverage::State::Complete))
                continue;
            theme.needGlyphs(pass.pass + pass.reason);
            wrapped(complete || stale ? colours.dimText : colours.warning,
                    fmt::format("{}: {}", pass.pass, toString(pass)));
            linkTo(shell, pass.where);
        }
}

void Debugger::drawProblems(Shell& shell, Box box) {
    Theme& theme = shell.theme;
    shell.header(box, PaneId::Problems, [&] { drawProblemsHeader(shell); });
    const Pane pane("problems", box, {theme.px(10), theme.px(6)}, Pane::scrolling);
    const FontScope font(theme.small);
    if (inspector.busy() && !inspector.shown() &&
        drawSimProgress(theme, inspector.step(), inspector.progress()))
        inspector.cancel();
    // They go first, since they may be the cause of a crash.
    for (const Diagnostic& finding : unaskedFindings())
        drawProblem(shell, finding);
    for (const Diagnostic& problem : session_.diagnostics()) {
        drawProblem(shell, problem);
        if (const std::string folder = session_.problems.folderToAllow(problem);
            !folder.empty() && ImGui::Button(("Allow this folder##" + folder).c_str()))
            shell.attempt([&] { session_.files.allow(folder); });
    }
    PipelinePanel::drawOffers(shell, session_);
    if (session_.problems.symptom() == Symptom::LoopStopped && !session_.letsRun()) {
        if (ImGui::Button("Let it run"))
            session_.letRun(true);
        ImGui::SameLine();
        wrapped(theme.colours.dimText, "if it is only slow. A screen on the same GPU may freeze meanwhile.");
    }
    if (sanitizer.shown()) {
        ImGui::PushID("sanitizer");
        drawSanitizer(shell);
        ImGui::PopID();
    }
    if (session_.printed().empty())
        return;
    const auto& pixel = session_.pixel;
    label(theme.colours.dimText,
          pixel ? fmt::format("Printed by the kernels, with pixel {}, {} picked:", (*pixel)[0], (*pixel)[1])
                : "Printed by the kernels:");
    if (std::exchange(revealPrinted_, false))
        ImGui::SetScrollHereY(0);
    theme.needGlyphs(session_.printed());
    const FontScope mono(theme.smallMono);
    label(theme.colours.text, session_.printed());
}

} // namespace gpulab
