#include "compiler/instrument/loop_guard.h"

#include "base/files.h"
#include "base/paths.h"
#include "compiler/instrument/loops.h"

namespace gpulab {
namespace {

/// llvmpipe's idle lanes, past the edge of a group, a draw or a triangle, run loops too. They read zeros from
/// buffers, and so may never finish. An atomic tells them apart where IDs cannot: the compiler folds an ID to
/// 0 on an axis of size 1, and shares a plain read among the lanes.
const char* idleLaneTest(Stage stage) {
    switch (stage) {
    case Stage::Compute:
        return "if (any(greaterThanEqual(gl_LocalInvocationID, gl_WorkGroupSize))) gpulab_stopped = true; "
               "if (gl_WorkGroupSize.x % 8u != 0u) gpulab_stop_if_idle();";
    case Stage::Fragment: return "gpulab_helper = gl_HelperInvocation;";
    default: return "gpulab_stop_if_idle();";
    }
}

} // namespace

void instrumentLoops(MappedSource& code, const std::string& enter, const std::string& check,
                     std::vector<Location>& loops) {
    const Tokens tokens = tokenize(code.text);
    std::vector<Splice> splices;
    for (const Loop& loop : findLoops(tokens)) {
        loops.push_back(code.locate(tokens[loop.keyword].line, tokens[loop.keyword].text));
        const auto fill = [&](const std::string& pattern) {
            return replaceAll(replaceAll(pattern, "{id}", std::to_string(loops.size())), "{kind}",
                              loop.synchronises ? "group" : "thread");
        };
        // This prefix keeps the loop one statement, and leaves a later `else` with its own `if`.
        // A pragma needs its line to itself, so before one the prefix ends the line above.
        std::size_t code = loop.start;
        while (code > 0 && tokens[code].directive != 0)
            --code;
        splices.push_back({code < loop.start ? tokens[code].end() : tokens[code].offset, 0,
                           " if (" + fill(enter) + ") {} else "});
        const std::string call = fill(check);
        const std::size_t hole = call.find("{condition}");
        const bool empty = loop.conditionOpen + 1 == loop.conditionClose;
        splices.push_back(
            {tokens[loop.conditionOpen].end(), 0, call.substr(0, hole) + (empty ? "true" : "")});
        splices.push_back({tokens[loop.conditionClose].offset, 0, call.substr(call.find('}', hole) + 1)});
    }
    code.text = applySplices(code.text, splices);
}

StageSource withLoopGuard(StageSource source, GuardStyle style, std::vector<Location>& loops) {
    const std::size_t first = loops.size() + 1;
    instrumentLoops(source.code, "gpulab_enter(gpulab_start{id})",
                    "gpulab_{kind}_check(({condition}), gpulab_start{id}, {id}u)", loops);
    if (loops.size() < first)
        return source;

    // A discarded fragment never gets to the end of main, where the guard reports.
    std::vector<Splice> reports;
    for (const Token& token : tokenize(source.code.text))
        if (token == "discard")
            reports.push_back({token.offset, 0, "if (gpulab_leave()) {} else "});
    source.code.text = applySplices(source.code.text, reports);

    std::string declarations = fmt::format("#define GPULAB_CAPPED_LOOPS {:d}\n#define GPULAB_GUARD_ON_CPU "
                                           "{:d}\n#define GPULAB_GUARD_BARRIERS {:d}\n",
                                           style == GuardStyle::Capped, style != GuardStyle::Gpu,
                                           source.stage == Stage::Compute && source.code.mentions("barrier"));
    for (std::size_t id = first; id <= loops.size(); ++id)
        declarations += fmt::format("highp uint gpulab_start{} = 0u;\n", id);
    static const std::string library = readText(shippedPath("shaders/loop_guard.glsl")).text;
    insertDeclarations(source.code, declarations + library + "#define main gpulab_main");
    source.code.append(
        fmt::format("#undef main\nvoid main() {{ gpulab_begin(); {} gpulab_main(); gpulab_end(); }}",
                    style == GuardStyle::Capped ? idleLaneTest(source.stage) : ""));
    return source;
}

} // namespace gpulab
