#include "model/pin.h"

#include "base/files.h"
#include "lesson/catalog.h"
#include "model/lesson_session.h"

namespace gpulab {

void pinVersion(LessonSession& session, std::size_t view) {
    session.documents.update();
    Pin pin{.viewsBefore = session.views, .isSolution = session.request.solution};
    for (const std::string& file : session.lesson().files)
        if (const Document* document = session.documents.find(file); isCodeFile(file))
            pin.files[file] = document ? document->text() : readText(file).text;
    // An input would show no difference.
    ViewSettings shown = session.views.at(view);
    for (const ViewSettings& other : session.views)
        if (const ResourceInfo* resource = session.resource(shown.probe.resource);
            resource && resource->lastWriter.empty())
            shown = other;
    shown.probe = {shown.probe.resource};
    shown.compare = ViewSettings::Compare::None;
    session.views.assign(3, shown);
    session.views[1].probe.after = pinnedMoment;
    session.views[2].compare = ViewSettings::Compare::Difference;
    session.views[2].other = 1;
    session.pin = std::move(pin);
    // Both start from one state.
    if (session.lesson().persists)
        session.playback.reset();
}

void unpin(LessonSession& session) {
    Pin pin = std::exchange(session.pin, {});
    if (std::ranges::any_of(session.views,
                            [](const ViewSettings& view) { return view.probe.after == pinnedMoment; }))
        session.views = std::move(pin.viewsBefore);
}

} // namespace gpulab
