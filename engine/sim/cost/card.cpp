#include "sim/cost/card.h"

#include "base/files.h"
#include "base/paths.h"

#include <fmt/format.h>

#include <cmath>

namespace gpulab::sim {
namespace {

constexpr int cardFormat = 1;
constexpr const char* cardFolder = "assets/cards";
constexpr CardFigure figures[] = {
    {"launch", &Card::launch, 500, 200000},
    {"indirect_launch", &Card::indirectLaunch, 500, 200000},
    {"group_start", &Card::groupStart, 0.05, 200},
    {"units", &Card::units, 1, 512, 1},
    {"issue", &Card::issue, 0.03, 30},
    {"integer", &Card::integer, 0.03, 30},
    {"multiply", &Card::multiply, 0.03, 100},
    {"special", &Card::special, 0.1, 100},
    {"fp64", &Card::fp64, 0.05, 1000},
    {"shuffle", &Card::shuffle, 0.1, 100},
    {"arithmetic_latency", &Card::arithmeticLatency, 0.5, 50},
    {"special_latency", &Card::specialLatency, 1, 200},
    {"fp64_latency", &Card::fp64Latency, 1, 1000},
    {"shuffle_latency", &Card::shuffleLatency, 1, 200},
    {"branch_latency", &Card::branchLatency, 1, 200},
    {"bank", &Card::bank, 0.1, 50},
    {"shared_atomic", &Card::sharedAtomic, 0.1, 200},
    {"shared_latency", &Card::sharedLatency, 3, 200},
    {"barrier", &Card::barrier, 0.05, 100},
    {"unit_overlap", &Card::unitOverlap, 1, 16},
    {"barrier_latency", &Card::barrierLatency, 1, 500},
    {"fence_latency", &Card::fenceLatency, 1, 5000},
    {"shared_bytes", &Card::sharedBytes, 1 << 14, 1 << 18, 4096},
    {"l1_latency", &Card::l1Latency, 5, 500},
    {"l2_latency", &Card::l2Latency, 30, 1000},
    {"memory_latency", &Card::memoryLatency, 100, 2000},
    {"resident_groups", &Card::residentGroups, 8, 64, 8},
    {"resident_threads", &Card::residentThreads, 512, 3072, 512},
    {"texture_latency", &Card::textureLatency, 5, 1000},
    {"texture", &Card::texture, 0.5, 100},
    {"image", &Card::image, 0.5, 100},
    {"memory_read", &Card::memoryRead, 5e-05, 0.5},
    {"memory_write", &Card::memoryWrite, 5e-05, 0.5},
    {"memory_copy", &Card::memoryCopy, 5e-05, 0.5},
    {"l2_read", &Card::l2Read, 0.0005, 1},
    {"l2_write", &Card::l2Write, 0.0005, 2},
    {"l2_part_write", &Card::l2PartWrite, 0.0005, 5},
    {"l2_bytes", &Card::l2Bytes, 1 << 18, 1 << 28},
    {"l2_request", &Card::l2Request, 0.0005, 5},
    {"l1_bytes", &Card::l1Bytes, 1 << 13, 1 << 18},
    {"near_page_miss", &Card::nearPageMiss, 0.0005, 5},
    {"near_pages_bytes", &Card::nearPagesBytes, 1 << 16, 1 << 24},
    {"far_page_miss", &Card::farPageMiss, 0.0005, 5},
    {"far_pages_bytes", &Card::farPagesBytes, 1 << 24, 1 << 29},
    {"overlap", &Card::overlap, 1, 8},
    {"own_array", &Card::ownArray, 5e-05, 0.5},
    {"atomic", &Card::atomic, 0.0005, 5},
    {"atomic_same", &Card::atomicSame, 0.1, 100},
    {"atomic_lines", &Card::atomicLines, 1, 8},
    {"clear", &Card::clear, 5e-05, 2},
    {"copy", &Card::copy, 5e-05, 2},
    {"image_clear", &Card::imageClear, 5e-05, 2},
    {"image_copy", &Card::imageCopy, 5e-05, 2},
};

std::string stemOf(const std::string& path) {
    const std::string name = fileNameOf(path);
    return name.substr(0, name.size() - extensionOf(name).size());
}

double numberBetween(const Json& json, double low, double high) {
    if (!(json.asNumber() >= low && json.asNumber() <= high))
        json.failExpected(fmt::format("a number from {} to {}", low, high));
    return json.number;
}

double significant(double value) {
    return value >= 1000 ? std::round(value) : parseNumber(fmt::format("{:.4g}", value)).value_or(0);
}

} // namespace

std::span<const CardFigure> cardFigures() {
    return figures;
}

Names shippedCards() {
    Names names;
    for (const std::string& file : listFolder(shippedPath(cardFolder)))
        names.push_back(stemOf(file));
    return names;
}

Card loadCard(const std::string& nameOrPath) {
    const bool shipped = contains(shippedCards(), toLower(nameOrPath));
    if (!shipped && !isFile(nameOrPath))
        failInput({},
                  fmt::format("'{}' is no file and no shipped card; those are {}. 'gpulab calibrate' makes a "
                              "card's file",
                              nameOrPath, join(shippedCards(), ", ")));
    const std::string file =
        shipped ? shippedPath(fmt::format("{}/{}.json", cardFolder, toLower(nameOrPath))) : nameOrPath;
    const Json json = Json::parse(readText(file).text, file);
    if (const Json& format = json.require("format"); format.asNumber() != cardFormat)
        format.fail(fmt::format("the card has format {}, and this gpulab reads {}", format.text, cardFormat));
    json.allowKeys({"format", "device", "usual_error", "figures", "measured_ms"});
    Card card{stemOf(file), json.require("device").string()};
    if (const Json* error = json.find("usual_error"))
        card.usualError = numberBetween(*error, 0, 10);
    const Json& given = json.require("figures");
    given.allowKeys(namesOf(figures));
    for (const CardFigure& figure : figures)
        card.*figure.member = numberBetween(given.require(figure.name), figure.low, figure.high);
    if (const Json* measured = json.find("measured_ms"))
        for (const Json& each : measured->members())
            card.measuredMs[each.name] = numberBetween(each, 1e-6, 1e6);
    return card;
}

Json toJson(const Card& card) {
    Json json = Json::object(), values = Json::object(), measured = Json::object();
    for (const CardFigure& figure : figures)
        values.set(figure.name, significant(card.*figure.member));
    for (const auto& [name, ms] : card.measuredMs)
        measured.set(name, significant(ms));
    json.set("format", cardFormat).set("device", card.device);
    if (card.usualError > 0)
        json.set("usual_error", card.usualError);
    return json.set("figures", values).set("measured_ms", measured);
}

std::string labelOf(const Card& card) {
    return fmt::format("predicted for {}, {}", card.device,
                       card.usualError > 0 ? fmt::format("usual error {:.0f}%", 100 * card.usualError)
                                           : "error not measured");
}

} // namespace gpulab::sim
