#include "export/animation.h"

#include "base/files.h"
#include "export/animation_file.h"

#include <cmath>

namespace gpulab {
namespace {

constexpr double mostPixels = 8192.0 * 8192;

[[noreturn]] void refuse(const Motion& wanted, const LessonInfo& lesson,
                         const std::vector<Motion>& possible) {
    if (wanted.kind == Motion::Kind::Pass && !findNamed(lesson.passes, wanted.pass))
        failInput({}, fmt::format("the lesson has no pass '{}'{}", wanted.pass,
                                  suggestion(wanted.pass, namesOf(lesson.passes))));
    const std::string cause =
        wanted.kind == Motion::Kind::Time
            ? "the lesson is still: it uses no time, frame or persistent resource, so all frames are alike"
        : wanted.kind == Motion::Kind::Pass
            ? fmt::format("the pass '{}' does not run more than once in a frame", wanted.pass)
            : "the lesson runs no work graph of several levels";
    Names offers;
    for (const Motion& motion : possible)
        if (motion.kind != Motion::Kind::Time)
            offers.push_back(motion.kind == Motion::Kind::Pass
                                 ? fmt::format("--over-pass '{}' ({} runs)", motion.pass, motion.steps)
                                 : fmt::format("--over-levels ({} levels)", motion.steps));
    failInput({lesson.file}, cause + (offers.empty() ? "" : ". Try " + join(offers, " or ")));
}

Motion checkedMotion(const AnimationRequest& request, ExportSession& session) {
    const Motion& wanted = request.motion;
    if (wanted.kind == Motion::Kind::Time && (session.lesson()->continuous || request.frames == 1))
        return {};
    const std::vector<Motion> possible =
        motionsOf(*session.lesson(), session.timings().passes, session.graphs());
    for (const Motion& motion : possible)
        if (motion.kind == wanted.kind && motion.pass == wanted.pass)
            return motion;
    refuse(wanted, *session.lesson(), possible);
}

std::array<int, 2> scaledSize(int width, int height, double scale) {
    const double across = std::max(1.0, std::round(width * scale));
    const double down = std::max(1.0, std::round(height * scale));
    if (across * down > mostPixels || std::max(across, down) > limits::imageSide)
        failInput({}, fmt::format("the frames would be {}x{}; the limit is {} pixels, and {} on a side. "
                                  "Choose a smaller scale",
                                  across, down, formatCount(mostPixels), formatCount(limits::imageSide)));
    return {static_cast<int>(across), static_cast<int>(down)};
}

} // namespace

std::vector<Motion> motionsOf(const LessonInfo& lesson, const std::vector<PassTiming>& passes,
                              const std::vector<GraphReport>& graphs) {
    std::vector<Motion> motions;
    if (lesson.continuous)
        motions.emplace_back();
    int levels = 0;
    for (const GraphReport& graph : graphs)
        levels = std::max(levels, graph.levels);
    if (levels > 1)
        motions.push_back({Motion::Kind::Levels, "", levels});
    for (const PassTiming& pass : passes)
        if (pass.runs > 1 && !pass.isNode)
            motions.push_back({Motion::Kind::Pass, pass.name, static_cast<int>(pass.runs)});
    return motions;
}

Diagnostics exportAnimation(const AnimationRequest& request, const ExportProgress& progress) {
    const double rate = request.rate != 0 ? request.rate : request.motion.defaultRate();
    checkAnimationFile(request.file, rate);
    if (request.frames < 0 || request.frames > mostAnimationFrames)
        failInput({}, fmt::format("an animation has from 1 to {} frames", formatCount(mostAnimationFrames)));
    if (!(request.scale >= 0.01 && request.scale <= 256))
        failInput({}, fmt::format("the scale must be from 0.01 to 256, not {}", request.scale));

    int frame = 0;
    int frames = 0;
    ExportSession session(request.source, [&] {
        progress(frames > 0 ? fmt::format("frame {} of {}", frame + 1, frames) : "loading",
                 frames > 0 ? static_cast<double>(frame) / frames : 0);
    });
    FrameInput input{.time = request.source.time, .timeDelta = 1 / rate, .graph = request.source.graph};
    session.run(input);
    ExportView view = request.chooseView(*session.lesson());
    chooseDefaults(view, *session.lesson());
    const Motion motion = checkedMotion(request, session);
    frames = std::min({request.frames > 0 ? request.frames : motion.defaultFrames(),
                       motion.steps > 0 ? motion.steps : mostAnimationFrames, mostAnimationFrames});

    AnimationFile file(request.file, frames, rate);
    std::array<int, 2> size{};
    for (; frame < frames; ++frame) {
        if (motion.kind == Motion::Kind::Time) {
            input.frame = frame;
            input.time = request.source.time + frame / rate;
        } else if (motion.kind == Motion::Kind::Levels) {
            input.graph.levels = frame + 1;
        } else {
            view.settings.probe = {view.settings.probe.resource, motion.pass, frame};
        }
        session.run(input, {pictureRequest(view, std::max(1, static_cast<int>(1 / request.scale + 1e-6)))});
        const ViewUpdate& content = session.view(0);
        view.noteCapture(session.capture(view.settings.probe));
        Data picture = pictureOf(view, content);
        if (frame == 0)
            size = view.isDrawing()
                       ? scaledSize(picture.shape.width, picture.shape.height, request.scale)
                       : scaledSize(content.summary->width, content.summary->height, request.scale);
        file.add(resized(std::move(picture), size[0], size[1]));
    }
    progress("finishing", 1);
    file.commit();

    Diagnostics notes = session.warnings();
    std::string written = request.file;
    if (extensionOf(request.file) == ".png") {
        written = fmt::format("{} to {}", numberedPath(request.file, 0, frames),
                              fileNameOf(numberedPath(request.file, frames - 1, frames)));
        if (const std::string next = numberedPath(request.file, frames, frames); isFile(next))
            notes.push_back({Severity::Warning, {next}, "this frame is left over from a longer animation"});
    }
    notes.push_back({Severity::Note,
                     {},
                     fmt::format("Saved {}: {} frame{} of {}x{}", written, frames, frames == 1 ? "" : "s",
                                 size[0], size[1])});
    return notes;
}

} // namespace gpulab
