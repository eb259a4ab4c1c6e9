#include "model/sim_snapshot.h"

namespace gpulab {
namespace {

std::uint64_t changesIn(const LessonSession& session) {
    std::uint64_t changes = session.loads();
    for (const auto& document : session.documents.all())
        changes += document->changes();
    return changes;
}

std::uint64_t fingerprintOf(const Names& files, const Documents& documents) {
    std::string hashes;
    for (const std::string& file : files) {
        try {
            const Document* open = documents.find(file);
            hashes += std::to_string(stableHash(open ? open->text() : readText(file).text));
        } catch (const Error&) {
            hashes += '?';
        }
    }
    return stableHash(hashes);
}

bool sameSettings(const LoadRequest& a, const LoadRequest& b) {
    const auto settings = [](const LoadRequest& load) {
        return std::tie(load.solution, load.params, load.inputs, load.render, load.profile);
    };
    return settings(a) == settings(b);
}

} // namespace

SimSnapshot::SimSnapshot(LessonSession& session)
    : load_(session.request), start_(session.frameStart()), files_(session.lesson().files) {
    load_.unsaved = session.documents.overrides();
    files_.push_back(load_.path);
    fingerprint_ = fingerprintOf(files_, session.documents);
    changes_ = changesIn(session);
}

bool SimSnapshot::update(const LessonSession& session) {
    if (const std::uint64_t changes = changesIn(session); std::exchange(changes_, changes) != changes)
        edited_ = fingerprintOf(files_, session.documents) != fingerprint_;
    const bool stale = edited_ || !sameSettings(load_, session.request);
    return std::exchange(stale_, stale) != stale;
}

Job SimSnapshot::jobFor(SimRequest request) const {
    request.input = start_->input;
    request.start = start_->state;
    return {.load = load_, .simulation = std::move(request)};
}

} // namespace gpulab
