#include "sim/cost/card.h"

#include "base/files.h"
#include "base/paths.h"

#include <fmt/format.h>

#include <cmath>

namespace gpulab::sim {
namespace {

constexpr int cardFormat = 1;
constexpr const char* cardFolder = "assets/cards";
constexpr CardFigure figures[] = {{"launch", &Card::launch},
                                  {"indirect_launch", &Card::indirectLaunch},
                                  {"group_start", &Card::groupStart},
                                  {"units", &Card::units, 1},
                                  {"issue", &Card::issue},
                                  {"integer", &Card::integer},
                                  {"multiply", &Card::multiply},
                                  {"special", &Card::special},
                                  {"fp64", &Card::fp64},
                                  {"shuffle", &Card::shuffle},
                                  {"arithmetic_latency", &Card::arithmeticLatency},
                                  {"special_latency", &Card::specialLatency},
                                  {"fp64_latency", &Card::fp64Latency},
                                  {"shuffle_latency", &Card::shuffleLatency},
                                  {"branch_latency", &Card::branchLatency},
                                  {"bank", &Card::bank},
                                  {"shared_atomic", &Card::sharedAtomic},
                                  {"shared_latency", &Card::sharedLatency},
                                  {"barrier", &Card::barrier},
                                  {"barrier_latency", &Card::barrierLatency},
                                  {"fence_latency", &Card::fenceLatency},
                                  {"resident_groups", &Card::residentGroups, 8},
                                  {"shared_bytes", &Card::sharedBytes, 4096},
                                  {"l1_latency", &Card::l1Latency},
                                  {"memory_latency", &Card::memoryLatency},
                                  {"l2_latency", &Card::l2Latency},
                                  {"texture_latency", &Card::textureLatency},
                                  {"texture", &Card::texture},
                                  {"image", &Card::image},
                                  {"memory_read", &Card::memoryRead},
                                  {"memory_write", &Card::memoryWrite},
                                  {"l2_read", &Card::l2Read},
                                  {"l2_write", &Card::l2Write},
                                  {"l2_bytes", &Card::l2Bytes},
                                  {"l2_request", &Card::l2Request},
                                  {"near_page_miss", &Card::nearPageMiss},
                                  {"near_pages_bytes", &Card::nearPagesBytes},
                                  {"l1_bytes", &Card::l1Bytes},
                                  {"far_page_miss", &Card::farPageMiss},
                                  {"far_pages_bytes", &Card::farPagesBytes},
                                  {"resident_threads", &Card::residentThreads, 512},
                                  {"group_latency", &Card::groupLatency},
                                  {"overlap", &Card::overlap},
                                  {"atomic", &Card::atomic},
                                  {"atomic_same", &Card::atomicSame},
                                  {"clear", &Card::clear},
                                  {"copy", &Card::copy},
                                  {"image_clear", &Card::imageClear},
                                  {"image_copy", &Card::imageCopy}};

std::string stemOf(const std::string& path) {
    const std::string name = fileNameOf(path);
    return name.substr(0, name.size() - extensionOf(name).size());
}

double positiveNumber(const Json& json) {
    if (!(json.asNumber() >= 1e-9 && json.asNumber() <= 1e12))
        json.failExpected("a number from 1e-9 to 1e12");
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
        card.usualError = positiveNumber(*error);
    const Json& given = json.require("figures");
    given.allowKeys(namesOf(figures));
    for (const CardFigure& figure : figures)
        card.*figure.member = positiveNumber(given.require(figure.name));
    if (card.overlap < 1 || card.overlap > 16)
        given.require("overlap").failExpected("a number from 1 to 16");
    if (const Json* measured = json.find("measured_ms"))
        for (const Json& each : measured->members())
            card.measuredMs[each.name] = positiveNumber(each);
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
