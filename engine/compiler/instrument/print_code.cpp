#include "compiler/instrument/print_code.h"

#include "base/files.h"
#include "base/paths.h"
#include "compiler/instrument/print_calls.h"

#include <set>

namespace gpulab {
namespace {

/// The overload of `gpulab_value` that turns a value of this type into bits.
std::string valueFunction(const PrintType& type) {
    using Base = PrintType::Base;
    constexpr std::array toBits{"uint({})",
                                "uint({})",
                                "uint({})",
                                "unpackInt2x32({})",
                                "unpackUint2x32({})",
                                "floatBitsToUint({})",
                                "unpackDouble2x32({})"};
    const bool wide = has64Bits(type.base);
    Names low(4, "0u");
    Names high(4, "0u");
    for (int i = 0; i < type.components; ++i) {
        const std::string bits =
            replaceAll(toBits.at(static_cast<std::size_t>(type.base)), "{}",
                       type.components == 1 ? "gpulab_v" : fmt::format("gpulab_v.{}", "xyzw"[i]));
        low[i] = wide ? bits + ".x" : bits;
        high[i] = wide ? bits + ".y" : "0u";
    }
    return fmt::format("gpulab_Value gpulab_value({}{} gpulab_v) {{ return gpulab_Value({}u, {}, uvec4({}), "
                       "uvec4({})); }}\n",
                       wide || type.base == Base::Bool ? "" : "highp ", type.name,
                       static_cast<int>(type.base) * 4 + type.components - 1, wide, join(low, ", "),
                       join(high, ", "));
}

/// The 32-bit types are always there, since glslang tells no types of a kernel that it rejects.
std::string valueFunctions(std::vector<PrintType> types) {
    using Base = PrintType::Base;
    for (const auto& [base, scalar, vector] : {std::tuple{Base::Bool, "bool", "bvec"},
                                               {Base::Int, "int", "ivec"},
                                               {Base::Uint, "uint", "uvec"},
                                               {Base::Float, "float", "vec"}})
        for (int size = 1; size <= 4; ++size)
            if (const std::string name = size == 1 ? scalar : vector + std::to_string(size);
                !findNamed(types, name))
                types.push_back({base, size, name});
    std::string text;
    for (const PrintType& type : types)
        text += valueFunction(type);
    return text;
}

std::string callFunction(bool isAssert, std::size_t values) {
    std::string parameters;
    std::string stores;
    for (std::size_t i = 0; i < values; ++i) {
        parameters += fmt::format(", gpulab_Value gpulab_v{}", i);
        stores += fmt::format(" gpulab_print_value(gpulab_at, gpulab_v{});", i);
    }
    return fmt::format("bool gpulab_{0}(highp uint gpulab_place, highp uint "
                       "gpulab_format{1}) {{ highp uint gpulab_at = gpulab_{0}_room(gpulab_place); "
                       "if (gpulab_at != 0u) {{ gpulab_print_head(gpulab_at, uvec3(gpulab_place, "
                       "gpulab_format, {2}u));{3} }} return true; }}\n",
                       isAssert ? "fail" : "print", parameters, values, stores);
}

PrintSites::Threads threadsOf(Stage stage, const Tokens& tokens) {
    using Threads = PrintSites::Threads;
    if (stage == Stage::Fragment)
        return Threads::Pixels;
    const auto launch = std::ranges::find(tokens, "GPULAB_NODE_LAUNCH", &Token::text);
    if (launch == tokens.end() || launch[1] == "0")
        return Threads::Grid;
    return launch[1] == "1" ? Threads::Batch : Threads::Single;
}

std::string whoFunction(PrintSites::Threads threads, const Tokens& tokens) {
    using Threads = PrintSites::Threads;
    const std::string head = "gpulab_Who gpulab_print_who() { ";
    if (threads == Threads::Pixels)
        return head +
               "highp uvec2 gpulab_at = uvec2(gl_FragCoord.xy); return gpulab_Who(uvec3(gpulab_at, 0u), "
               "uvec3(0u), gpulab_at.y << 16 | gpulab_at.x, !gl_HelperInvocation, "
               "!gl_HelperInvocation && ivec2(gpulab_at) == gpulab_print_pixel); }";
    const bool inParts = contains(tokens, groupOffsetUniform);
    const char* const group = threads != Threads::Grid                 ? "uvec3(0u)"
                              : contains(tokens, "GPULAB_NODE_LAUNCH") ? "gpulab_group_id"
                                                                       : "gpulab_id";
    return head +
           fmt::format("highp uvec3 gpulab_id = gl_WorkGroupID + {}, gpulab_n = {}; "
                       "return gpulab_Who({}, {}, ((gpulab_id.z * gpulab_n.y + gpulab_id.y) * gpulab_n.x "
                       "+ gpulab_id.x) * gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z + "
                       "gl_LocalInvocationIndex, true, true); }}",
                       inParts ? groupOffsetUniform : "uvec3(0u)",
                       inParts ? groupCountUniform : "gl_NumWorkGroups", group,
                       threads == Threads::Single ? "uvec3(0u)" : "gl_LocalInvocationID");
}

std::string conditionOf(const PrintCall& call, const Tokens& tokens) {
    std::string text;
    for (std::size_t i = call.name + 2; !call.ends.empty() && i < call.ends[0]; ++i)
        text.append(!text.empty() && tokens[i].offset > tokens[i - 1].end() ? " " : "")
            .append(tokens[i].text);
    return text;
}

PrintSites sitesOf(const StageSource& original, const PrintCheck& check) {
    const PrintCalls written(original.code.text, check.names);
    const Tokens& tokens = written.tokens();
    PrintSites sites{.threads = threadsOf(original.stage, tokens), .strings = written.strings()};
    for (const PrintCall& call : written.calls()) {
        const Token& name = tokens[call.name];
        const bool asWritten = call.isAssert && !original.code.translated;
        sites.places.push_back(original.code.locate(name.line, name.text));
        sites.conditions.push_back(asWritten ? conditionOf(call, tokens) : "");
        sites.prints |= !call.isAssert;
        sites.asserts |= call.isAssert;
    }
    return sites;
}

PrintSpelling recordingCall(const PrintCall& call, const std::string& place) {
    const char* const empty = call.ends.empty() ? "0u" : "";
    if (!call.isAssert)
        return {fmt::format("gpulab_print({}, ({}", place, empty),
                [](std::size_t) { return "), gpulab_value("; }, "))"};
    const std::string fail = fmt::format(") || gpulab_fail({}, (", place);
    return {fmt::format("(bool({}", empty),
            [fail](std::size_t next) { return next == 1 ? fail : "), gpulab_value("; },
            call.ends.size() > 1 ? ")))" : fail + "0u)))"};
}

std::string layoutConstants(const PrintSites& sites) {
    constexpr std::size_t word = sizeof(std::uint32_t);
    return fmt::format("const highp uint GPULAB_PRINT_RECORDS = {}u, GPULAB_PRINT_START = {}u, "
                       "GPULAB_FAIL_RECORDS = {}u, GPULAB_FAIL_START = {}u, GPULAB_PRINT_STRIDE = {}u, "
                       "GPULAB_PRINT_LAST_PLACE = {}u;",
                       sites.prints ? printRecords : 0, sites.printsOffset() / word, assertRecords,
                       sites.assertsOffset() / word, sites.recordBytes() / word, sites.places.size() - 1);
}

} // namespace

StageSource withPrinting(StageSource source, const StageSource& original, const PrintCheck& check,
                         PrintSites& sites) {
    MappedSource& code = source.code;
    if (check.names.empty() || (source.stage != Stage::Compute && source.stage != Stage::Fragment)) {
        code.text = withSilentPrints(code.text, check.names);
        return source;
    }
    sites = sitesOf(original, check);
    const PrintCalls written(code.text, check.names);
    const std::string who = whoFunction(sites.threads, written.tokens());
    std::set<std::pair<bool, std::size_t>> forms;
    code.text = written.rewrite([&](const PrintCall& call, std::size_t index) {
        const std::size_t before = std::min<std::size_t>(call.isAssert ? 2 : 1, call.ends.size());
        const std::size_t values = std::min(call.ends.size() - before, mostPrintArguments);
        forms.insert({call.isAssert, values});
        sites.mostValues = std::max(sites.mostValues, values);
        return recordingCall(call, fmt::format("{}u", index));
    });

    static const std::string library = readText(shippedPath("shaders/print.glsl")).text;
    std::string declarations = layoutConstants(sites) + "\n" + library + valueFunctions(check.types);
    for (const auto& [isAssert, values] : forms)
        declarations += callFunction(isAssert, values);
    insertDeclarations(code, declarations);
    code.append(who);
    return source;
}

} // namespace gpulab
