#include "base/files.h"
#include "cli/commands.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

/// `nvidia-h200.json`
std::string fileNameFor(const sim::Card& card) {
    std::string name = toLower(card.device);
    std::ranges::replace_if(
        name, [](char c) { return !isIdentifierChar(c); }, '-');
    return name + ".json";
}

} // namespace

Fault calibrateCommand(const Options& options) {
    Job job{Job::Kind::Calibrate};
    if (!options.measuredCard.empty())
        job.card = sim::loadCard(options.measuredCard);
    if (job.card && job.card->measuredMs.empty())
        failInput({options.measuredCard}, "the card has no \"measured_ms\" to fit to");
    const JobResult result = Worker(options.device).run(job);
    printDiagnostics(result.diagnostics);
    if (!result.card)
        return result.fault;
    const sim::Card& card = *result.card;
    const std::string file = options.output.empty() ? fileNameFor(card) : options.output;
    writeFile(file, toJson(card).dump() + "\n");
    fmt::print("{}: {} multiprocessors, {}, {}\nWrote {}. Use it with: gpulab profile PATH --gpu {}\n",
               card.device, card.units, formatRate(card.peakBytes()),
               formatOperationRate(card.peakOperations()), file, file);
    return Fault::None;
}

} // namespace gpulab
