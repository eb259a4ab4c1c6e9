#include "sim/cost/profile.h"

#include "base/files.h"

#include <fmt/format.h>

#include <cmath>

namespace gpulab::sim {
namespace {

double ratio(double part, double whole, double ofNothing = 1) {
    return whole > 0 ? part / whole : ofNothing;
}

template <Count count>
double plain(const Counts& counts) {
    return std::round(counts[count]);
}

double busyLanes(const Counts& counts) {
    return ratio(counts[Count::LaneInstructions], 32 * counts[Count::Instructions]);
}

double occupancy(const Counts& counts) {
    return ratio(counts[Count::Occupancy], counts[Count::Warps], 0);
}

constexpr Counter allCounters[] = {
    {"launches", plain<Count::Launches>},
    {"groups", plain<Count::Groups>},
    {"occupancy", occupancy},
    {"instructions", plain<Count::Instructions>},
    {"special_instructions", plain<Count::SpecialInstructions>},
    {"busy_lanes", busyLanes},
    {"flops", plain<Count::Flops>},
    {"integer_operations", plain<Count::IntegerOperations>},
    {"sectors", [](const Counts& c) { return std::round(c[Count::ReadSectors] + c[Count::WrittenSectors]); }},
    {"sector_use",
     [](const Counts& c) {
         return ratio(c[Count::ReadBytes] + c[Count::WrittenBytes],
                      32 * (c[Count::ReadSectors] + c[Count::WrittenSectors]));
     }},
    {"l1_hit_rate", [](const Counts& c) { return ratio(c[Count::L1Hits], c[Count::ReadSectors], 0); }},
    {"l2_hit_rate",
     [](const Counts& c) { return std::max(0.0, 1 - ratio(c[Count::MemoryBytes], c[Count::L2Bytes])); }},
    {"memory_bytes", plain<Count::MemoryBytes>},
    {"shared_rounds", plain<Count::SharedRounds>},
    {"bank_conflicts", plain<Count::BankConflicts>},
    {"atomics", plain<Count::Atomics>},
    {"atomic_turns", plain<Count::AtomicTurns>},
    {"barriers", plain<Count::Barriers>},
};

std::string counted(double count) {
    return formatCount(static_cast<std::uint64_t>(std::round(count)));
}

/// Empty unless the line's accesses waste much of what they move.
std::string wasteOf(const Counts& line) {
    const bool reads = line[Count::ReadSectors] * 32 - line[Count::ReadBytes] >=
                       line[Count::WrittenSectors] * 32 - line[Count::WrittenBytes];
    const double used = reads ? ratio(line[Count::ReadBytes], line[Count::ReadSectors], 32)
                              : ratio(line[Count::WrittenBytes], line[Count::WrittenSectors], 32);
    if (used > 17)
        return "";
    return reads ? fmt::format("Each read uses {:.0f} of the 32 bytes that it fetches", used)
                 : fmt::format("Each write fills {:.0f} of the 32 bytes that it moves", used);
}

std::string ofArithmetic(const Counts& pass, const Counts& line) {
    if (busyLanes(pass) < 0.6)
        return fmt::format("Only {:.0f} of a warp's 32 lanes are busy, on average",
                           std::max(1.0, 32 * busyLanes(pass)));
    if (line[Count::SpecialInstructions] > 0.125 * line[Count::Instructions])
        return "Divisions, roots, conversions and the like keep the slow arithmetic unit busy";
    return fmt::format("Each warp has {} instructions to run",
                       counted(ratio(pass[Count::Instructions], pass[Count::Warps])));
}

std::string ofLatency(const Profile& profile) {
    const Counts& pass = profile.counts;
    const char* what = 2 * pass[Count::WaitMs] > profile.ms[Limit::Latency] ? "its loads"
                       : pass[Count::Barriers] > 0                          ? "barriers and results"
                                                                            : "its own results";
    if (occupancy(pass) < 0.4)
        return fmt::format("Each warp waits for {}, and the card is only {:.{}f}% full of warps", what,
                           100 * occupancy(pass), occupancy(pass) < 0.01 ? 2 : 0);
    return fmt::format("Each warp waits for {}, with too little else to do meanwhile", what);
}

double fourDigits(double value) {
    return value == std::round(value) ? value : parseNumber(fmt::format("{:.4g}", value)).value_or(0);
}

} // namespace

const char* nameOf(Limit limit) {
    constexpr const char* names[] = {"launch",    "group starts",     "arithmetic", "shared memory",
                                     "l1 cache",  "textures",         "barriers",   "l2 cache",
                                     "bandwidth", "scattered access", "atomics",    "latency"};
    return names[static_cast<int>(limit)];
}

std::span<const Counter> counters() {
    return allCounters;
}

void Profile::add(const Profile& more) {
    ms.add(more.ms);
    counts.add(more.counts);
    for (const Line& line : more.lines) {
        auto own = std::ranges::find(lines, line.where, &Line::where);
        if (own == lines.end())
            own = lines.insert(own, {line.where});
        own->ms.add(line.ms);
        own->counts.add(line.counts);
        own->calledMs += line.calledMs;
    }
    if (whyUnknown.empty())
        whyUnknown = more.whyUnknown;
}

const Profile::Line* Profile::worstLine(Limit cause) const {
    const auto worst = std::ranges::max_element(
        lines, {}, [&](const Line& line) { return line.where.line > 0 ? line.ms[cause] : 0; });
    return isKnown() && worst != lines.end() && worst->where.line > 0 && worst->ms[cause] > 0 ? &*worst
                                                                                              : nullptr;
}

std::vector<Profile::Line> Profile::costliestLines() const {
    std::vector<Line> sorted = lines;
    std::erase_if(sorted, [](const Line& line) { return line.where.line == 0 || line.ms.sum() == 0; });
    std::ranges::stable_sort(sorted, std::greater{}, [](const Line& line) { return line.ms.sum(); });
    return sorted;
}

double Profile::operations() const {
    return 10 * counts[Count::Flops] > counts[Count::IntegerOperations] ? counts[Count::Flops]
                                                                        : counts[Count::IntegerOperations];
}

std::string explain(const Profile& profile, Limit cause) {
    const Counts& pass = profile.counts;
    const Counts& line = profile.worstLine(cause) ? profile.worstLine(cause)->counts : pass;
    const auto wasteOr = [&](const std::string& otherwise) {
        return wasteOf(line).empty() ? otherwise : wasteOf(line);
    };
    switch (cause) {
    case Limit::Launch:
        return pass[Count::Launches] > 1 ? fmt::format("Most of its time is the cost of {} launches",
                                                       counted(pass[Count::Launches]))
                                         : "Most of its time is the cost of a launch";
    case Limit::GroupStarts:
        return fmt::format("Its {} groups do so little each that starting them takes longest",
                           counted(pass[Count::Groups]));
    case Limit::Arithmetic: return ofArithmetic(pass, line);
    case Limit::SharedMemory:
        if (const double ways =
                ratio(line[Count::SharedRounds], line[Count::SharedRounds] - line[Count::BankConflicts]);
            ways >= 1.5)
            return fmt::format("Bank conflicts make each shared access take {:.0f} rounds", ways);
        return "Shared memory and shuffles are busy all the time";
    case Limit::L1: return wasteOr("Its loads keep the L1 cache busy all the time");
    case Limit::Textures: return "The texture units are busy all the time";
    case Limit::Barriers:
        return fmt::format("Each warp passes {} barriers, with little between them",
                           counted(ratio(pass[Count::Barriers], pass[Count::Warps])));
    case Limit::L2:
        return wasteOr(fmt::format("It moves {} through the L2 cache", formatBytes(pass[Count::L2Bytes])));
    case Limit::Bandwidth:
        return pass[Count::Groups] == 0
                   ? fmt::format("The driver takes this long over {}", formatBytes(pass[Count::MemoryBytes]))
                   : wasteOr(fmt::format("It moves {} to and from memory",
                                         formatBytes(pass[Count::MemoryBytes])));
    case Limit::Pages: return "Neighbouring threads use places far apart, at random";
    case Limit::Atomics:
        return line[Count::AtomicTurns] * 2000 > line[Count::Atomics]
                   ? fmt::format("{} atomics queue for the same few addresses", counted(line[Count::Atomics]))
                   : fmt::format("It makes {} atomics", counted(line[Count::Atomics]));
    case Limit::Latency: return wasteOr(ofLatency(profile));
    }
    return "";
}

std::string explainWithLine(const Profile& profile) {
    if (!profile.isKnown())
        return "No prediction: " + profile.whyUnknown;
    const Profile::Line* line = profile.worstLine(profile.limit());
    return explain(profile, profile.limit()) +
           (line ? fmt::format(": {}, line {}", fileNameOf(line->where.file), line->where.line) : "");
}

void addJson(const Profile& profile, Json& json) {
    if (!profile.isKnown()) {
        json.set("predicted_ms", Json()).set("limit", Json()).set("why_unknown", profile.whyUnknown);
        return;
    }
    Json causes = Json::object(), values = Json::object(), lines = Json::array();
    for (std::size_t limit = 0; limit < profile.ms.values.size(); ++limit)
        if (profile.ms.values[limit] > 0.001 * profile.ms.sum())
            causes.set(nameOf(static_cast<Limit>(limit)), fourDigits(profile.ms.values[limit]));
    for (const Counter& counter : allCounters)
        values.set(counter.name, fourDigits(counter.of(profile.counts)));
    for (const Profile::Line& line : profile.costliestLines())
        lines.add(Json::object()
                      .set("file", line.where.file)
                      .set("line", line.where.line)
                      .set("predicted_ms", fourDigits(line.ms.sum()))
                      .set("share", fourDigits(line.ms.sum() / profile.ms.sum()))
                      .set("limit", nameOf(line.ms.largest())));
    json.set("predicted_ms", fourDigits(profile.ms.sum()))
        .set("limit", nameOf(profile.limit()))
        .set("explanation", explainWithLine(profile));
    json.set("ms_by_limit", causes).set("counters", values).set("lines", lines);
}

} // namespace gpulab::sim
