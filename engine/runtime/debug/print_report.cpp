#include "runtime/debug/print_report.h"

#include "base/files.h"
#include "compiler/instrument/print_calls.h"

#include <cstring>
#include <map>

namespace gpulab {
namespace {

struct LoggedCall {
    const PrintLog* log = nullptr;
    PrintRecord record;
    std::string_view values;

    auto order() const {
        return std::array{record.dispatch, record.group[2], record.group[1], record.group[0], record.thread};
    }
};
using LoggedCalls = std::vector<LoggedCall>;

/// A kernel that writes out of bounds may have spoilt a record, which is then left out.
LoggedCalls callsIn(const PrintLog& log, std::string_view bytes, std::size_t dispatches) {
    const PrintSites& sites = *log.sites;
    LoggedCalls calls;
    for (std::size_t at = 0; at < bytes.size(); at += sites.recordBytes()) {
        PrintRecord record;
        std::memcpy(&record, &bytes[at], sizeof record);
        record.place = std::min(record.place, static_cast<std::uint32_t>(sites.places.size() - 1));
        if (record.dispatch < dispatches && record.place < sites.conditions.size() &&
            record.values <= sites.mostValues)
            calls.push_back(
                {&log, record, bytes.substr(at + sizeof record, record.values * sizeof(PrintRecordValue))});
    }
    return calls;
}

std::vector<PrintValue> loggedValues(const LoggedCall& call) {
    std::vector<PrintValue> values;
    for (std::size_t at = 0; at < call.values.size(); at += sizeof(PrintRecordValue)) {
        PrintRecordValue stored;
        std::memcpy(&stored, &call.values[at], sizeof stored);
        PrintValue value{static_cast<PrintType::Base>(stored.type / 4),
                         static_cast<int>(stored.type % 4) + 1};
        for (int i = 0; i < value.components; ++i)
            value.bits[i] =
                std::uint64_t{has64Bits(value.base) ? stored.halves[i][1] : 0} << 32 | stored.halves[i][0];
        values.push_back(value);
    }
    return values;
}

std::string loggedMessage(const LoggedCall& call) {
    const Names& strings = call.log->sites->strings;
    const std::uint32_t format = call.record.format - firstPrintString;
    std::string text = format < strings.size() ? formatPrint(strings[format], loggedValues(call)) : "";
    if (text.ends_with('\n'))
        text.pop_back();
    return text;
}

std::string loggedThread(const LoggedCall& call) {
    using Threads = PrintSites::Threads;
    const Threads threads = call.log->sites->threads;
    const auto& [group, thread] = std::tie(call.record.group, call.record.thread);
    if (threads == Threads::Pixels)
        return fmt::format("pixel ({}, {})", group[0], group[1]);
    Names parts;
    if (!call.log->node.empty())
        parts.push_back("node " + call.log->node);
    if (threads == Threads::Grid)
        parts.push_back(fmt::format("group ({}, {}, {})", group[0], group[1], group[2]));
    if (threads != Threads::Single)
        parts.push_back(
            fmt::format("thread ({}, {}, {})", thread & 0x7ff, thread >> 11 & 0x7ff, thread >> 22));
    return join(parts, ", ");
}

auto contentOfCall(const LoggedCall& call) {
    std::vector<std::uint64_t> content{call.record.place};
    for (const PrintValue& value : loggedValues(call))
        content.insert(content.end(), value.bits.begin(), value.bits.end());
    return content;
}

/// Threads with the same IDs, such as a node's for different records, go by what they printed.
bool printsEarlier(const LoggedCalls& a, const LoggedCalls& b) {
    if (a[0].order() != b[0].order())
        return a[0].order() < b[0].order();
    return std::ranges::lexicographical_compare(a, b, {}, &contentOfCall, &contentOfCall);
}

} // namespace

std::string printedText(const std::vector<PrintLog>& logs, const Names& dispatches) {
    std::vector<LoggedCalls> threads;
    std::uint64_t total = 0;
    for (const PrintLog& log : logs) {
        total += log.printCount;
        // A thread takes its records one after another, so they are in order already.
        std::map<std::uint32_t, LoggedCalls> byTicket;
        for (const LoggedCall& call : callsIn(log, log.prints, dispatches.size()))
            byTicket[call.record.ticket].push_back(call);
        for (auto& [ticket, calls] : byTicket)
            threads.push_back(std::move(calls));
    }
    std::ranges::sort(threads, printsEarlier);

    std::string text;
    std::string_view heading;
    std::size_t shown = 0;
    for (const LoggedCalls& calls : threads)
        for (std::size_t i = 0; i < calls.size() && shown < printsShownPerFrame; ++i, ++shown) {
            const LoggedCall& call = calls[i];
            if (const std::string& next = dispatches[call.record.dispatch]; next != heading)
                text += fmt::format("-- {}\n", heading = next);
            const Location& where = call.log->sites->places[call.record.place];
            const std::string start =
                fmt::format("{}:{}: {}: ", fileNameOf(where.file), where.line, loggedThread(call));
            text += start + replaceAll(loggedMessage(call), "\n", "\n" + start) + "\n";
        }
    if (shown < total)
        text += fmt::format(
            "-- {} of {} prints were dropped; put printf under an 'if' that picks a few threads\n",
            formatCount(total - shown), formatCount(total));
    return text;
}

Diagnostics failedAsserts(const std::vector<PrintLog>& logs, const Names& dispatches) {
    std::multimap<std::uint32_t, Diagnostic> byDispatch;
    for (const PrintLog& log : logs) {
        LoggedCalls calls = callsIn(log, log.failures, dispatches.size());
        std::ranges::stable_sort(calls, {}, &LoggedCall::order);
        for (std::size_t place = 0; place < log.tallies.size(); ++place) {
            const std::uint64_t count =
                std::uint64_t{log.tallies[place].carry} << 32 | log.tallies[place].failures;
            if (count == 0)
                continue;
            const auto first =
                std::ranges::find(calls, place, [](const LoggedCall& call) { return call.record.place; });
            const std::string times = count == 1 ? "once" : formatCount(count) + " times";
            Diagnostic error{Severity::Error, log.sites->places[place], "assert failed " + times};
            if (first != calls.end()) {
                const std::string& condition = log.sites->conditions[first->record.place];
                const std::string message = replaceAll(loggedMessage(*first), "\n", " ");
                error.message = fmt::format(
                    "assert{} failed {}{} at {} in {}{}", condition.empty() ? "" : "(" + condition + ")",
                    times, count == 1 ? "," : ", first", loggedThread(*first),
                    dispatches[first->record.dispatch], message.empty() ? "" : ": " + message);
            }
            byDispatch.emplace(first != calls.end() ? first->record.dispatch : UINT32_MAX, std::move(error));
        }
    }
    Diagnostics errors;
    for (auto& [dispatch, error] : byDispatch)
        errors.push_back(std::move(error));
    return errors;
}

} // namespace gpulab
