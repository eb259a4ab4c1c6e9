#include "device/cuda/ptx_guard.h"

#include "base/text.h"
#include "compiler/clang/clang.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>

namespace gpulab::cuda {
namespace {

constexpr std::string_view guardRegisters = R"(
.reg .u32 %gpulab_steps, %gpulab_loop;
.reg .u64 %gpulab_start;
mov.u32 %gpulab_steps, 0; mov.u32 %gpulab_loop, 0; mov.u64 %gpulab_start, 0;)";

// It blames the outermost loop that goes round in the last quarter of the time, as the virtual GPU does.
constexpr std::string_view guardStep = R"({{
.reg .pred %gpulab_if; .reg .u32 %gpulab_word, %gpulab_ms; .reg .u64 %gpulab_at, %gpulab_now;
max.u32 %gpulab_loop, %gpulab_loop, {0};
add.u32 %gpulab_steps, %gpulab_steps, 1;
and.b32 %gpulab_word, %gpulab_steps, 4095;
setp.ne.u32 %gpulab_if, %gpulab_word, 0;
@%gpulab_if bra $gpulab_{0};
mov.u64 %gpulab_at, {1};
ld.volatile.global.u32 %gpulab_word, [%gpulab_at+8];
setp.ne.u32 %gpulab_if, %gpulab_word, 0;
@%gpulab_if exit;
mov.u64 %gpulab_now, %globaltimer;
setp.eq.u64 %gpulab_if, %gpulab_start, 0;
@%gpulab_if mov.u64 %gpulab_start, %gpulab_now;
sub.u64 %gpulab_now, %gpulab_now, %gpulab_start;
div.u64 %gpulab_now, %gpulab_now, 1000000;
cvt.u32.u64 %gpulab_ms, %gpulab_now;
ld.global.u32 %gpulab_word, [%gpulab_at];
setp.le.u32 %gpulab_if, %gpulab_ms, %gpulab_word;
mul.hi.u32 %gpulab_word, %gpulab_word, 0xc0000000;
sub.s32 %gpulab_word, %gpulab_ms, %gpulab_word;
slct.u32.s32 %gpulab_loop, %gpulab_loop, {0}, %gpulab_word;
@%gpulab_if bra $gpulab_{0};
atom.global.cas.b32 %gpulab_word, [%gpulab_at+8], 0, %gpulab_loop;
setp.ne.u32 %gpulab_if, %gpulab_word, 0;
@%gpulab_if exit;
ld.global.u32 %gpulab_word, [%gpulab_at+4];
st.global.u32 [%gpulab_at+12], %gpulab_word;
exit;
$gpulab_{0}:
}}
)";

/// A branch to an earlier label.
struct BackEdge {
    std::size_t line = 0;
    std::size_t length = 0;
    Location where;
};

std::map<int, std::string> usersFilesIn(const Names& lines) {
    std::map<int, std::string> files;
    for (const std::string& line : lines)
        if (int number = 0; std::sscanf(line.c_str(), " .file %d", &number) == 1) {
            // The name is the last string; a folder may come before it.
            const std::size_t end = line.rfind('"'), start = line.rfind('"', end - 1);
            std::string name;
            for (std::size_t at = start + 1; at < end; ++at)
                if (unsigned code = 0; line[at] == '\\' && std::sscanf(&line[at + 1], "%3o", &code) == 1) {
                    name += static_cast<char>(code);
                    at += 3;
                } else {
                    name += line[at += line[at] == '\\'];
                }
            if (isUsersFile(name))
                files[number] = name.starts_with("./") ? name.substr(2) : name;
        }
    return files;
}

} // namespace

std::string withPtxGuard(const std::string& ptx, std::uint64_t guard, std::vector<Location>& loops) {
    Names lines = split(ptx, '\n');
    const std::map<int, std::string> files = usersFilesIn(lines);
    std::map<std::string, std::size_t, std::less<>> labels;
    std::vector<BackEdge> edges;
    Location where;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::string_view code = trim(std::string_view(lines[i]).substr(0, lines[i].find("//")));
        if (int file = 0, line = 0; std::sscanf(lines[i].c_str(), " .loc %d %d", &file, &line) == 2 &&
                                    line > 0 && files.contains(file)) {
            where = {files.at(file), line};
        } else if (lines[i] == "{") {
            labels.clear();
            lines[i] += guardRegisters;
        } else if (code.ends_with(':')) {
            labels.emplace(code.substr(0, code.size() - 1), i);
        } else if (const std::size_t last = code.find_last_of(" \t") + 1;
                   code.ends_with(';') && code.find("bra") < last) {
            if (const auto label = labels.find(code.substr(last, code.size() - 1 - last));
                label != labels.end())
                edges.push_back({i, i - label->second, where});
        }
    }
    std::ranges::stable_sort(edges, {}, &BackEdge::length);
    for (const BackEdge& edge : edges) {
        loops.push_back(edge.where);
        lines[edge.line].insert(0, fmt::format(guardStep, loops.size(), guard));
    }
    return join(lines, "\n");
}

} // namespace gpulab::cuda
