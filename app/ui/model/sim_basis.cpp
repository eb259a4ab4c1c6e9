#include "ui/model/sim_basis.h"

namespace gpulab {
namespace {

std::uint64_t changesIn(const Playground& playground) {
    std::uint64_t changes = playground.loads();
    for (const auto& document : playground.documents.all())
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

SimBasis::SimBasis(Playground& playground)
    : load_(playground.request), start_(playground.frameStart()), files_(playground.lesson().files) {
    load_.unsaved = playground.documents.overrides();
    files_.push_back(load_.path);
    fingerprint_ = fingerprintOf(files_, playground.documents);
    changes_ = changesIn(playground);
}

bool SimBasis::update(const Playground& playground) {
    if (const std::uint64_t changes = changesIn(playground); std::exchange(changes_, changes) != changes)
        edited_ = fingerprintOf(files_, playground.documents) != fingerprint_;
    const bool stale = edited_ || !sameSettings(load_, playground.request);
    return std::exchange(stale_, stale) != stale;
}

Job SimBasis::jobFor(SimRequest request) const {
    request.input = start_->input;
    request.start = start_->state;
    return {.load = load_, .simulation = std::move(request)};
}

} // namespace gpulab
